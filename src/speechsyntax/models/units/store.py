"""From a layer's states to units, stored in the form that log-mels have."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.features.shards import INDEX, Shard, ShardWriter, TrainingSet, Utterances
from speechsyntax.io.files import write_json
from speechsyntax.io.progress import with_progress
from speechsyntax.models.units.settings import Quantising

FITTED_VECTORS = 100_000
CENTRES = "centres.npy"
# Rows of one shard's index → each row's place among them, and its vectors. In any order.
Vectors = Callable[[np.ndarray], Iterator[tuple[int, np.ndarray]]]


def averaged(states: np.ndarray, frames: int) -> np.ndarray:
    """The mean of each run of so many frames. The last run may be shorter."""
    starts = np.arange(0, len(states), frames)
    sizes = np.diff(starts, append=len(states)).astype(np.float32)
    return np.add.reduceat(states, starts) / sizes[:, None]


def fit_centres(sample: Iterable[np.ndarray], count: int, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    vectors = np.concatenate(list(sample))
    if (distinct := len({hash(vector.tobytes()) for vector in vectors})) < count:
        raise UserError(
            f"units.count is {count}, but the training speech has only {distinct} different "
            "stretches of units.unit_ms. Lower either, or give more speech."
        )
    with threadpool_limits(1):  # with more, the order of the sums changes from run to run
        return KMeans(count, n_init=1, random_state=seed).fit(vectors).cluster_centers_


def units_of(vectors: np.ndarray, centres: np.ndarray, merge_repeats: bool) -> np.ndarray:
    """(T, 1), between two boundary marks. The mark is the number after the last unit's."""
    units = (np.einsum("kd,kd->k", centres, centres) - 2 * vectors @ centres.T).argmin(1)
    if merge_repeats:
        units = units[np.diff(units, prepend=-1) != 0]
    return np.r_[len(centres), units, len(centres)][:, None]


def write_corpus(
    data: TrainingSet,
    vectors: Vectors,
    settings: Quantising,
    hop_ms: int,
    seed: int,
    made_from: str,
    folder: Path,
) -> None:
    """The utterances keep their order, so a seed draws the same batches as it does for APC.

    A stopped job keeps its centres and its finished shards, while the hash `made_from` is the same.
    """
    shards = f"units-{made_from[:10]}"
    if (folder / "split.json").exists() or not (folder / shards).exists():
        (folder / "split.json").unlink(missing_ok=True)
        for outdated in folder.glob("units-*"):
            shutil.rmtree(outdated)
        sample = sample_of(data.train.index, FITTED_VECTORS * settings.unit_ms // hop_ms)
        found = (states for rows in _by_shard(sample) for _, states in vectors(sample[rows]))
        np.save(folder / CENTRES, fit_centres(found, settings.count, seed))
        (folder / shards).mkdir()
    centres = np.load(folder / CENTRES)

    index = np.concatenate([data.validation.index, data.train.index])
    by_shard, names = _by_shard(index), []
    for number, rows in enumerate(with_progress(by_shard, "shards")):
        names.append(f"{shards}/{number:03d}")
        shard = folder / names[-1]
        if not (shard / "frames.json").exists():
            write_units(vectors(index[rows]), len(rows), centres, settings, shard)
        index[rows] = np.load(shard / "index.npy")
        index["shard"][rows] = number

    validation, train = np.split(index, [len(data.validation)])
    np.save(folder / "validation.npy", validation)
    np.save(folder / "train.npy", train)
    counts = _counts(Utterances([Shard(folder / name) for name in names], train), settings.count)
    write_json(folder / "split.json", {"shards": names, "counts": counts, "mean": [], "std": []})


def sample_of(index: np.ndarray, frames: int) -> np.ndarray:
    """The first utterances, up to so many frames. The index is in random order."""
    return index[: 1 + np.searchsorted(np.cumsum(index["frames"], dtype=np.int64), frames)]


def write_units(
    vectors: Iterable[tuple[int, np.ndarray]],
    utterances: int,
    centres: np.ndarray,
    settings: Quantising,
    folder: Path,
) -> None:
    index = np.zeros(utterances, INDEX)
    with ShardWriter(folder, 1, "<u2") as writer:
        for row, found in vectors:
            units = units_of(found, centres, settings.merge_repeats)
            index[row] = 0, writer.add(units), len(units)
        np.save(folder / "index.npy", index)


def _by_shard(index: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(index["shard"] == shard) for shard in np.unique(index["shard"])]


def _counts(train: Utterances, units: int) -> list[int]:
    """How often each unit, and then the closing mark, has to be predicted."""
    counts = np.zeros(units + 1, int)
    for chunk in train.in_chunks(np.arange(len(train)), 1_000_000):
        counts += np.bincount(np.concatenate([x[1:, 0] for x in chunk]), minlength=units + 1)
    return counts.tolist()
