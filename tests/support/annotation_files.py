"""One list of spans, written in each annotation format.

A span is (speaker, start in ms, end in ms), and then perhaps its text and its addressee.
"""

import openpyxl
import pympi
from praatio import textgrid
from sounds import write_rows


def _whole(spans):
    return [(*span, *("words", "")[len(span) - 3 :]) for span in spans]


def write_eaf(path, spans, media=None, origin=None):
    eaf = pympi.Eaf()
    eaf.add_linguistic_type("xds", "Symbolic_Association", timealignable=False)
    if media:
        eaf.add_linked_file(f"file:///elsewhere/{media}", f"./{media}", "audio/x-wav", origin)
    for speaker, start, end, text, addressee in _whole(spans):
        if speaker not in eaf.tiers:
            eaf.add_tier(speaker)
            eaf.add_tier(f"xds@{speaker}", "xds", parent=speaker)
        eaf.add_annotation(speaker, start, end, text)
        if addressee:
            eaf.add_ref_annotation(f"xds@{speaker}", speaker, (start + end) // 2, addressee)
    path.parent.mkdir(parents=True, exist_ok=True)
    eaf.to_file(path)


def write_textgrid(path, spans, form="long_textgrid"):
    tiers, grid = {}, textgrid.Textgrid()
    for speaker, start, end, text, addressee in _whole(spans):
        tiers.setdefault(speaker, []).append((start / 1000, end / 1000, text))
        if addressee:
            tiers.setdefault(f"xds@{speaker}", []).append((start / 1000, end / 1000, addressee))
    last = max(span[2] for span in spans) / 1000 + 1
    for name, entries in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, entries, 0, last))
    grid.addTier(textgrid.PointTier("MA9", [(0.5, "a point")], 0, last))
    path.parent.mkdir(parents=True, exist_ok=True)
    grid.save(str(path), form, includeBlankSpaces=True)


def write_rttm(path, spans):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(
            f"SPEAKER {path.stem} 1 {a / 1000} {(b - a) / 1000} <NA> <NA> {who} <NA> <NA>\n"
            for who, a, b, *_ in spans
        )
    )


def write_plain(path, spans):
    rows = [(f"{path.stem}.wav", a / 1000, b / 1000, w, t, x) for w, a, b, t, x in _whole(spans)]
    write_rows(path, [("file", "start", "end", "speaker", "text", "addressee"), *rows])


def write_childproject(path, spans):
    header = "speaker_type", "segment_onset", "segment_offset", "transcription", "addressee"
    write_rows(path, [header, *((*span[:4], span[4] or "NA") for span in _whole(spans))])


def write_workbook(path, rows, merged=()):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Items")
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(path)


WRITERS = {
    "elan": (".eaf", write_eaf),
    "textgrid": (".TextGrid", write_textgrid),
    "rttm": (".rttm", write_rttm),
    "table": (".csv", write_plain),
    "childproject": (".csv", write_childproject),
}


def write_as(form, stem, spans):
    suffix, write = WRITERS[form]
    write(stem.with_suffix(suffix), spans)
    return stem.with_suffix(suffix)
