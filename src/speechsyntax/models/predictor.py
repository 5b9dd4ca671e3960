"""From a predictor's frame errors to a score file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from speechsyntax.features.normalise import normalised
from speechsyntax.features.shards import Shard, Utterances
from speechsyntax.io.files import read_json
from speechsyntax.settings.errors import UserError
from speechsyntax.settings.schema import Normalisation, Scoring

CHUNK_FRAMES = 50_000
PROFILE_BINS = 20


@dataclass(frozen=True)
class Predictor:
    errors: Callable[[list[np.ndarray]], list[np.ndarray]]  # normalised frames → T − n errors each
    n: int
    normalisation: Normalisation
    mean: np.ndarray
    std: np.ndarray


class Stimuli:
    """`names[i]` is the utterance `rows[i]`."""

    def __init__(self, folder: Path) -> None:
        listed = read_json(folder / "names.json")
        self.names, self.rows = listed["names"], np.array(listed["rows"])
        self.utterances = Utterances([Shard(folder)], np.load(folder / "index.npy"))

    def in_chunks(self, scoring: Scoring) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        order = np.argsort(self.utterances.index["frames"], kind="stable")
        for chunk in self.utterances.in_chunks(order, CHUNK_FRAMES):
            rows, order = order[: len(chunk)], order[len(chunk) :]
            yield rows, [without_edge_silence(x, scoring.trim_silence_db) for x in chunk]

    def name_of(self, row: int) -> str:
        return self.names[int(np.argmax(self.rows == row))]

    def write_scores(self, scores: np.ndarray, folder: Path) -> None:
        if not np.isfinite(scores).all():
            name = self.name_of(int(np.argmin(np.isfinite(scores))))
            raise UserError(f"The score of {name} is NaN or infinite. Check the model's losses.")
        folder.mkdir(parents=True, exist_ok=True)
        scored = zip(self.names, scores[self.rows].tolist(), strict=True)
        lines = "".join(f"{name} {score!r}\n" for name, score in scored)
        (folder / "scores.txt").write_text(lines, encoding="utf-8")


def without_edge_silence(frames: np.ndarray, below_peak_db: float | None) -> np.ndarray:
    if below_peak_db is None:
        return frames
    level = 10 * np.log10(np.exp(frames).sum(1))
    sounding = np.flatnonzero(level >= level.max() - below_peak_db)
    return frames[sounding[0] : sounding[-1] + 1]


def score_stimuli(
    predictor: Predictor, stimuli: Stimuli, scoring: Scoring, folder: Path, profile: bool = False
) -> None:
    """With `profile`, also store each stimulus's error over its relative time."""
    scores = np.zeros(len(stimuli.utterances))
    profiles = np.zeros((len(scores), PROFILE_BINS), np.float32)
    statistics = predictor.normalisation, predictor.mean, predictor.std
    for rows, chunk in stimuli.in_chunks(scoring):
        errors = predictor.errors([normalised(frames, *statistics) for frames in chunk])
        for row, own in zip(rows, errors, strict=True):
            if not len(own):
                raise UserError(
                    f"{stimuli.name_of(row)} has no more than n = {predictor.n} frames, so it "
                    "has no score. Lower apc.n, or raise scoring.trim_silence_db."
                )
            total = own.sum(dtype=np.float64)
            scores[row] = -total / len(own) if scoring.reduction == "mean" else -total
            if profile:
                profiles[row] = binned(own)
    stimuli.write_scores(scores, folder)
    if profile:
        np.save(folder / "profiles.npy", profiles[stimuli.rows])


def binned(errors: np.ndarray) -> np.ndarray:
    """The mean error in each twentieth of the utterance. Their mean is the utterance's."""
    edges = np.linspace(0, len(errors), PROFILE_BINS + 1)
    running = np.interp(edges, np.arange(len(errors) + 1), np.r_[0, errors.cumsum(dtype=float)])
    return np.diff(running) * PROFILE_BINS / len(errors)
