"""Recordings as recorders, browsers and converters really write them."""

import io

import numpy as np
import pytest
import soundfile
from sounds import RATE, babble, pitch, tone, write_media, write_sound, write_tracks

from speechsyntax.config.errors import BrokenFileError
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.formats import survey
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES
from speechsyntax.io.audio import read_audio, resample

CODECS = {
    ".m4b": "aac", ".aac": "aac", ".webm": "libopus", ".mkv": "flac", ".wma": "wmav2",
    ".wmv": "wmav2", ".avi": "mp3", ".mpg": "mp2", ".mts": "ac3", ".flv": "aac", ".caf": "alac",
    ".3gp": "aac", ".au": "pcm_s16be", ".wv": "wavpack", ".oga": "flac", ".w64": "pcm_s24le",
}  # fmt: skip


@pytest.mark.parametrize(("suffix", "codec"), CODECS.items())
def test_every_common_container_is_listed_and_read_in_time(tmp_path, suffix, codec):
    sound = np.r_[np.zeros(20 * 48_000), tone(1, 1000, 48_000)]
    write_tracks(tmp_path / f"a{suffix}", [sound], codec)
    assert [name for name, _ in survey(Corpus("folder"), tmp_path).recordings] == [f"a{suffix}"]
    loud = np.flatnonzero(np.abs(read_audio(tmp_path / f"a{suffix}", 30)) > 0.25) / RATE
    assert (loud[0], loud[-1]) == pytest.approx((20, 21), abs=0.06)


def test_no_suffix_makes_a_web_page_pass_as_sound(tmp_path):
    for suffix in AUDIO_SUFFIXES:
        (tmp_path / f"a{suffix}").write_text("<!DOCTYPE html><html>Sign in</html>" * 200)
        with pytest.raises(BrokenFileError):
            read_audio(tmp_path / f"a{suffix}", 10)


@pytest.mark.parametrize("channels", [1, 2, 6])
@pytest.mark.parametrize(
    ("kind", "subtype", "endian"),
    [
        *(("WAV", s, "FILE") for s in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]),
        *(("WAV", s, "FILE") for s in ["ULAW", "ALAW", "IMA_ADPCM", "MS_ADPCM"]),
        *(("FLAC", s, "FILE") for s in ["PCM_S8", "PCM_16", "PCM_24"]),
        ("WAV", "PCM_16", "BIG"),
        ("NIST", "PCM_16", "BIG"),
        ("RF64", "PCM_16", "FILE"),
    ],
)
def test_samples_equal_libsndfiles_bit_for_bit(tmp_path, kind, subtype, endian, channels):
    """Stored features were made from libsndfile's samples."""
    channels = min(channels, 2) if "ADPCM" in subtype else channels
    sound = np.stack([babble(1, seed) for seed in range(channels)], 1)
    write_sound(tmp_path / "a.wav", sound, 22_050, format=kind, subtype=subtype, endian=endian)
    stored = soundfile.read(tmp_path / "a.wav", dtype="float32", always_2d=True)[0].T
    expected = resample(sum(stored[1:], start=stored[0]) / np.float32(channels), 22_050)
    assert np.array_equal(read_audio(tmp_path / "a.wav", 9), expected)


def write_gsm(path):
    write_sound(path, tone(2, 440, 8000), 8000, subtype="GSM610")


def write_piped_flac(path):
    class Pipe(io.BytesIO):
        def seekable(self):
            return False

    pipe = Pipe()
    pipe.parent = path.parent
    write_tracks(pipe, [tone(2, 440)], "flac", RATE, format="flac")
    assert soundfile.info(io.BytesIO(pipe.getvalue())).frames != 2 * RATE
    path.write_bytes(pipe.getvalue())


def write_webm(path):
    write_tracks(path, [tone(2, 440, 48_000)], "libopus", format="webm")


def write_with_header_counted_in(path):
    write_sound(path, tone(2, 440))
    content = path.read_bytes()
    path.write_bytes(content[:40] + len(content).to_bytes(4, "little") + content[44:])


def write_antiphase(path):
    noise = np.random.default_rng(0).normal(0, 0.001, (2 * RATE, 2))
    write_sound(path, tone(2, 440)[:, None] * [1, -0.95] + noise)


def write_second_track_as_default(path):
    tracks = [tone(2, 2000), tone(2, 440)]
    write_tracks(path, tracks, "flac", RATE, default=1, format="matroska")


@pytest.mark.parametrize(
    "write",
    [
        write_gsm,
        write_piped_flac,
        write_webm,
        write_with_header_counted_in,
        write_antiphase,
        write_second_track_as_default,
    ],
)
def test_odd_files_give_the_sound_that_they_hold(tmp_path, write):
    write(tmp_path / "a.wav")
    audio = read_audio(tmp_path / "a.wav", 9)
    assert len(audio) / RATE == pytest.approx(2, abs=0.03)
    assert (pitch(audio), audio.std()) == pytest.approx((440, 0.35), rel=0.1)


@pytest.mark.parametrize("name", ["a.sph", "a.aiff", "a.rf64", "a.mp3", "a.webm", "a.m4b"])
def test_a_cut_off_recording_is_named(tmp_path, name):
    path = tmp_path / name
    if name == "a.mp3":
        write_media(path, babble(4, 0), RATE)
    elif path.suffix in CODECS:
        options = {"movflags": "faststart"} if name == "a.m4b" else {}
        write_tracks(path, [babble(4, 0)], CODECS[path.suffix], RATE, options=options)
    else:
        write_sound(path, babble(4, 0), format="NIST" if name == "a.sph" else None)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BrokenFileError, match=f"{name}: is cut off"):
        read_audio(path, 9)


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [
        (".ogg", "libopus"), (".oga", "flac"), (".wma", "wmav2"), (".mkv", "aac"), (".avi", "mp3"),
        (".w64", "pcm_s16le"), (".au", "pcm_s16be"), (".caf", "pcm_s16be"),
    ],
)  # fmt: skip
def test_a_container_is_named_wherever_it_is_cut(tmp_path, suffix, codec):
    path = tmp_path / f"a{suffix}"
    if suffix == ".mkv":
        write_media(path, babble(8, 0), RATE, video=True)
    else:
        write_tracks(path, [babble(8, 0)], codec, RATE)
    assert len(read_audio(path, 9)) / RATE == pytest.approx(8, abs=0.2)
    content = path.read_bytes()
    for share in (0.3, 0.6, 0.97):
        path.write_bytes(content[: int(share * len(content))])
        with pytest.raises(BrokenFileError, match="is cut off"):
            read_audio(path, 9)


def test_an_ogg_file_may_end_without_saying_so_as_a_phones_does(tmp_path):
    write_tracks(tmp_path / "a.opus", [babble(4.5, 0)], "libopus", RATE)
    content = (tmp_path / "a.opus").read_bytes()
    (tmp_path / "a.opus").write_bytes(content[: content.rindex(b"OggS")])
    assert len(read_audio(tmp_path / "a.opus", 9)) / RATE == pytest.approx(4, abs=0.1)


def test_a_flac_with_one_flipped_bit_is_named(tmp_path):
    write_sound(tmp_path / "a.flac", babble(3, 0))
    content = bytearray((tmp_path / "a.flac").read_bytes())
    content[len(content) // 2] ^= 4
    (tmp_path / "a.flac").write_bytes(content)
    with pytest.raises(BrokenFileError, match="damaged"):
        read_audio(tmp_path / "a.flac", 9)


def test_the_field_recordings(reference_data):
    files = list((reference_data / "field/audio").iterdir())
    assert len(survey(Corpus("folder"), files[0].parent).recordings) == len(files)
    for file in files:
        audio = read_audio(file, 9)
        assert len(audio) / RATE == pytest.approx(2, abs=0.05) and audio.std() > 0.01, file
