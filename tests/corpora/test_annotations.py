"""What is kept of an annotation file, with no audio."""

import re
from pathlib import Path

import numpy as np
import pympi
import pytest
from annotation_files import WRITERS, write_as, write_eaf, write_textgrid, write_workbook
from commands import speechsyntax

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.annotations.readers import read_spans
from speechsyntax.corpora.annotations.selection import segments_of
from speechsyntax.corpora.annotations.spans import Span

FAMILY = [("FA1", 0, 1000), ("CHI", 1000, 1500), ("MA1", 1600, 2400), ("FA1", 2400, 3219)]
HEADER, FILE = "file,start,end,speaker\n", Path("day.rttm")
ADULTS = [(0, 1000), (1600, 2400), (2400, 3219)]


@pytest.mark.parametrize("form", WRITERS)
def test_only_adults_are_kept_in_every_scheme_and_format(tmp_path, kept, form):
    adults = ["FA1", "MA2", "UA1", "FEM", "mal", "MOT", "FAT", "Mother"]
    others = ["CHI", "KCHI", "OCH", "FC1", "UC2", "EE1", "FU1", "SPEECH", "NA", "Tom", "FA1b"]
    spans = [(who, 1000 * at, 1000 * at + 900) for at, who in enumerate(adults + others)]
    assert kept(write_as(form, tmp_path / "day", spans)) == [s[1:] for s in spans[: len(adults)]]
    assert "dropped, unknown label (Tom): 1 utterances, 0.9 s" in kept.said


@pytest.mark.parametrize("form", WRITERS)
def test_unknown_labels_are_listed_with_the_setting_to_write(tmp_path, kept, form):
    file = write_as(form, tmp_path / "day", [("Anna", 0, 900), ("Tom", 800, 2000), FAMILY[1]])
    with pytest.raises(UserError, match=r'Anna, CHI, Tom.*speakers: {"Anna": ROLE, "Tom": ROLE}'):
        kept(file)
    assert kept(file, speakers={"anna": "adult", "Tom": "Child"}) == [(0, 900)]
    assert "of which overlapping a child: 1" in kept.said


def test_the_command_takes_the_roles(tmp_path):
    file = write_as("elan", tmp_path / "day", [("Anna", 0, 900, "hi", "C"), ("Tom", 900, 2000)])
    ran = speechsyntax("segments", file, "--speakers", "Anna=Mother", "--speech", "child-directed")
    assert ran.stdout.splitlines()[1:] == ["day.eaf,0,900,Anna,Mother"]


@pytest.mark.parametrize("form", sorted(WRITERS.keys() - {"rttm"}))
@pytest.mark.parametrize(
    ("codes", "directed", "overheard"),
    [("CABUP ", "C", "AP"), ("TCAO ", "T", "CAO"), ("  ", "  ", "  ")],
)
def test_the_addressee_parts_the_speech(tmp_path, kept, form, codes, directed, overheard):
    spans = [("FA1", 1000 * at, 1000 * at + 900, "hi", c.strip()) for at, c in enumerate(codes)]
    file = write_as(form, tmp_path / "day", spans)
    for speech, wanted in (("child-directed", directed), ("overheard", overheard), (None, codes)):
        assert "".join(codes[start // 1000] for start, _ in kept(file, speech=speech)) == wanted


def test_one_recordings_t_makes_c_another_child_in_all(tmp_path, kept):
    write_eaf(tmp_path / "a.eaf", [("FA1", 0, 900, "hi", "T")])
    write_eaf(tmp_path / "b.eaf", [("FA1", 0, 500, "hi", "C")])
    assert kept(tmp_path, speech="overheard") == [(0, 500)]
    write_eaf(tmp_path / "other lab/c.eaf", [("FA1", 0, 700, "hi", "C")])
    with pytest.raises(UserError, match="C may be the recorded child or another"):
        kept(tmp_path, speech="overheard")
    assert kept(tmp_path, speech="child-directed", addressees=("t",)) == [(0, 900)]


def test_a_childs_wordless_or_long_span_still_overlaps(tmp_path, kept):
    spans = [("FA1", 0, 900), ("CHI", 500, 70_000, "0."), ("FA1", 80_000, 81_000)]
    write_eaf(tmp_path / "a.eaf", spans)
    assert kept(tmp_path, trimming=Trimming(keep_child_overlap=False)) == [(80_000, 81_000)]


def test_a_file_for_each_label_beside_one_for_all_counts_once(tmp_path, kept):
    lines = write_as("rttm", tmp_path / "all", FAMILY).read_text().splitlines(keepends=True)
    for label in ("FA1", "CHI"):
        (tmp_path / f"{label}.rttm").write_text("".join(own for own in lines if label in own))
    assert kept(tmp_path) == ADULTS
    assert kept.said.splitlines()[1:] == ["dropped, role not kept (Child): 1 utterances, 0.5 s"]


def test_signs_exponents_and_brackets_in_a_textgrid(tmp_path, kept):
    file = tmp_path / "a.TextGrid"
    write_textgrid(file, [("FA1", 250, 1000), ("MA1", 125, 2000, "see item [2]")])
    file.write_text(file.read_text().replace("0.25", "-0.25").replace("0.125", "2e-05"))
    assert kept(file) == [(0, 2000)]
    assert "before the start of the media" in kept.said


@pytest.mark.parametrize("seed", range(30))
def test_kept_spans_cover_the_adults_time_once_and_every_millisecond_is_counted(seed):
    random = np.random.default_rng(seed)
    starts, lengths = 100 * random.integers(0, 200, 25), 100 * random.integers(1, 20, 25)
    times = list(zip(starts.tolist(), (starts + lengths).tolist(), strict=True))
    corpus = Corpus(trimming=Trimming(max_seconds=3 if seed % 2 else 30))
    segments = segments_of({FILE: [Span("", *own, "FEM") for own in times]}, corpus)
    heard = [ms for s in segments if not s.reason for ms in range(s.start_ms, s.end_ms, 100)]
    assert sorted(heard) == sorted({ms for own in times for ms in range(*own, 100)})
    assert sum(s.end_ms - s.start_ms for s in segments) == lengths.sum()
    assert max(s.end_ms - s.start_ms for s in segments) <= 1000 * corpus.trimming.max_seconds


def test_overlapping_spans_join_and_touching_ones_do_not(tmp_path, kept):
    spans = [("FEM", 0, 1000), ("MAL", 800, 1500), ("FEM", 1500, 2000), ("SPEECH", 0, 2000)]
    assert kept(write_as("rttm", tmp_path / "day", spans)) == [(0, 1500), (1500, 2000)]


@pytest.mark.parametrize(
    ("texts", "count"),
    [(["0.", "0.", "xxx."], 3), (["0.", "xxx.", ""], 2), (["sil", "a", "&=laughs"], 1)],
)
def test_a_wordless_mark_is_no_speech_only_in_a_transcribed_file(tmp_path, kept, texts, count):
    write_eaf(
        tmp_path / "a.eaf", [("FA1", 1000 * n, 1000 * n + 500, t) for n, t in enumerate(texts)]
    )
    assert len(kept(tmp_path / "a.eaf")) == count


def test_elans_dependent_tiers_and_origin(tmp_path, kept):
    write_eaf(tmp_path / "a.eaf", FAMILY, "a.wav", origin=500)
    eaf = pympi.Eaf(tmp_path / "a.eaf")
    eaf.add_tier("words", parent="CHI")
    eaf.add_annotation("words", 1000, 1200, "ba")
    eaf.add_tier("gloss", "xds", parent="words")
    eaf.add_ref_annotation("gloss", "words", 1100, "ball")
    eaf.to_file(tmp_path / "a.eaf")
    assert kept(tmp_path / "a.eaf") == [(start + 500, end + 500) for start, end in ADULTS]
    assert "unknown" not in kept.said


@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_textgrids_as_praat_saves_them(tmp_path, kept, form, encoding):
    file = tmp_path / "a.TextGrid"
    write_textgrid(file, [(*span, 'ça "va"') for span in FAMILY], form)
    text = file.read_text()
    file.write_text(text.rstrip(), encoding, newline="\r\n")
    assert kept(file) == ADULTS
    file.write_text(text[: text.index("3.219")])
    with pytest.raises(UserError, match=r"a\.TextGrid: is (cut off|not a whole)"):
        kept(file)


def test_one_tier_may_hold_the_speakers_but_only_if_it_says_so(tmp_path, kept):
    write_textgrid(tmp_path / "a.TextGrid", [("Speaker", a, b, who) for who, a, b in FAMILY])
    assert kept(tmp_path / "a.TextGrid") == ADULTS
    write_textgrid(tmp_path / "a.TextGrid", [("spoken to", a, b, who) for who, a, b in FAMILY])
    with pytest.raises(UserError, match="spoken to"):
        kept(tmp_path / "a.TextGrid")


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffOur day\r\nFile;Start (s);End (s);Speaker\r\na;0;1,0;FEM\r\n;;;\r\na;61,5;62,25;MAL",
        "recording\tonset\toffset\tspeaker\na\t0:00\t0:01\tFEM\na\t00:01:01.500\t1:02.25\tMAL\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, kept, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert kept(tmp_path / "a.csv") == [(0, 1000), (61_500, 62_250)]


def test_a_workbook_of_spans(tmp_path, kept):
    write_workbook(tmp_path / "a.xlsx", [("file", "start", "end", "speaker"), ("a", 0, 1.1, "FEM")])
    assert kept(tmp_path / "a.xlsx") == [(0, 1100)]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", HEADER + "a,600,2219,FEM", "seem to be in milliseconds"),
        ("a.csv", HEADER + "a,0.01,0.03,FEM", "seem to be in minutes"),
        ("a.csv", "segment_onset,segment_offset\n0.6,2.2", "seem to be in seconds"),
        ("a.csv", "segment_onset,segment_offset\n600,2200", '"unlabelled": ROLE'),
        ("a.csv", 'segment_onset,segment_offset\n600,"2,200"', "thousands"),
        ("a.csv", HEADER + "a,0,1,FEM\na,inf,2,FEM", "line 3: start is not a time"),
        ("a.csv", "file,start,end,who\na,0,1,FEM", "lacks the column speaker"),
        ("a.csv", "name,age\nTom,2", "holds no"),
        ("a.rttm", "SPEAKER a 1 600 1619 <NA> <NA> FEM <NA> <NA>", "seem to be in milliseconds"),
        ("a.rttm", ";; note\nSPEAKER a 1 0.6", "line 2 is not RTTM"),
        ("a.eaf", "<ANNOTATION_DOCUMENT", "not a whole ELAN file"),
        ("a.TextGrid", "", "not a whole TextGrid"),
        ("a.xlsx", "", "cannot be read as a workbook"),
    ],
)
def test_faults_are_named(tmp_path, kept, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=f"{name}.*{re.escape(cause)}"):
        kept(tmp_path / name)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.eaf").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(UserError, match="over 200 MB"):
        read_spans(tmp_path / "a.eaf")
