import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sounds import (
    babble,
    prepare,
    write_chat,
    write_librispeech,
    write_media,
    write_recording,
    write_sound,
)

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Corpus, Features
from speechsyntax.corpora.formats import survey
from speechsyntax.corpora.segments import corpora_table
from speechsyntax.features.logmel import LogMel
from speechsyntax.features.shards import TrainingSet
from speechsyntax.io.files import stable_fraction

CHAT = Corpus("chat", shards=2)


def accounts(split, kind="chat"):
    """Utterances and seconds, by reason, or by status where there is none."""
    table = corpora_table({"corpus": split}, {}, {"corpus": {}})
    sums = table.groupby(table.reason.replace("", None).fillna(table.status))[
        ["utterances", "hours"]
    ].sum()
    return {fate: (row.utterances, round(row.hours * 3600, 3)) for fate, row in sums.iterrows()}


def everything(utterances):
    return utterances.read(np.arange(len(utterances)))


def test_media_is_found_wherever_users_keep_it(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Zoé")
    expected = {
        "A/one.cha": "text/A/one.mp3",
        "B/one.cha": "media/B/one.mp4",
        "C/one.cha": "media/C/0wav/one.wav",
        "D/ONE.CHA": "text/D/one.MOV",
        "E/renamed.cha": "text/E/020304.mp3",
        "Zoé/day 1.cha": f"media/{decomposed}/day 1.mp3",
        "F/one.cha": None,
    }
    for name, media in expected.items():
        write_chat(tmp_path / "text" / name, [], "020304, audio" if "renamed" in name else None)
        if media:
            (tmp_path / media).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / media).touch()
    for litter in ("media/C/one.mp3", "text/A/._one.cha", "text/A/.DS_Store"):
        (tmp_path / litter).touch()
    found = survey(Corpus("chat", media=str(tmp_path / "media")), tmp_path / "text").recordings
    assert {
        n: str(Path(f[1]).relative_to(tmp_path)) if f[1:] else None for n, f in found
    } == expected


def test_every_utterance_and_hour_is_accounted_for(tmp_path):
    root = tmp_path / "c"
    write_recording(root / "Eng-UK/Lee/a.cha", 0)
    write_chat(root / "Eng-UK/Lee/no-media.cha", ["*MOT: a . •0_700•"])
    write_chat(root / "Eng-UK/Kay/no-bullets.cha", ["*MOT: a ."])
    write_chat(root / "Eng-UK/Kay/no-lines.cha", [])
    split = prepare(replace(CHAT, missing_media=0.5), root, tmp_path)
    assert accounts(split) == {
        "kept": (4, 3.6),
        "role not kept": (1, 0.5),
        "no media file": (1, 0.7),
        "no bullet": (1, 0),
        "transcript without utterances (1 transcripts)": (0, 0),
        "total kept": (4, 3.6),
        "total dropped": (3, 1.2),
    }
    table = corpora_table({"corpus": split}, {"corpus": (2_000_000, 995)}, {"corpus": {}})
    assert set(table.subcorpus.dropna()) == {"Eng-UK/Lee", "Eng-UK/Kay"}
    assert table.set_index("status").paper_hours["total kept"] == 995


def test_the_store_holds_each_span_and_the_training_sets_moments(tmp_path):
    write_recording(tmp_path / "c/a.cha", 0)
    data = TrainingSet(prepare(CHAT, tmp_path / "c", tmp_path))
    stored = {len(x): x for x in everything(data.train) + everything(data.validation)}
    for start, end in ((0, 1000), (1600, 2400), (3000, 4200), (5000, 5600)):
        expected = LogMel(Features())(babble(6, 0)[16 * start : 16 * end].astype("f"))
        assert np.abs(stored.pop(len(expected)) - expected).mean() < 0.01
    frames = np.concatenate(everything(data.train), dtype=float)
    assert data.mean == pytest.approx(frames.mean(0), abs=1e-5)
    assert data.std == pytest.approx(frames.std(0), abs=1e-5)


def test_broken_files_are_named_together_and_can_be_excluded(tmp_path):
    root = tmp_path / "c"
    for number, name in enumerate(("good", "login", "empty", "garbage", "short")):
        write_recording(root / f"{name}.cha", number)
    (root / "login.cha").write_text("<html>")
    (root / "empty.wav").write_bytes(b"")
    (root / "garbage.wav").write_bytes(b"not audio" * 99)
    (root / "short.wav").unlink()
    write_media(root / "short.mp3", babble(2, 0), 16_000)
    with pytest.raises(UserError, match="4 broken") as raised:
        prepare(CHAT, root, tmp_path)
    assert 'exclude: ["empty.cha", "garbage.cha", "login.cha", "short.cha"]' in str(raised.value)
    assert "short.mp3 ends at 2.0 s" in str(raised.value)

    found = accounts(
        prepare(replace(CHAT, exclude=("login.cha", "[es]*", "garbage.cha")), root, tmp_path)
    )
    assert found["kept"] == (4, 3.6)
    assert found["excluded"] == (12, 10.8)


def test_one_stray_bullet_is_counted_and_a_slight_overrun_is_kept(tmp_path):
    lines = [f"*MOT: a . •{at}_{at + 400}•" for at in range(0, 5000, 500)]
    write_chat(tmp_path / "c/a.cha", [*lines, "*MOT: b . •5500_6200•", "*MOT: c . •91000_92000•"])
    write_sound(tmp_path / "c/a.wav", babble(6, 0))
    found = accounts(prepare(CHAT, tmp_path / "c", tmp_path))
    assert found["kept"] == (11, 4.5)
    assert found["past the end of the media"] == (1, 1.0)


def test_a_corpus_without_media_says_so(tmp_path):
    write_chat(tmp_path / "c/a.cha", ["*MOT: a . •0_700•"])
    with pytest.raises(UserError, match="no media file: 1"):
        prepare(replace(CHAT, missing_media=1), tmp_path / "c", tmp_path)


def test_any_folder_is_cut_into_pieces(tmp_path):
    write_sound(tmp_path / "c/long.flac", babble(7, 0))
    write_media(tmp_path / "c/show/other.mp3", babble(2, 1), 16_000)
    write_media(tmp_path / "c/long.mp3", babble(7, 0), 16_000)  # the same recording again
    write_sound(tmp_path / "c/quiet.wav", np.zeros(8000))
    data = TrainingSet(prepare(Corpus("folder", piece_seconds=3), tmp_path / "c", tmp_path))
    assert sorted([*data.train.index["frames"], *data.validation.index["frames"]]) == [
        98,
        198,
        298,
        298,
    ]
    assert accounts(tmp_path / "split", "folder")["digital silence"] == (1, 0.5)


def test_librispeech_subsets(tmp_path):
    write_librispeech(tmp_path / "LibriSpeech", 3, "train-clean-100")
    write_librispeech(tmp_path / "LibriSpeech", 2, "dev-clean")
    training = survey(Corpus("librispeech"), tmp_path).recordings
    assert len(training) == 3
    assert (
        survey(Corpus("librispeech"), tmp_path / "LibriSpeech/train-clean-100").recordings
        == training
    )
    assert len(survey(Corpus("librispeech", subsets=("dev-clean",)), tmp_path).recordings) == 2
    with pytest.raises(UserError, match="lacks the subset train-other-500"):
        survey(Corpus("librispeech", subsets=("train-other-500",)), tmp_path)


def test_the_split_is_stable_when_recordings_are_added_or_resharded(tmp_path):
    def sides(count, shards):
        write_librispeech(tmp_path / "c", count)
        corpus = Corpus("librispeech", shards=shards)
        data = TrainingSet(prepare(corpus, tmp_path / "c", tmp_path / f"{count}-{shards}", 0.25))
        return [[x.tobytes() for x in everything(side)] for side in (data.train, data.validation)]

    before, resharded, after = sides(40, 1), sides(40, 3), sides(60, 3)
    assert before == resharded
    assert all(set(old) <= set(new) for old, new in zip(before, after, strict=True))


def test_one_utterance_in_a_hundred_is_held_out():
    draws = np.array([stable_fraction(f"Lee/{n // 500}.cha:{n}:{n + 9}") for n in range(100_000)])
    assert (draws < 0.01).mean() == pytest.approx(0.01, abs=0.001)


def test_a_cut_off_store_is_refused(tmp_path):
    write_recording(tmp_path / "c/a.cha", 0)
    split = prepare(CHAT, tmp_path / "c", tmp_path)
    next(tmp_path.glob("features*/frames.bin")).write_bytes(b"1234")
    with pytest.raises(UserError, match="cut off"):
        TrainingSet(split)


def test_a_real_family_recording(reference_data, tmp_path):
    split = prepare(CHAT, reference_data / "chat/recorded", tmp_path)
    assert accounts(split)["kept"] == (8, 12.7)
    assert pd.read_parquet(next(tmp_path.glob("features*/segments.parquet"))).frames.sum() == 1255
