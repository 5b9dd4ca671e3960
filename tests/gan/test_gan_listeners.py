"""The two listeners, the count of bursts, and the surrogates."""

import itertools
import re

import numpy as np
import pytest
import torch
from huggingface_hub import snapshot_download
from scipy import signal

from speechsyntax.config.schema import Ceiling, Compute, Transcriber
from speechsyntax.gan.listening.bursts import WordLengths, bursts, end_of_first_burst, envelope
from speechsyntax.gan.listening.calibration import calibrate
from speechsyntax.gan.listening.listening_items import split_tokens
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.gan.listening.surrogates import surrogate
from speechsyntax.gan.listening.transcriber import build_transcriber
from speechsyntax.gan.listening.word_loop import WordLoop
from speechsyntax.sources.pretrained import model_files
from speechsyntax.stimuli.words.tokens import read_tokens
from speechsyntax.stimuli.words.word_files import find_word_files
from speechsyntax.training.device import choose_hardware

WORDS = ["down", "eight", "five", "go", "happy"]
LENGTHS = WordLengths(4000, 12_000)
LABELS = "_|abc"  # the blank, the space and the letters
SPELLINGS = {word: [LABELS.index(letter) for letter in word] for word in ("ab", "bb", "c")}


def sound(*parts):
    """Seconds of a tone, then of silence, and so on."""
    lengths = [round(seconds * 16_000) for seconds in parts]
    gains = np.repeat(np.resize([0.3, 0], len(parts)), lengths)
    return (gains * np.sin(np.arange(len(gains)) * 0.2)).astype("f")


@pytest.fixture(scope="module")
def tokens(reference_data):
    root = reference_data / "words"
    return read_tokens(root, find_word_files(root, WORDS).files, WORDS)[0]


@pytest.mark.parametrize(
    ("parts", "count"),
    [
        ((0, 1), 0),
        ((0.4, 0.6), 1),
        ((0.2, 0.08, 0.2, 0.5), 1),  # a stop between two syllables
        ((0.3, 0.2, 0.02, 0.5), 1),  # a stop's release
        ((0.3, 0.2, 0.3, 0.2), 2),
        ((0, 0.2, 0.3, 0.2, 0.3, 0.2, 0.3), 3),
    ],
)
def test_bursts(parts, count):
    assert len(bursts(sound(*parts))) == len(bursts(0.1 * sound(*parts))) == count


@pytest.mark.parametrize("seconds", [0.25, 0.6])
def test_words_with_no_pause_are_parted_and_one_word_is_not(seconds):
    word, shorter = sound(seconds), sound(0.9 * seconds)
    lengths = WordLengths.of([[word], [shorter]])
    assert end_of_first_burst(sound(seconds, 0.3), lengths) >= len(word)
    parted = end_of_first_burst(sound(seconds, 0.03, 0.9 * seconds), lengths)
    assert parted / 16_000 == pytest.approx(seconds + 0.015, abs=0.015)


def test_a_surrogate_keeps_the_first_burst_and_only_the_spectrum_and_envelope_of_the_rest():
    time = np.arange(8000) / 16_000
    glide = 0.3 * np.hanning(8000) ** 0.3 * signal.chirp(time, 500, 0.5, 3000)
    audio = np.concatenate([sound(0.3, 0.2), glide]).astype("f")
    made = surrogate(audio, 0, LENGTHS)
    assert np.array_equal(made[:4800], audio[:4800]) and np.array_equal(
        made, surrogate(audio, 0, LENGTHS)
    )
    assert np.abs(envelope(made) - envelope(audio)).mean() < 0.05 * envelope(audio).mean()

    def in_band(part, low, high):
        hertz, power = signal.welch(part, 16_000)
        return power[(low < hertz) & (hertz < high)].sum() / power.sum()

    assert in_band(made[8000:], 400, 3100) > 0.95
    # The glide's rise is gone: its first half was all below 1,800 Hz.
    assert in_band(audio[8000:12_000], 0, 1800) > 0.95 > 0.65 > in_band(made[8000:12_000], 0, 1800)


@pytest.mark.parametrize(
    "audio",
    [
        np.zeros(16_384),
        np.ones(16_384),
        np.r_[sound(0.3, 0.7), 0.001],
        sound(0.3, 0.7),
        np.sign(sound(1)),
        sound(0, 1, 0.2),
    ],
)
def test_any_output_has_a_surrogate(audio):
    made = surrogate(audio, 3, LENGTHS)
    assert made.shape == audio.shape and np.abs(made).max() <= 1


def test_the_word_loop_finds_what_trying_every_path_finds():
    loop, random, frames = WordLoop(SPELLINGS, blank=0, space=1), np.random.default_rng(0), 6
    word = "a+_*b+|b+_+b+|c+"
    allowed = re.compile(f"[_|]*(?:(?:{word})(?:[_|]+|$))*")
    paths = list(filter(allowed.fullmatch, map("".join, itertools.product(LABELS, repeat=frames))))
    labels = np.array([[LABELS.index(label) for label in path] for path in paths])
    for _ in range(50):
        guesses = 3 * random.normal(size=(frames, len(LABELS)))
        costs = guesses.max(1).sum() - guesses[np.arange(frames), labels].sum(1)
        best, heard = paths[costs.argmin()], loop.decode(guesses)
        spelt = "".join(label for label, _ in itertools.groupby(best) if label not in "_|")
        assert "".join(own.word for own in heard) == spelt
        if heard:
            assert sum(own.misfit * len(own.word) for own in heard) == pytest.approx(costs.min())


def test_the_transcriber_on_real_words_from_unheard_speakers(tokens, reference_data):
    train, held_out, _ = split_tokens(tokens)
    assert not {token.speaker for token in train} & {token.speaker for token in held_out}
    whisper = snapshot_download(
        Transcriber.encoder, allow_patterns=["config.json", "model.safetensors"]
    )
    hardware = choose_hardware(Compute())
    transcriber = build_transcriber(tokens, reference_data / whisper, 2000, hardware)
    table = calibrate(transcriber.transcribe, tokens, 100).set_index("kind")
    spoken = table.loc[["1 word", "2 words", "3 words"]]
    assert spoken.count_right.mean() >= 0.95 and spoken.exact.mean() >= 0.85
    assert table.exact[["0 words", "noise", "reversed speech"]].min() >= 0.9


def test_the_recogniser_hears_real_pairs_but_no_second_word_in_their_surrogates(tokens):
    folder = model_files(None, None, Ceiling.recogniser)["model/config.json"].parent
    recogniser = Recogniser(folder, WORDS, torch.device("cpu"))
    random, pairs, said = np.random.default_rng(0), np.zeros((12, 40_000), "f"), []
    for audio in pairs:
        first, second = (tokens[place] for place in random.integers(len(tokens), size=2))
        joined = np.concatenate([first.audio, np.zeros(3200), second.audio])
        audio[: len(joined)] = joined
        said.append(f"{first.word} {second.word}")
    heard = recogniser.transcribe(pairs)
    assert np.mean(np.array(heard) == said) > 0.5
    assert heard[:2] == [recogniser.transcribe(audio[None])[0] for audio in pairs[:2]]
    surrogates = np.stack([surrogate(audio, sample, LENGTHS) for sample, audio in enumerate(pairs)])
    assert sum(" " in transcript for transcript in recogniser.transcribe(surrogates)) <= 1
    assert recogniser.transcribe(np.zeros((1, 16_384), "f")) == ["silence"]


def test_real_words_are_one_burst(tokens):
    assert np.mean([len(bursts(token.audio)) == 1 for token in tokens]) > 0.95
