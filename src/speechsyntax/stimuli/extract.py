"""The features of a benchmark's stimuli, computed once for every scorer."""

import hashlib
import shutil
from pathlib import Path

import numpy as np
import torch

from speechsyntax.config.errors import BrokenFileError, UserError, refuse_all, some_of
from speechsyntax.config.schema import Features
from speechsyntax.features.logmel import LogMel
from speechsyntax.features.shards import INDEX, ShardWriter
from speechsyntax.io.audio import read_audio
from speechsyntax.io.files import write_json
from speechsyntax.io.progress import with_progress
from speechsyntax.stimuli.gold import read_gold
from speechsyntax.stimuli.locate import DROPPED, MAX_STIMULUS_SECONDS, audio_in


def extract_stimuli(gold_file: Path, source: Path, settings: Features, folder: Path) -> None:
    names, files = read_gold(gold_file).filenames, audio_in(source)
    if missing := [f"{name}.wav" for name in names if name not in files]:
        raise UserError(
            f"{source}: lacks {len(missing):,} of the {len(names):,} stimuli in its gold file: "
            f"{some_of(missing)}. Check the folder, or unpack its archive again. To voice a gold "
            "file that has no audio, use `speechsyntax voice` or benchmark.pairs."
        )
    torch.set_num_threads(1)  # on clips this short, more threads only wait for each other
    log_mel, broken = LogMel(settings), []
    index: list[tuple[int, int, int]] = []
    rows = []
    # The same audio is stored and scored once, so that rounding cannot break its tie.
    row_of_audio: dict[bytes, int] = {}
    with ShardWriter(folder, settings.mels, "<f4") as writer:
        for name in with_progress(names, "stimuli"):
            try:
                audio = read_audio(files[name], MAX_STIMULUS_SECONDS)
                if not audio.any() or len(audio) < log_mel.window:
                    raise BrokenFileError(files[name], "is silent, or shorter than one frame")
            except BrokenFileError as error:
                broken.append(str(error))
                continue
            rows.append(row_of_audio.setdefault(hashlib.sha256(audio.data).digest(), len(index)))
            if rows[-1] == len(index):
                frames = log_mel(audio)
                index.append((0, writer.add(frames), len(frames)))
    refuse_all("These stimuli are broken; replace them:", broken)
    np.save(folder / "index.npy", np.array(index, INDEX))
    write_json(folder / "names.json", {"names": names, "rows": rows})
    shutil.copyfile(gold_file, folder / "gold.csv")
    if (dropped := gold_file.with_name(DROPPED)).exists():
        shutil.copyfile(dropped, folder / DROPPED)
