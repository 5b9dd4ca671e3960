"""Annotation files that are easily misread: each is read rightly, or stops with the way out."""

import re
from collections import Counter
from datetime import time

import numpy as np
import pympi
import pytest
from annotation_files import WRITERS, write_as, write_eaf, write_textgrid, write_workbook
from commands import speechsyntax
from sounds import write_chat, write_rows

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.annotations.selection import COUNTED_ONCE
from speechsyntax.corpora.formats import survey
from speechsyntax.corpora.segments import segment_table

DIRECTED = {"speech": "child-directed"}
TWO = [(1000, 2000), (4000, 5500)]
# For each of the reference files: its settings, and the count and seconds kept or the refusal.
LABS = {
    "01-pause-hash.TextGrid": ({}, (2, 2.5)),
    "02-pause-non-speech.TextGrid": ({}, (2, 2.5)),
    "03-at-tier.eaf": ({}, '"ref@MOT": ROLE'),
    "07-numbered.TextGrid": ({}, (20, 20)),
    "08-cut-between-tiers.TextGrid": ({}, "is cut off"),
    "09-xds-renamed-parent.eaf": (DIRECTED, (1, 1)),
    "09-addressee-code.csv": (DIRECTED, (2, 2)),
    "10-two-sets": ({}, "annotated twice"),
    "11-tier-named-text.TextGrid": ({}, '"text": ROLE'),
    "12-minutes-seconds.xlsx": ({}, "hours and minutes"),
    "13-alice-set": ({}, (2, 2.8)),
    "14-child-only.eaf": ({}, (0, 0)),
    "16-quoted-line-break.csv": ({}, (2, 2)),
    "17-onset-duration.csv": ({}, (1, 2)),
    "18-chronological.TextGrid": ({}, "chronological form.*Save as text file"),
    "20-total-row.csv": ({}, "line 6: .*a total"),
}


@pytest.mark.parametrize("name", LABS)
def test_the_reference_files(reference_data, kept, name):
    settings, right = LABS[name]
    if isinstance(right, str):
        with pytest.raises(UserError, match=right):
            kept(reference_data / "labs" / name, **settings)
    else:
        spans = kept(reference_data / "labs" / name, **settings)
        assert (len(spans), sum(end - start for start, end in spans) / 1000) == right


def test_a_table_of_word_counts_beside_the_speakers_is_no_second_opinion(
    reference_data, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    corpus = Corpus("segments")
    found = survey(corpus, reference_data / "labs/13-alice-set")
    table, problems = segment_table(corpus, found.recordings)
    assert not problems and table[table.reason == ""].start_ms.tolist() == [500, 4000]
    assert (table.reason == "on no speaker's tier").sum() == 2


def with_pauses(mark):
    times = [0, 1000, 2000, 4000, 5500, 8000]
    texts = [mark, "look here", mark, "a red ball", mark]
    return [("MOT", *times[at : at + 2], text) for at, text in enumerate(texts)]


@pytest.mark.parametrize("form", sorted(WRITERS.keys() - {"rttm"}))
def test_a_text_that_may_mark_the_pauses_is_asked_about(tmp_path, kept, form):
    assert kept(write_as(form, tmp_path / "known", with_pauses("#"))) == TWO
    file = write_as(form, tmp_path / "day", with_pauses("Pausa"))
    with pytest.raises(UserError, match=r'\["Pausa"\] recur.*`pauses: \[TEXT\]`'):
        kept(file)
    with pytest.raises(UserError, match="recur"):
        kept(file, pauses=("Pusa",))
    assert kept(file, pauses=("pausa",)) == TWO
    assert len(kept(file, pauses=())) == len(kept(file, pauses=("xx", ""))) == 5


def test_the_command_takes_the_pauses(tmp_path):
    file = write_as("textgrid", tmp_path / "day", with_pauses("xx"))
    assert "kept: 2 utterances, 2.5 s" in speechsyntax("segments", file, "--pauses", "xx").stderr


def test_numbered_utterances_are_speech(tmp_path, kept):
    spans = [("MOT", 2000 * n, 2000 * n + 900, f"{n:02d}") for n in range(1, 21)]
    spans += [("MOT", 50_000, 50_900, "[pause 0.9]"), ("MOT", 60_000, 60_800, "0.8")]
    assert len(kept(write_as("textgrid", tmp_path / "day", spans))) == 20


@pytest.mark.parametrize("tier", ["text", "Participant", "speech", "ref@MOT"])
def test_a_tier_that_may_be_anybodys_is_asked_about(tmp_path, kept, tier):
    file = write_as("textgrid", tmp_path / "day", [(tier, *span) for span in TWO])
    with pytest.raises(UserError, match=f'"{tier}": ROLE'):
        kept(file)
    assert kept(file, speakers={tier: "Adult"}) == TWO


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_a_textgrid_is_refused_wherever_it_is_cut(tmp_path, kept, form):
    file = tmp_path / "a.TextGrid"
    write_textgrid(file, [("MOT", *TWO[0]), ("FAT", *TWO[1])], form)
    lines = file.read_text().rstrip().splitlines(keepends=True)
    for count in range(len(lines)):
        file.write_text("".join(lines[:count]))
        with pytest.raises(UserError, match=r"is (cut off|not a whole)"):
            kept(file)


def test_an_addressee_tier_belongs_to_its_parent_whatever_its_name(tmp_path, kept):
    file = tmp_path / "a.eaf"
    write_eaf(file, [("FA1", *TWO[0], "hi", "C"), ("FA1", *TWO[1], "so", "A")])
    file.write_text(file.read_text().replace('"FA1"', '"MOT"'))
    assert kept(file, **DIRECTED) == TWO[:1]


def with_codes(tier, codes):
    return [(tier, *span, code) for span, code in zip(TWO, codes, strict=True)]


@pytest.mark.parametrize("tier", ["xds_coder2@MOT", "addressee@MOT"])
def test_another_tier_never_overrules_aclews_own(tmp_path, kept, tier):
    spans = with_codes("MOT", ["hi", "so"]) + with_codes("xds@MOT", "CA") + with_codes(tier, "AC")
    assert kept(write_as("textgrid", tmp_path / "day", spans), **DIRECTED) == TWO[:1]


@pytest.mark.parametrize("tier", ["MOT_xds", "MOT-addressee", "register", "xds@FA1"])
def test_a_tier_that_may_give_the_addressee_is_asked_about(tmp_path, kept, tier):
    spans = with_codes("MOT", ["hi", "so"]) + with_codes(tier, "CA")
    file = write_as("textgrid", tmp_path / "day", spans)
    with pytest.raises(UserError, match=f"'{tier}' may give the addressee"):
        kept(file, **DIRECTED)
    assert kept(file) == TWO


def test_a_speaker_may_be_called_addressee(tmp_path, kept):
    file = write_as("textgrid", tmp_path / "day", with_codes("Addressee", ["yes", "sil"]))
    assert kept(file, speakers={"Addressee": "Adult"}, **DIRECTED) == TWO[:1]


@pytest.mark.parametrize("column", ["to whom", "Addressed to"])
def test_a_column_that_may_give_the_addressee_is_asked_about(tmp_path, kept, column):
    header = "file", "start", "end", "speaker", column
    write_rows(tmp_path / "a.csv", [header, ("d", 1, 2, "MOT", "C"), ("d", 4, 5.5, "MOT", "A")])
    with pytest.raises(UserError, match=rf"{column.lower()}.*`addressees: \[all\]`"):
        kept(tmp_path / "a.csv", **DIRECTED)
    assert kept(tmp_path / "a.csv", **DIRECTED, addressees=("all",)) == TWO
    assert kept(tmp_path / "a.csv") == TWO


def test_aclews_own_tiers_are_counted_apart(tmp_path, kept):
    spans = [("CHI", 0, 900), ("code_periodic", 0, 9000), ("context_periodic", 0, 9900)]
    assert kept(write_as("elan", tmp_path / "day", spans)) == []
    assert "2 spans (code_periodic, context_periodic)" in kept.said


def test_minutes_that_a_spreadsheet_took_for_hours_are_refused(tmp_path, kept):
    rows = [("file", "start", "end", "speaker"), ("a", time(1, 5), time(1, 6), "MOT")]
    write_workbook(tmp_path / "a.xlsx", rows)
    with pytest.raises(UserError, match="hours and minutes"):
        kept(tmp_path / "a.xlsx")


def test_a_cell_may_hold_a_line_break_but_a_stray_quote_swallows_no_row(tmp_path, kept):
    file, header = tmp_path / "a.csv", "file,start,end,speaker,text,notes\n"
    file.write_text(header + 'd,1,2,MOT,"well,\nlook"\nd,4,5.5,MOT,hi\n')
    assert kept(file) == TWO
    file.write_text(header + 'd,1,2,MOT,"well\nd,4,5.5,MOT,hi"\n')
    with pytest.raises(UserError, match=r"line 2: .*swallowed rows"):
        kept(file)


def write_with_glosses(form, stem, spans):
    """Returns how many further spans the file holds."""
    if form in ("ours", "kando"):
        lines = [f"*{who}: {text} . •{start}_{end}•" for who, start, end, text, _ in spans]
        write_chat(stem.with_suffix(".cha"), lines)
        return 0
    file = write_as(form, stem, spans)
    if form != "elan":
        return 0
    eaf = pympi.Eaf(file)
    eaf.add_tier("gloss", "xds", parent=spans[0][0])
    eaf.add_ref_annotation("gloss", spans[0][0], spans[0][1] + 1, "ball")
    eaf.to_file(file)
    return 1


@pytest.mark.parametrize("form", [*WRITERS, "ours", "kando"])
@pytest.mark.parametrize("seed", range(10))
def test_every_span_is_kept_or_counted_with_its_reason(tmp_path, monkeypatch, form, seed):
    monkeypatch.chdir(tmp_path)
    random, spans = np.random.default_rng(seed), [("MOT", 0, 900, "hello", "C")]
    for label in ["MOT", "FAT", "CHI", "TOM", "TX@MOT", "NOTES"]:
        times = 1000 + np.cumsum(random.choice([50, 400, 1500, 40_000], 12, p=[0.1, 0.4, 0.4, 0.1]))
        for start, end in times.reshape(-1, 2).tolist():
            text, code = random.choice(["a ball", "0", "sil", "xxx"]), random.choice(["C", "A", ""])
            spans.append((label, start, end, str(text), str(code)))
    further = write_with_glosses(form, tmp_path / "lab/day", spans)
    (tmp_path / "lab/day.wav").touch()
    is_chat = form in ("ours", "kando")
    corpus = Corpus("chat", trimming=Trimming(rule=form)) if is_chat else Corpus("segments")
    table, problems = segment_table(corpus, survey(corpus, tmp_path / "lab").recordings)
    assert not problems

    # Adults who overlap are joined, so for them it is the time that must add up.
    is_joined = table.reason.isin(["", COUNTED_ONCE]) & (not is_chat)
    left = Counter((who, end - start) for who, start, end, *_ in spans)
    for row in table[~is_joined].itertuples():
        length = row.end_ms - row.start_ms
        if row.role or row.speaker != "gloss":
            fits = (s for s in +left if s[0] == row.speaker and (not row.role or s[1] == length))
            left[next(fits)] -= 1
    assert {who for who, _ in +left} <= {"MOT", "FAT"}
    joined_ms = (table.end_ms - table.start_ms)[is_joined].sum()
    assert sum(length for _, length in left.elements()) == joined_ms
    assert (table.speaker == "gloss").sum() == further
    assert all(re.fullmatch(r"|[a-z].+", reason) for reason in table.reason)
