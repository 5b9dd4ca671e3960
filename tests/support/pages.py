"""What must hold of any report, in a real browser."""

import re
import subprocess
import zipfile
from base64 import b64decode
from pathlib import Path
from urllib.parse import unquote, urlparse

PHONE, PAPER, DESK = 340, 680, 1280
EMBEDDED = re.compile(rb";base64,([\w+/=]*)")
STICKING_OUT = """[...document.querySelectorAll('td, th, img, audio, pre, p')]
    .filter(own => !own.closest('thead') && own.checkVisibility())
    .filter(own => own.getBoundingClientRect().right > innerWidth + 1
        || own.scrollWidth > own.clientWidth + 1)
    .map(own => own.outerHTML.slice(0, 200))"""
# A number that is broken over two lines would be misread.
BROKEN_NUMBERS = """[...document.querySelectorAll('td')].filter(cell => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return /^[-\\d.,]+$/.test(cell.textContent) && range.getClientRects().length > 1;
}).map(cell => cell.outerHTML)"""
HIDDEN = """[...document.querySelectorAll('td')]
    .filter(cell => cell.textContent && !cell.checkVisibility()).length"""
DURATIONS = """Promise.all([...document.querySelectorAll('audio')].map(player =>
    new Promise((done, failed) => {
        player.onloadedmetadata = () => done(player.duration);
        player.onerror = failed;
        player.load();
    })))"""


def checked(browser, file):
    """The open page, once it has passed."""
    page, asked, complaints = browser.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.goto(file.resolve().as_uri())

    page.emulate_media(media="print")
    page.set_viewport_size({"width": PAPER, "height": 900})
    assert page.evaluate(STICKING_OUT) == page.evaluate(BROKEN_NUMBERS) == []
    assert page.evaluate(HIDDEN) == 0
    page.emulate_media(media="screen")
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    for width in (PHONE, DESK):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate(STICKING_OUT) == page.evaluate(BROKEN_NUMBERS) == [], width

    # A narrower player has no button to play it.
    assert all(own.bounding_box()["width"] > 150 for own in page.locator("audio").all())
    assert all(seconds > 0.1 for seconds in page.evaluate(DURATIONS))
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    named = [n for n in nodes if n.get("role", {}).get("value") in ("image", "Audio", "table")]
    assert len(named) >= page.locator("img, audio").count()
    assert all(node["name"]["value"] for node in named)

    for link in page.evaluate("[...document.links].map(link => link.href)"):
        address = urlparse(link)
        assert address.scheme == "file" and Path(unquote(address.path)).is_file()
        assert not address.fragment or page.locator(f"[id='{address.fragment}']").count() == 1
    assert [url for url in asked if not url.startswith("data:")] == [page.url] and not complaints
    assert set(re.findall(r"[\d.]+%", page.inner_text("main"))) <= {"95%"}
    return page


def places_of(name, *shared):
    """Where a name stands in pages and archives: in any text, address, file name or PDF."""
    parts = {}
    for path in shared:
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                parts |= {file: archive.read(file) for file in archive.namelist()}
        else:
            parts[path.name] = EMBEDDED.sub(lambda found: b64decode(found[1]), path.read_bytes())
    for file in [file for file in parts if file.endswith(".pdf")]:
        parts[file] += subprocess.check_output(["pdftotext", "-", "-"], input=parts[file])
    sought = name.lower().encode()
    return [file for file, content in parts.items() if sought in (file.encode() + content).lower()]
