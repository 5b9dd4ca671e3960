import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import soundfile
from sounds import PITCHES, RATE, pitch, tone, write_sound, write_timit

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Items
from speechsyntax.gan.items import build_items
from speechsyntax.papers.begus_lu_wang.published import EXPERIMENTS
from speechsyntax.stimuli.words.tokens import Token, read_tokens
from speechsyntax.stimuli.words.word_files import find_word_files


def tokens_in(root, words):
    return read_tokens(root, find_word_files(root, words).files, words)


def test_timit_as_users_have_it(tmp_path):
    write_timit(tmp_path, speakers=3)
    first, second, third = sorted(tmp_path.glob("TRAIN/DR1/*"))
    shutil.copy(first / "SA1.WAV", first / "SA1.WAV.wav")
    for file in list(second.iterdir()):
        file.rename(second / file.name.lower())
    (third / "SA1.WRD").write_bytes(b"\xef\xbb\xbf9600 14400 SUIT\r\n\r\n200 200 suit\r\n5 9\r\n")
    tokens, dropped = tokens_in(tmp_path, ["suit", "rag"])
    assert Counter(token.word for token in tokens) == {"suit": 3, "rag": 2}
    assert dropped == {("suit", "under 50 ms of sound"): 1}
    for token in tokens:
        assert (len(token.audio), np.abs(token.audio).max()) == (4800, 1)
        assert pitch(token.audio) == pytest.approx(PITCHES[token.word], rel=0.02)


def test_timit_faults_are_named(tmp_path):
    write_timit(tmp_path, speakers=2)
    with pytest.raises(UserError, match="no usable recording of zebra"):
        tokens_in(tmp_path, ["suit", "zebra"])
    (tmp_path / "TRAIN/DR1/MABC0/SA1.WAV").unlink()
    (tmp_path / "TRAIN/DR1/MABC1/SA1.WRD").write_text("0 999999 suit\n")
    with pytest.raises(UserError, match=r"(?s)MABC0.*no audio file.*MABC1.*ends before"):
        tokens_in(tmp_path, ["suit"])


def test_a_folder_for_each_word_is_trimmed_of_silence_and_far_clicks(tmp_path):
    quiet, release, click = np.zeros(4800), tone(0.05, 4000) / 10, tone(0.01, 4000) / 10
    write_sound(
        tmp_path / "Eight/eight_1.wav", np.r_[quiet, tone(0.3), quiet[:1280], release, quiet, click]
    )
    (token,), _ = tokens_in(tmp_path, ["eight"])
    assert (token.speaker, len(token.audio) / RATE) == ("", pytest.approx(0.47, abs=0.02))
    with pytest.raises(UserError, match="no folder of recordings for nine"):
        tokens_in(tmp_path, ["eight", "nine"])


def test_two_copies_of_timit_count_once(tmp_path):
    write_timit(tmp_path / "TIMIT")
    for file in list(tmp_path.glob("TIMIT/*/*/*/*")):
        copy = tmp_path / "data" / str(file.relative_to(tmp_path / "TIMIT")).lower()
        if file.suffix == ".WAV":
            write_sound(copy, soundfile.read(file)[0])  # RIFF, and not SPHERE
        else:
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    tokens, dropped = tokens_in(tmp_path, ["suit"])
    assert (len(tokens), dropped) == (3, {("suit", "duplicate"): 3})


def six(fricative_ms=120, vowel_ms=150):
    random = np.random.default_rng(0)
    first, last = (np.diff(random.normal(0, 0.012, 16 * fricative_ms + 1)) for _ in range(2))
    return np.r_[first, tone(vowel_ms / 1000, 150), np.zeros(480), last]


@pytest.mark.parametrize("lengths", [(60, 100), (120, 150), (250, 200), (220, 600)])
def test_a_word_that_is_cut_close_keeps_its_consonants(tmp_path, lengths):
    write_sound(tmp_path / "six/a.wav", six(*lengths))
    (token,), _ = tokens_in(tmp_path, ["six"])
    assert len(token.audio) == len(six(*lengths))


def test_a_hissing_room_is_still_trimmed(tmp_path):
    word = np.r_[np.zeros(4800), tone(0.4, 150), np.zeros(4800)]
    write_sound(tmp_path / "oh/a.wav", word + np.random.default_rng(0).normal(0, 0.015, RATE))
    (token,), _ = tokens_in(tmp_path, ["oh"])
    assert len(token.audio) / RATE == pytest.approx(0.44, abs=0.02)


@pytest.mark.parametrize("decibels", [-87, -50, -20])
def test_hiss_is_no_word_but_a_quiet_word_is(tmp_path, decibels):
    hiss = np.random.default_rng(0).normal(0, 10 ** (decibels / 20), RATE)
    write_sound(tmp_path / "six/hiss.wav", hiss)
    write_sound(tmp_path / "six/quiet.wav", six() / 300)
    (token,), dropped = tokens_in(tmp_path, ["six"])
    assert (token.source, dropped) == ("six/quiet.wav", {("six", "only noise"): 1})


def test_no_real_word_is_taken_for_noise(reference_data):
    tokens, dropped = tokens_in(reference_data / "words", ["eight"])
    assert (len(tokens), dropped) == (100, {})


def levels(words, length=4000, count=3):
    """Tokens that can be told apart in an item by their one value."""
    return [
        Token(word, "s", f"{word}{take}", np.full(length + take, 0.1 * (place + 1), "f"))
        for place, word in enumerate(words)
        for take in range(count)
    ]


def test_the_papers_700_items():
    settings = EXPERIMENTS["two-word-fiwgan"]
    items, contents, fates = build_items(levels(settings.words), settings, seed=0)
    word_of = {round(0.1 * (place + 1), 1): word for place, word in enumerate(settings.words)}
    heard = [
        tuple(word_of[round(float(v), 1)] for v in dict.fromkeys(item[item > 0])) for item in items
    ]
    assert items.shape == (700, 32_768)
    classes = [
        "greasy",
        "suit",
        "water",
        "greasy water",
        "water greasy",
        "suit water",
        "water suit",
    ]
    assert Counter(map(" ".join, heard)) == dict.fromkeys(classes, 100)
    for item, tokens in zip(items, contents, strict=True):
        parts = np.split(item, len(tokens))
        assert [np.count_nonzero(part) for part in parts] == [len(token.audio) for token in tokens]
    assert len({item.argmax() for item in items[:100]}) > 90
    assert (fates["suit", "used"], fates["suit", "not needed"]) == (1, 2)


def test_left_aligned_items_use_every_token_once():
    items, _, _ = build_items(levels(["a", "b"]), Items(words=("a", "b")), seed=0)
    assert sorted(np.count_nonzero(items, axis=1)) == [4000, 4000, 4001, 4001, 4002, 4002]
    assert items[:, :4000].all()


def test_a_word_that_is_too_long_is_counted_out_and_never_cut():
    settings = Items(words=("a",))
    items, _, fates = build_items(levels(["a"], 16_383), settings, seed=0)
    assert len(items) == 2
    assert fates == {("a", "used"): 2, ("a", "too long for its slot"): 1}
    with pytest.raises(UserError, match="No recording of 'a' fits"):
        build_items(
            levels(["a", "b"], 9000), replace(settings, words=("a", "b"), pairs=True), seed=0
        )
