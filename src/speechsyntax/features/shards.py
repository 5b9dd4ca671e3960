"""The feature store: each shard is one file of frames, end to end."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.io.files import read_json, write_json

INDEX = np.dtype([("shard", "<i4"), ("offset", "<i8"), ("frames", "<i4")])


class ShardWriter:
    def __init__(self, folder: Path, mels: int, dtype: str) -> None:
        self.folder, self.mels, self.dtype, self.frames = folder, mels, dtype, 0

    def __enter__(self) -> "ShardWriter":
        self.folder.mkdir(parents=True, exist_ok=True)
        self.file = (self.folder / "frames.bin").open("wb")
        return self

    def add(self, frames: np.ndarray) -> int:
        """Append one utterance, and return its offset."""
        self.file.write(np.ascontiguousarray(frames, self.dtype).data)
        self.frames += len(frames)
        return self.frames - len(frames)

    def __exit__(self, failure: object, *_: object) -> None:
        with self.file:
            if not failure:
                self.file.flush()
                os.fsync(self.file.fileno())
                shape = {"frames": self.frames, "mels": self.mels, "dtype": self.dtype}
                write_json(self.folder / "frames.json", shape)


class Shard:
    def __init__(self, folder: Path) -> None:
        shape = read_json(folder / "frames.json")
        self.path, self.mels, self.dtype = folder / "frames.bin", shape["mels"], shape["dtype"]
        expected = shape["frames"] * self.mels * np.dtype(self.dtype).itemsize
        if not self.path.exists() or self.path.stat().st_size != expected:
            raise self._damaged()

    def _damaged(self) -> UserError:
        return UserError(f"{self.path}: is missing or cut off. Remove its folder and run again.")

    def read(self, rows: np.ndarray) -> list[np.ndarray]:
        size = self.mels * np.dtype(self.dtype).itemsize
        spans = zip(rows["offset"].tolist(), rows["frames"].tolist(), strict=True)
        # Not a memory map, whose page faults on a slow disk would stall every Python thread.
        chunks = []
        with self.path.open("rb", buffering=0) as file:
            for offset, frames in spans:
                file.seek(offset * size)
                chunks.append(file.read(frames * size))
        if sum(map(len, chunks)) != int(rows["frames"].sum()) * size:
            raise self._damaged()
        return [np.frombuffer(chunk, self.dtype).reshape(-1, self.mels) for chunk in chunks]


class Utterances:
    """Rows of an index, read from their shards."""

    def __init__(self, shards: list[Shard], index: np.ndarray) -> None:
        self.shards, self.index = shards, index

    def __len__(self) -> int:
        return len(self.index)

    def read(self, chosen: np.ndarray) -> list[np.ndarray]:
        rows = self.index[chosen]
        found: dict[int, np.ndarray] = {}
        for shard in np.unique(rows["shard"]):
            (places,) = np.nonzero(rows["shard"] == shard)
            found.update(zip(places.tolist(), self.shards[shard].read(rows[places]), strict=True))
        return [found[place] for place in range(len(rows))]

    def in_chunks(self, order: np.ndarray, frames: int) -> Iterator[list[np.ndarray]]:
        """The utterances in the given order, about `frames` frames at a time."""
        chunk_of = np.cumsum(self.index["frames"][order], dtype=np.int64) // frames
        for chosen in np.split(order, np.flatnonzero(np.diff(chunk_of)) + 1):
            yield self.read(chosen)


class TrainingSet:
    """A split corpus: its two sets of utterances, and the training set's mean and deviation."""

    def __init__(self, folder: Path) -> None:
        self.summary = read_json(folder / "split.json")
        shards = [Shard(folder / relative) for relative in self.summary["shards"]]
        self.train = Utterances(shards, np.load(folder / "train.npy"))
        self.validation = Utterances(shards, np.load(folder / "validation.npy"))
        self.mean, self.std = np.array([self.summary["mean"], self.summary["std"]], np.float32)


def hours_heard(split: Path) -> float:
    """Those of the training set. For a whole corpus, they are reckoned by its share of frames."""
    summary = read_json(split / "split.json")
    if "subset_hours" in summary:
        return summary["subset_hours"]
    train, held_out = (
        int(np.load(split / f"{part}.npy")["frames"].sum()) for part in ("train", "validation")
    )
    return summary["hours"] * train / (train + held_out)


def amount_of(hours: float) -> str:
    return f"{hours * 60:.1f} min" if hours < 1 else f"{hours:,.1f} h"
