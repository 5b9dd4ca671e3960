"""Feature stores made from arrays, with only NumPy."""

import numpy as np

from speechsyntax.features.shards import INDEX, ShardWriter
from speechsyntax.io.files import write_json


def random_walks(seed, count=24, mels=8, longest=60):
    random = np.random.default_rng(seed)
    lengths = random.integers(2, longest, count)
    return [random.normal(0, 0.3, (t, mels)).cumsum(0).astype(np.float32) for t in lengths]


def write_split(folder, utterances, held_out=4, dtype="<f2"):
    mels = utterances[0].shape[1]
    with ShardWriter(folder, mels, dtype) as writer:
        index = np.array([(0, writer.add(x), len(x)) for x in utterances], INDEX)
    np.save(folder / "validation.npy", index[:held_out])
    np.save(folder / "train.npy", index[held_out:])
    write_json(folder / "split.json", {"shards": ["."], "mean": [0] * mels, "std": [1] * mels})
    return folder


def write_unit_split(folder, utterances, units=50, held_out=4):
    """Each utterance is (T, 1), and holds numbers up to `units`, which is the boundary mark."""
    write_split(folder, utterances, held_out, "<u2")
    counts = np.bincount(np.concatenate(utterances[held_out:])[:, 0], minlength=units + 1)
    summary = {"shards": ["."], "counts": counts.tolist(), "mean": [], "std": []}
    write_json(folder / "split.json", summary)
    np.save(folder / "centres.npy", np.zeros((units, 1), np.float32))
    return folder
