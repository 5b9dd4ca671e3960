"""The two listeners, bursts and surrogates."""

import itertools

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch
from commands import speechsyntax
from encoders import write_encoder
from scipy import signal

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute, Transcriber
from speechsyntax.gan.listening import any_audio
from speechsyntax.gan.listening.bursts import bursts
from speechsyntax.gan.listening.calibration import accuracy_on_words, calibrate, mishearing_rate
from speechsyntax.gan.listening.listening_items import split_tokens
from speechsyntax.gan.listening.recogniser import (
    SURE,
    Guess,
    Recogniser,
    _without_overlap,
    _without_syllables,
)
from speechsyntax.gan.listening.surrogates import WordLengths, envelope, first_word, surrogate
from speechsyntax.gan.listening.transcriber import fit_transcriber, load_transcriber
from speechsyntax.gan.listening.transcripts import transcribe, words_in
from speechsyntax.gan.model.train import untrained_generator
from speechsyntax.sources.pretrained import model_files
from speechsyntax.stimuli.words.tokens import read_tokens
from speechsyntax.stimuli.words.word_files import find_word_files
from speechsyntax.training.device import choose_hardware

WORDS = ["five", "happy", "zero"]
HEARD_BY_THE_GAN = ("five/161fcca8", "happy/0685264e", "zero/179a61b7")
LENGTHS = WordLengths(4000, 12_000)
WHISPER = "openai/whisper-tiny"


def sound(*parts):
    """Seconds of a tone, then of silence, and so on."""
    lengths = [round(seconds * 16_000) for seconds in parts]
    gains = np.repeat(np.resize([0.3, 0], len(parts)), lengths)
    return (gains * np.sin(np.arange(len(gains)) * 0.2)).astype("f")


def with_clicks(audio, period=1024):
    clicked = audio.copy()
    clicked[100::period] = 1
    return clicked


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
    assert len(bursts(with_clicks(sound(*parts)))) == count


@pytest.mark.parametrize("seconds", [0.25, 0.6])
def test_words_with_no_pause_are_parted_and_one_word_is_not(seconds):
    word, shorter = sound(seconds), sound(0.9 * seconds)
    lengths = WordLengths.of([[word], [shorter]])
    assert first_word(sound(seconds, 0.3), lengths)[1] >= len(word)
    _, parted = first_word(sound(seconds, 0.03, 0.9 * seconds), lengths)
    assert parted / 16_000 == pytest.approx(seconds + 0.015, abs=0.015)


def test_a_surrogate_keeps_the_first_word_and_only_the_spectrum_and_envelope_of_the_rest():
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


def test_a_surrogate_keeps_the_first_word_and_not_the_click_or_scrap_before_it():
    audio = with_clicks(sound(0, 0.2, 0.15, 0.3, 0.4, 0.3, 0.4))
    made = surrogate(audio, 0, LENGTHS)
    scrap, word, second = slice(3300, 5500), slice(10_500, 16_700), slice(21_700, None)
    assert np.array_equal(made[word], audio[word])
    assert not any(np.allclose(made[part], audio[part], atol=0.05) for part in (scrap, second))


def test_the_recogniser_keeps_the_guesses_that_trying_every_choice_keeps():
    random = np.random.default_rng(0)
    for _ in range(100):
        spans = np.sort([random.choice(9, 2, replace=False) for _ in range(6)])
        guesses = [Guess(0, *s, str(n), random.uniform(SURE, 1)) for n, s in enumerate(spans)]
        choices = [
            chosen
            for count in range(7)
            for chosen in itertools.combinations(sorted(guesses), count)
            if all(a.end <= b.start for a, b in itertools.pairwise(chosen))
        ]
        best = max(choices, key=lambda chosen: sum(one.chance - SURE for one in chosen))
        assert [one.word for one in _without_overlap(guesses)] == [one.word for one in best]


def test_the_halves_of_a_clearer_word_are_not_two_words_but_those_of_a_long_burst_may_be():
    for length, kept in ((8000, 1), (16_000, 3)):
        halves = [Guess(0, 0, length // 2, "a", 0.7), Guess(0, length // 2, length, "a", 0.7)]
        assert len(_without_syllables([Guess(0, 0, length, "a", 0.9), *halves])) == kept


@pytest.fixture(scope="module")
def whisper():
    return model_files(None, None, WHISPER)["model/config.json"].parent


@pytest.fixture(scope="module")
def listeners(tokens, whisper):
    hardware = choose_hardware(Compute())
    items = Transcriber.training_items // 2  # the slowest step of all the tests
    first = fit_transcriber(tokens, None, items, hardware)
    return first, Recogniser(whisper, WORDS, "en", hardware)


@pytest.fixture(scope="module")
def ordinary(reference_data):
    """A full-size fiwGAN's outputs at its training codes."""
    index = pd.read_csv(reference_data / "gan_outputs/index.csv").query("condition == 'trained'")
    files = index.file[index.code.str.fullmatch(r"\[[01 ]+\]")]
    return np.stack([soundfile.read(reference_data / "gan_outputs" / file)[0] for file in files])


def heard(listener, sounds):
    return pd.Series([words_in(text) for text, _ in transcribe(listener, np.array(sounds))])


def test_both_listeners_hear_a_generator_and_mostly_alike(listeners, ordinary):
    first, second = (heard(listener, ordinary) for listener in listeners)
    assert min(first.map(bool).mean(), second.map(bool).mean()) >= 0.85
    assert (first == second).mean() >= 0.75


@pytest.mark.parametrize("which", [0, 1], ids=["transcriber", "recogniser"])
def test_no_listener_hears_words_where_there_are_none(listeners, which, ordinary, tokens):
    random, listener = np.random.default_rng(0), listeners[which]
    own = [[token.audio] for token in tokens if token.source.startswith(HEARD_BY_THE_GAN)]
    lengths = WordLengths.of(own)
    counts = heard(listener, [surrogate(a, n, lengths) for n, a in enumerate(ordinary)]).map(len)
    assert (counts > 1).mean() <= 0.05 and (counts > 0).mean() > 0.75

    with torch.no_grad():
        untrained = untrained_generator(32_768, 8, 0)(50 * torch.rand(20, 100) - 25).numpy()
    nulls = [
        ordinary[:, ::-1],
        0.2 * random.standard_normal((20, 32_768)),
        [with_clicks(np.zeros(32_768), period) for period in random.integers(100, 2000, 20)],
        untrained / np.abs(untrained).max(),
    ]
    assert max(heard(listener, sounds).map(bool).mean() for sounds in nulls) <= 0.05


def test_both_listeners_pass_their_calibration_on_unheard_speakers(listeners, tokens):
    train, held_out, _ = split_tokens(tokens)
    assert not {token.speaker for token in train} & {token.speaker for token in held_out}
    for listener in listeners:
        table = calibrate(listener, tokens, 30)
        assert accuracy_on_words(table) >= 0.7 and mishearing_rate(table) <= 0.15
        assert table.set_index("kind").exact[["0 words", "noise", "clicks"]].min() == 1


def test_a_long_sound_gives_each_word_once_and_at_its_time(listeners, tokens):
    said, audio = ["happy", "zero"] * 4, np.zeros(11 * 16_000)
    own = {token.word: token.audio for token in tokens if token.source.startswith(HEARD_BY_THE_GAN)}
    for place, word in enumerate(said):
        audio[place * 21_000 :][: len(own[word])] = own[word]
    for listener in listeners:
        words, times = zip(*listener(audio[None])[0], strict=True)
        assert list(words) == said
        assert times == pytest.approx(np.arange(8) * 21_000 / 16_000 + 0.25, abs=0.15)


def test_a_transcriber_on_whisper_is_saved_and_loaded(tokens, whisper, tmp_path):
    hardware, audio = choose_hardware(Compute()), sound(0.4, 1)[None]
    fitted = fit_transcriber(tokens, whisper, 32, hardware)
    fitted.save(tmp_path / "t.pt")
    loaded = load_transcriber(tmp_path / "t.pt", whisper, hardware)
    assert np.array_equal(loaded.chances(audio), fitted.chances(audio))


def test_another_kind_of_model_or_an_unknown_language_is_refused(whisper, tmp_path):
    write_encoder(tmp_path / "ctc")
    with pytest.raises(UserError, match=r"is not a Whisper model.*openai/whisper-tiny"):
        Recogniser(tmp_path / "ctc", WORDS, "en", choose_hardware(Compute()))
    with pytest.raises(UserError, match="200 words are too many"):
        Recogniser(whisper, [f"w{n}" for n in range(200)], "en", choose_hardware(Compute()))
    with pytest.raises(UserError, match="no language 'klingon'"):
        Recogniser(whisper, WORDS, "klingon", choose_hardware(Compute()))


def test_any_files_are_transcribed(listeners, tokens, reference_data, tmp_path, monkeypatch):
    monkeypatch.setattr(any_audio, "fit_transcriber", lambda *_: listeners[0])
    happy, zero = (
        next(t.audio for t in tokens if t.source.startswith(s)) for s in HEARD_BY_THE_GAN[1:]
    )
    audio = signal.resample_poly(np.concatenate([happy, np.zeros(4000), zero]), 3, 1)
    soundfile.write(tmp_path / "Two.WAV", 0.5 * np.c_[audio, audio], 48_000)
    soundfile.write(tmp_path / "short.flac", np.zeros(600), 48_000)
    soundfile.write(tmp_path / "tick.flac", np.ones(20) / 2, 16_000)
    for name, word in (("u1", zero), ("u2", 0 * zero), ("u3", happy)):  # these share a batch
        soundfile.write(tmp_path / f"{name}.wav", np.pad(word, (0, 20_000 - len(word))), 16_000)
    table = any_audio.transcribe_files(reference_data / "words", WORDS, [tmp_path], WHISPER, "en")
    alone, together = ["happy zero", "silence", "unintelligible"], ["zero", "silence", "happy"]
    assert table.transcript.tolist() == alone + together
    assert table.recogniser_transcript.tolist() == table.transcript.tolist()


def test_the_command_names_a_file_that_is_not_audio(reference_data, tmp_path):
    (tmp_path / "a.wav").write_text("text")
    done = speechsyntax("transcribe", reference_data / "words", tmp_path / "a.wav")
    assert done.returncode == 1 and "a.wav" in done.stderr and "Traceback" not in done.stderr


def test_real_words_are_one_burst(tokens):
    assert np.mean([len(bursts(token.audio)) == 1 for token in tokens]) > 0.95
