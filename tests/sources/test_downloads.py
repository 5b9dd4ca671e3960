import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
import sounds
from commands import jobs_in, snakemake, speechsyntax, write_yaml

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Config
from speechsyntax.sources import downloads as transfer
from speechsyntax.sources import pretrained
from speechsyntax.sources.downloads import download


@pytest.fixture
def serve(monkeypatch):
    """Serves a reply under a name on the loopback address, and gives its URL."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    replies, starts = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = replies[self.path]
            body, status, start = reply["body"], reply["status"], 0
            version = f'"{sha256(body)}"'
            if reply["ranges"] and self.headers["If-Range"] == version:
                start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
                status = 206 if start < len(body) else 416
            starts.append(start)
            self.send_response(status)
            self.send_header("ETag", version)
            self.send_header("Content-Length", str(len(body) - start))
            if status == 206:
                self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
            self.end_headers()
            self.wfile.write(body[start : reply["sent"]])

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()

    def serve(name, body, sent=None, status=200, ranges=True):
        replies[f"/{name}"] = {"body": body, "sent": sent, "status": status, "ranges": ranges}
        return f"http://127.0.0.1:{server.server_port}/{name}"

    serve.starts = starts
    yield serve
    server.shutdown()
    server.server_close()


def tarred(name="LibriSpeech/a.flac", kind=tarfile.REGTYPE):
    packed, member = io.BytesIO(), tarfile.TarInfo(name)
    member.type, member.linkname, member.size = kind, "../outside", 5 * (kind == tarfile.REGTYPE)
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        tar.addfile(member, io.BytesIO(b"sound"))
    return packed.getvalue()


def zipped(name="dev_16/z_ɪ.wav", content=b"sound"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


def sha256(body):
    return f"sha256:{hashlib.sha256(body).hexdigest()}"


def test_archives_are_unpacked_and_then_removed(serve, tmp_path):
    body = tarred()
    download(serve("a.tar.gz", body), sha256(body), tmp_path / "a")
    download(serve("b.zip", zipped()), None, tmp_path / "b")
    assert (tmp_path / "a/data/LibriSpeech/a.flac").read_bytes() == b"sound"
    assert (tmp_path / "b/data/dev_16/z_ɪ.wav").read_bytes() == b"sound"
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == ["archive.json", "data"]


@pytest.mark.parametrize(
    ("reply", "checksum", "cause"),
    [
        ({"body": zipped(), "sent": 50}, None, "cut off"),
        ({"body": zipped()[:50]}, None, "not a whole archive"),
        ({"body": b"<html>Sign in</html>"}, None, "web page"),
        ({"body": b"<html>Sign in</html>"}, sha256(zipped()), "checksum"),
        ({"body": b"", "status": 404}, None, "404"),
    ],
    ids=["cut off", "damaged", "page", "checksum", "absent"],  # the checksum varies by the second
)
def test_a_bad_transfer_leaves_nothing_and_can_be_retried(serve, tmp_path, reply, checksum, cause):
    with pytest.raises(UserError, match=f"a.zip.*{cause}"):
        download(serve("a.zip", **reply), checksum, tmp_path)
    assert not (tmp_path / "data").exists()
    download(serve("a.zip", zipped()), None, tmp_path)
    assert (tmp_path / "data/dev_16").is_dir()


def cut_off(serve, folder, monkeypatch, body):
    monkeypatch.setattr(transfer, "CHUNK_BYTES", 10)
    with pytest.raises(UserError, match="cut off"):
        download(serve("a.zip", body, sent=50), None, folder)


@pytest.mark.parametrize(("ranges", "start"), [(True, 50), (False, 0)])
def test_a_download_goes_on_where_it_stopped_if_the_server_can(
    serve, tmp_path, monkeypatch, ranges, start
):
    body = zipped()
    cut_off(serve, tmp_path, monkeypatch, body)
    checksum = f"md5:{hashlib.md5(body).hexdigest()}"
    download(serve("a.zip", body, ranges=ranges), checksum, tmp_path)
    assert serve.starts == [0, 50, start]  # it tried once more by itself, and got no further
    assert (tmp_path / "data/dev_16/z_ɪ.wav").read_bytes() == b"sound"


def test_a_file_that_changed_meanwhile_is_fetched_whole(serve, tmp_path, monkeypatch):
    cut_off(serve, tmp_path, monkeypatch, zipped())
    download(serve("a.zip", zipped("new.wav")), None, tmp_path)
    assert serve.starts[-1] == 0 and (tmp_path / "data/new.wav").exists()


def test_a_download_that_was_killed_after_its_last_byte_ends(serve, tmp_path, monkeypatch):
    body = zipped()
    cut_off(serve, tmp_path, monkeypatch, body)
    (tmp_path / "incoming/archive.part").write_bytes(body)
    download(serve("a.zip", body), sha256(body), tmp_path)
    assert (tmp_path / "data/dev_16").is_dir()


def test_only_the_default_models_are_pinned(monkeypatch):
    asked = []
    monkeypatch.setattr(
        pretrained, "hf_hub_download", lambda _, file, revision: asked.append(revision) or file
    )
    for voice in Config().voices:
        pretrained.model_files(voice, None, None)
    pretrained.model_files(None, "openai/whisper-tiny", None)
    assert [len(revision) for revision in asked] == [40] * 6
    pretrained.model_files("de_DE-thorsten-low", None, None)
    pretrained.model_files(None, "openai/whisper-base", None)
    assert asked[6:] == [None] * 4


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("a.tar.gz", tarred("../../outside")),
        ("a.tar.gz", tarred("link", tarfile.SYMTYPE)),
        ("a.zip", zipped("../../outside")),
        ("a.zip", zipped(content=bytes(10**7))),
    ],
    ids=["tar path", "tar link", "zip path", "zip bomb"],
)
def test_unsafe_archives_are_refused(serve, tmp_path, name, body):
    with pytest.raises(UserError, match="unsafe"):
        download(serve(name, body), None, tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]
    assert not (tmp_path / "folder/data").exists()


@pytest.mark.workflow
def test_the_mini_preset_scores_what_it_downloads(serve, tmp_path):
    sounds.write_librispeech(tmp_path / "speech/LibriSpeech", 8)
    sounds.write_benchmark(tmp_path / "pairs/dev_16")
    speech, pairs = (
        Path(shutil.make_archive(tmp_path / name, kind, tmp_path / name)).read_bytes()
        for name, kind in (("speech", "gztar"), ("pairs", "zip"))
    )
    archives = {
        "librispeech": (serve("speech.tar.gz", speech), sha256(speech)),
        "babyslm": (serve("pairs.zip", pairs), None),
    }
    study = tmp_path / "study"
    speechsyntax("init", study)
    on_loopback = ["from speechsyntax.sources import addresses"] + [
        f"addresses.{name}_archive = lambda *_: {archive}" for name, archive in archives.items()
    ]
    (study / "Snakefile").write_text("\n".join([*on_loopback, (study / "Snakefile").read_text()]))
    tiny = {"apc": {"n": [3], "hidden": 8}, "controls": {"scorers": ["duration"]}}
    write_yaml(study / "tiny.yaml", tiny)

    targets = ["results/accuracy.csv", "results/corpora.csv"]
    ran = snakemake(study, *targets, "--configfile", "workflow/presets/mini.yaml", "tiny.yaml")
    downloads = [job for job in jobs_in(ran) if job.startswith("download")]
    assert downloads == ["download syntactic-dev", "download train-clean-5"]
    by_length = pd.read_csv(study / targets[0]).query("scorer == 'duration'")
    accuracy = dict(zip(by_length.phenomenon, by_length.accuracy, strict=True))
    assert accuracy == {"adj_noun_order": 1, "noun_verb_order": 0, "overall": 0.5}
    assert pd.read_csv(study / targets[1]).utterances.tolist() == [8, 8, 0]
