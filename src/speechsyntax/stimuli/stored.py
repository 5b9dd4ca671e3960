"""The stimuli's log-mels as scorers read them, and the score file that they write."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import CUES, Cue, Scoring
from speechsyntax.features.shards import Shard, Utterances
from speechsyntax.io.files import read_json

CHUNK_FRAMES = 50_000
SILENCE_DB = 30  # below the loudest frame. A quiet room lies further down than that


class Stimuli:
    """`names[i]` is the utterance `rows[i]`. Stimuli with the same audio share a row."""

    def __init__(self, folder: Path) -> None:
        listed = read_json(folder / "names.json")
        self.names, self.rows = listed["names"], np.array(listed["rows"])
        self.utterances = Utterances([Shard(folder)], np.load(folder / "index.npy"))

    def in_chunks(self, scoring: Scoring) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        order = np.argsort(self.utterances.index["frames"], kind="stable")
        for chunk in self.utterances.in_chunks(order, CHUNK_FRAMES):
            rows, order = order[: len(chunk)], order[len(chunk) :]
            yield rows, [x[scored_part(x, scoring.trim_silence_db)] for x in chunk]

    def one_by_one(self, scoring: Scoring) -> Iterator[np.ndarray]:
        """In the order of the rows."""
        for chunk in self.utterances.in_chunks(np.arange(len(self.utterances)), CHUNK_FRAMES):
            yield from (x[scored_part(x, scoring.trim_silence_db)] for x in chunk)

    def cues(self, scoring: Scoring) -> dict[Cue, np.ndarray]:
        """Each row's frames, its mean power where it sounds, and the silent frames around that."""
        cues = np.zeros((len(self.utterances), len(CUES)))
        for rows, chunk in self.in_chunks(scoring):
            for row, frames in zip(rows, chunk, strict=True):
                sounding = frames[scored_part(frames, SILENCE_DB)]
                cues[row] = len(frames), np.exp(sounding).mean(), len(frames) - len(sounding)
        return dict(zip(CUES, cues.T, strict=True))

    def rows_of(self, names: Iterable[str]) -> np.ndarray:
        row_of = dict(zip(self.names, self.rows, strict=True))
        return np.array([row_of[name] for name in names])

    def name_of(self, row: int) -> str:
        return self.names[int(np.argmax(self.rows == row))]

    def write_scores(self, scores: np.ndarray, folder: Path) -> None:
        if not np.isfinite(scores).all():
            name = self.name_of(int(np.argmin(np.isfinite(scores))))
            raise UserError(f"The score of {name} is NaN or infinite. Check the model's losses.")
        write_score_file(zip(self.names, scores[self.rows].tolist(), strict=True), folder)


def write_score_file(
    scored: Iterable[tuple[str, float]], folder: Path, file: str = "scores.txt"
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lines = "".join(f"{name} {score!r}\n" for name, score in scored)
    (folder / file).write_text(lines, encoding="utf-8")


def scored_part(frames: np.ndarray, below_peak_db: float | None) -> slice:
    """The frames that are left when the silence at the edges is trimmed."""
    if below_peak_db is None:
        return slice(0, len(frames))
    level = 10 * np.log10(np.exp(frames).sum(1))
    sounding = np.flatnonzero(level >= level.max() - below_peak_db)
    return slice(sounding[0], sounding[-1] + 1)
