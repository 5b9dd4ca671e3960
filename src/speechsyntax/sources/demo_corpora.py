"""The demo's speech, laid out as CHILDES, LibriSpeech and TIMIT are."""

import random
from collections.abc import Sequence
from pathlib import Path

import av
import numpy as np
import soundfile

from speechsyntax.config.schema import SAMPLE_RATE
from speechsyntax.io.progress import with_progress
from speechsyntax.sources.demo_sentences import ANIMALS, child_directed, read_aloud
from speechsyntax.sources.voices import Voice

RECORDINGS = 4
CHAT_HEADER = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Target_Child, MOT Mother, FAT Father
@ID:\teng|Demo|CHI|2;00.||||Target_Child|||
@ID:\teng|Demo|MOT|||||Mother|||
@ID:\teng|Demo|FAT|||||Father|||
@Media:\t{name}, audio
@Comment:\tsynthetic speech
"""


def write_childes(voices: list[Voice], sentences: int, root: Path) -> None:
    chance, folder = random.Random(0), root / "Eng-NA" / "Demo"
    folder.mkdir(parents=True, exist_ok=True)
    adults = [("MOT", voices[0]), ("FAT", voices[-1])]
    for number in with_progress(range(RECORDINGS), "recordings"):
        turns = []
        for _ in range(number, sentences, RECORDINGS):
            turns.append((*chance.choice(adults), child_directed(chance), 1.0))
            if chance.random() < 0.25:
                turns.append(("CHI", voices[0], f"{chance.choice(ANIMALS)} !", 1.4))
        name, clips, lines, at = f"02000{number}", [], [], 0
        for speaker, voice, text, pitch in turns:
            pause = np.zeros(chance.randrange(SAMPLE_RATE // 5, SAMPLE_RATE), np.float32)
            clips += [pause, voice.say(text, chance.uniform(0.9, 1.2), pitch)]
            start, at = at + len(pause), at + len(pause) + len(clips[-1])
            bullet = f"{start * 1000 // SAMPLE_RATE}_{at * 1000 // SAMPLE_RATE}"
            lines.append(f"*{speaker}:\t{text} \x15{bullet}\x15\n")
        transcript = CHAT_HEADER.format(name=name) + "".join(lines) + "@End\n"
        (folder / f"{name}.cha").write_text(transcript, encoding="utf-8")
        _write_mp3(folder / f"{name}.mp3", np.concatenate(clips))


def _write_mp3(path: Path, audio: np.ndarray) -> None:
    frame = av.AudioFrame.from_ndarray(audio[None], format="flt", layout="mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(path, "w") as container:
        stream = container.add_stream("mp3", rate=44_100, layout="mono")
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def write_librispeech(voices: list[Voice], sentences: int, root: Path) -> None:
    chance = random.Random(1)
    for speaker, voice in enumerate(with_progress(voices, "speakers"), 1):
        folder = root / "LibriSpeech" / "train-demo" / str(speaker) / "1"
        folder.mkdir(parents=True, exist_ok=True)
        lines = []
        for number in range(speaker - 1, sentences // 2, len(voices)):  # each holds two sentences
            name, text = f"{speaker}-1-{number:04d}", read_aloud(chance)
            audio = voice.say(text, chance.uniform(0.9, 1.2))
            soundfile.write(folder / f"{name}.flac", audio, SAMPLE_RATE)
            lines.append(f"{name} {text.upper().replace(',', '').rstrip('.')}\n")
        (folder / f"{speaker}-1.trans.txt").write_text("".join(lines), encoding="utf-8")


def write_timit(voices: list[Voice], words: Sequence[str], takes: int, root: Path) -> None:
    """Each "speaker" is one of the voices at another pace and pitch."""
    chance = random.Random(2)
    for take in range(takes):
        voice, folder = voices[take % len(voices)], root / "TRAIN" / "DR1" / f"DEMO{take}"
        folder.mkdir(parents=True, exist_ok=True)
        slowness, pitch = chance.uniform(0.8, 1.2), chance.uniform(0.92, 1.08)
        clips, lines, at = [], [], 0
        for word in words:
            clips.append(voice.say(f"{word}.", slowness, pitch))
            sounding = np.flatnonzero(np.abs(clips[-1]) > 0.01)
            lines.append(f"{at + sounding[0]} {at + sounding[-1]} {word}\n")
            at += len(clips[-1])
        soundfile.write(folder / "SA1.WAV", np.concatenate(clips), SAMPLE_RATE, format="NIST")
        (folder / "SA1.WRD").write_text("".join(lines), encoding="utf-8")
