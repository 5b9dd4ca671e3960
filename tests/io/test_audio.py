import numpy as np
import pytest
from sounds import RATE, babble, tone, write_media, write_sound

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Features
from speechsyntax.features.extract import Cutter
from speechsyntax.features.logmel import LogMel
from speechsyntax.io.audio import read_audio, stream_audio

TONES = [(1.0, 1.5), (20.25, 21.0), (63.0, 63.4)]


def tones_at(rate, skip=0):
    audio = np.zeros(65 * rate)
    for start, end in TONES:
        audio[round(start * rate) : round(end * rate)] = tone(end - start, 1000, rate)
    return audio[round(skip * rate) :]


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [
        ("a.mp3", 44_100, {}),
        ("a.mp3", 44_100, {"xing": False, "variable": True}),
        ("a.mp3", 16_000, {"xing": False, "channels": 1}),
        ("a.mp4", 48_000, {"video": True}),
        ("a.mp4", 22_050, {"video": True, "delay": 0.5}),
        ("é b.MOV", 22_050, {"channels": 1}),
        ("a.wav", 8_000, {"channels": 1}),
        ("a.wav", 44_100, {"channels": 6}),
    ],
)
def test_tones_land_within_30_ms_of_their_bullets(tmp_path, name, rate, options):
    audio = tones_at(rate, options.get("delay", 0))
    if name.endswith(".wav"):
        write_sound(tmp_path / name, np.tile(audio[:, None], options["channels"]), rate)
    else:
        write_media(tmp_path / name, audio, rate, **options)
    cutter = Cutter(stream_audio(tmp_path / name))
    for start, end in TONES:
        clip = cutter.cut(round((start - 0.2) * RATE), round((end + 0.2) * RATE))
        loud = np.flatnonzero(np.abs(clip) > 0.25) / RATE + start - 0.2
        assert (loud[0], loud[-1]) == pytest.approx((start, end), abs=0.03)
        assert np.median(np.abs(clip[4000:-4000])) == pytest.approx(0.35, abs=0.04)


def test_joined_mp3s_are_read_whole(tmp_path):
    write_media(tmp_path / "a.mp3", tone(3, rate=44_100))
    write_media(tmp_path / "b.mp3", tone(3, rate=44_100))
    (tmp_path / "c.mp3").write_bytes(
        (tmp_path / "a.mp3").read_bytes() + (tmp_path / "b.mp3").read_bytes()
    )
    assert len(read_audio(tmp_path / "c.mp3", 10)) / RATE == pytest.approx(6, abs=0.15)


def test_an_mp3_named_wav_is_read_whole(tmp_path):
    write_media(tmp_path / "a.mp3", tones_at(22_050), 22_050, xing=False, variable=True)
    (tmp_path / "a.mp3").rename(tmp_path / "a.wav")
    assert len(read_audio(tmp_path / "a.wav", 70)) / RATE == pytest.approx(65, abs=0.1)


def test_resampling_does_not_alias(tmp_path):
    write_sound(tmp_path / "a.wav", tone(1, 12_000, 44_100), 44_100)
    assert np.abs(read_audio(tmp_path / "a.wav", 2)[500:-500]).max() < 1e-3


@pytest.mark.parametrize("suffix", [".mp3", ".mp4", ".wav", ".flac"])
@pytest.mark.parametrize("content", [b"", b"<!DOCTYPE html><html>Sign in</html>"])
def test_files_that_are_not_audio(tmp_path, suffix, content):
    (tmp_path / f"a{suffix}").write_bytes(content)
    with pytest.raises(BrokenFileError, match=f"a{suffix}"):
        read_audio(tmp_path / f"a{suffix}", 10)


@pytest.mark.parametrize("suffix", [".wav", ".flac"])
def test_cut_off_files(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    write_sound(path, babble(3, 0))
    path.write_bytes(path.read_bytes()[:30_000])
    with pytest.raises(BrokenFileError):
        read_audio(path, 10)


@pytest.mark.parametrize("seed", range(20))
def test_cutting_a_stream_matches_slicing(seed):
    random = np.random.default_rng(seed)
    audio = random.normal(size=1000).astype("f")
    cutter = Cutter(iter(np.split(audio, np.sort(random.integers(1000, size=12)))))
    for start in np.sort(random.integers(1200, size=15)):
        end = start + random.integers(1, 300)
        assert np.array_equal(cutter.cut(start, end), audio[start:end])


def test_log_mels_match_the_definition():
    audio = np.r_[babble(0.2, 0), np.zeros(800)].astype("f")
    edges = 700 * (10 ** (np.linspace(0, 2595 * np.log10(1 + 8000 / 700), 82) / 2595) - 1)
    filters = np.array(
        [np.interp(np.arange(201) * 40, edges[m : m + 3], [0, 1, 0]) for m in range(80)]
    )
    windows = [
        audio[at : at + 400] * np.hanning(401)[:-1] for at in range(0, len(audio) - 399, 160)
    ]
    expected = np.log(np.maximum(np.abs(np.fft.rfft(windows)) ** 2 @ filters.T, 1e-8))
    assert LogMel(Features())(audio) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("settings", [Features(mels=128), Features(window_ms=10)])
def test_no_band_is_empty(settings):
    frames = LogMel(settings)(babble(1, 0).astype("f"))
    assert len(frames) == 1 + (1000 - settings.window_ms) // 10
    assert frames.std(0).min() > 0.1
