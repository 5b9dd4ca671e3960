"""Annotation files meet their audio."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from annotation_files import WRITERS, write_as, write_childproject, write_eaf, write_rttm
from sounds import babble, prepare, write_rows, write_sound

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Trimming
from speechsyntax.corpora.chat_transcripts import read_chat
from speechsyntax.corpora.formats import survey
from speechsyntax.corpora.segments import segment_table
from speechsyntax.features import extract
from speechsyntax.features.shards import TrainingSet
from speechsyntax.plan.config import load_config
from speechsyntax.plan.pairs import Speech

SPANS = [("FEM", 0, 1000), ("CHI", 1000, 1500), ("MAL", 1600, 2400)]
CORPUS, ROOT = Corpus("segments", shards=2), Path("lab")


@pytest.fixture(autouse=True)
def in_a_workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def touch(*names):
    for name in names:
        (ROOT / name).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / name).touch()


def kept(**settings):
    corpus = Corpus("segments", **settings)
    table, problems = segment_table(corpus, survey(corpus, ROOT).recordings)
    return table[table.reason == ""].groupby("recording").start_ms.agg(list).to_dict(), problems


def frames_in(split):
    data = TrainingSet(split)
    parts = (own.read(np.arange(len(own))) for own in (data.train, data.validation))
    return sorted(frames.tobytes() for part in parts for frames in part)


@pytest.mark.parametrize("form", WRITERS)
def test_a_real_recording_gives_what_its_chat_file_does(reference_data, form):
    real = reference_data / "chat/recorded"
    codes = {"elan": {"FAT": "MA1"}, "rttm": {"FAT": "MAL", "CHI": "KCHI"}}.get(form, {})
    spans = [
        (codes.get(s.speaker, s.speaker), s.start_ms, s.end_ms)
        for s in read_chat(real / "eng_multi_speaker.cha", Trimming())
    ]
    write_as(form, ROOT / "day", spans)
    shutil.copyfile(real / "eng_multi_speaker.mp3", ROOT / "day.mp3")
    ours = prepare(CORPUS, ROOT, Path("ours"))
    accounting = pd.read_parquet(ours / "accounting.parquet").query("reason == ''")
    assert (accounting.utterances.sum(), accounting.ms.sum()) == (8, 12_700)
    assert frames_in(ours) == frames_in(prepare(Corpus("chat"), real, Path("chat")))


def test_each_recording_is_decoded_once_however_many_files_annotate_it(monkeypatch):
    write_eaf(ROOT / "morning.eaf", SPANS, "day%20one.wav")
    write_eaf(ROOT / "evening.eaf", [("FEM", 3000, 4000)], "day one.wav")
    write_sound(ROOT / "audio/Day One.WAV", babble(5, 0))
    opened, stream = [], extract.stream_audio
    monkeypatch.setattr(extract, "stream_audio", lambda path: opened.append(path) or stream(path))
    assert len(frames_in(prepare(CORPUS, ROOT, Path("work")))) == 3
    assert len(opened) == 1


def test_one_table_covers_many_recordings_whose_stems_recur():
    names = ["ann/day.wav", "ben\\day.wav", "day", "night in.wav", "lost in may.wav"]
    rows = [(name, at, at + 1, "FEM") for at, name in enumerate(names)]
    write_rows(ROOT / "all.csv", [("file", "start", "end", "speaker"), *rows])
    write_rows(ROOT / "children.csv", [("name", "age"), ("Ann", 2)])
    touch("ann/day.wav", "ben/day.mp3", "day.wav", "day.mp3", "audio/night in.flac", "other.wav")
    found, problems = kept()
    assert found == {
        "ann/day.wav": [0], "ben/day.mp3": [1000], "day.wav": [2000], "audio/night in.flac": [3000]
    }  # fmt: skip
    assert list(problems) == ["lost in may.wav in all.csv"]
    assert dict(survey(CORPUS, ROOT).left_out) == {
        "children.csv": "a table, but not of spans",
        "day.mp3": "duplicate",
        "other.wav": "media without annotations",
    }


def test_another_childs_audio_never_stands_in_and_a_missing_recording_is_named():
    for child in ("ann", "ben"):
        write_rttm(ROOT / child / "day.rttm", SPANS)
    write_sound(ROOT / "ben/day.wav", babble(3, 0))
    with pytest.raises(UserError, match=r"ann/day.rttm: its recording is missing"):
        prepare(CORPUS, ROOT, Path("work"))
    assert kept(exclude=("ann/day.rttm",)) == ({"ben/day.wav": [0, 1600]}, {})


@pytest.mark.parametrize("others", [[], [("night", 0, 1, "FEM")]])
def test_a_tables_path_is_meant(others):
    rows = [("file", "start", "end", "speaker"), ("ann/day.wav", 0, 1, "FEM"), *others]
    write_rows(ROOT / "spans.csv", rows)
    touch("ben/day.wav", "spans.wav", "night.wav", "~$spans.xlsx")
    found, problems = kept()
    assert found.keys() <= {"night.wav"} and len(problems) == 1


def test_a_copied_file_that_still_links_the_first_recording_is_named():
    write_eaf(ROOT / "day1.eaf", SPANS, "day1.wav")
    write_eaf(ROOT / "day2.eaf", [("FEM", 3000, 4000)], "day1.wav")
    touch("day1.wav", "day2.wav")
    found, problems = kept()
    assert (found, list(problems)) == ({"day1.wav": [0, 1600]}, ["day2.eaf"])


def test_an_older_version_that_takes_the_child_for_an_adult_is_not_merged_in():
    write_eaf(ROOT / "day.eaf", SPANS, "day.wav")
    write_eaf(ROOT / "day_old.eaf", [("FEM", *span[1:]) for span in SPANS], "day.wav")
    touch("day.wav")
    assert "annotated twice" in kept()[1]["day.wav"]


def test_media_may_lie_in_a_mirror_tree():
    for child in ("ann", "ben"):
        write_rttm(ROOT / child / "day.rttm", SPANS)
        touch(f"../sound/{child}/day.wav")
    assert kept(media="sound") == ({"ann/day.wav": [0, 1600], "ben/day.wav": [0, 1600]}, {})


def test_a_childproject_dataset_is_read_by_its_index():
    index = [("set", "recording_filename", "annotation_filename")]
    for name, spans in (("vtc", SPANS), ("its", [("FEM", 100, 900)])):
        write_childproject(ROOT / f"annotations/{name}/converted/ann/x_0_9.csv", spans)
        index.append((name, "ann/day.wav", "ann/x_0_9.csv"))
    write_rows(ROOT / "metadata/annotations.csv", index)
    write_rttm(ROOT / "annotations/vtc/raw/day.rttm", [("FEM", 5000, 6000)])
    touch("recordings/raw/ann/day.wav", "recordings/converted/standard/ann/day.wav")
    assert "annotated twice" in kept()[1]["recordings/raw/ann/day.wav"]
    assert kept(exclude=("annotations/its",)) == ({"recordings/raw/ann/day.wav": [0, 1600]}, {})


def test_an_export_beside_its_original_counts_once():
    for form in ("elan", "textgrid"):
        write_as(form, ROOT / "day", SPANS)
    touch("day.wav")
    assert kept() == ({"day.wav": [0, 1600]}, {})


def test_spans_past_the_end_are_named(caplog):
    write_sound(ROOT / "day.wav", babble(3, 0))
    write_rttm(ROOT / "day.rttm", [*SPANS, ("FEM", 9000, 9500)])
    accounting = pd.read_parquet(prepare(CORPUS, ROOT, Path("work")) / "accounting.parquet")
    assert accounting.set_index("reason").ms["past the end of the media"] == 500
    assert "day.wav: ends at 3.0 s" in caplog.text
    write_rttm(ROOT / "day.rttm", [*SPANS, ("FEM", 9000, 9500), ("FEM", 9600, 9900)])
    with pytest.raises(UserError, match=r"day.wav ends at 3.0 s, before 2 of the 4"):
        prepare(CORPUS, ROOT, Path("again"))


def test_two_kinds_of_speech_need_an_addressee_to_part_them():
    speeches = "child-directed", "overheard"
    corpora = {own: {"kind": "segments", "path": "lab", "speech": own} for own in speeches}
    write_rttm(ROOT / "day.rttm", SPANS)
    touch("day.wav")
    with pytest.raises(UserError, match="no addressee is annotated"):
        Speech().corpora(load_config({"corpora": corpora, "apc": {}}))
