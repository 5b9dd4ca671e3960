"""Every scorer's outcome on every unit of one benchmark set. Tables and verdicts start here."""

import shutil
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.io.files import read_json, write_json
from speechsyntax.stimuli.gold import read_gold


class Who(NamedTuple):
    """A scorer. What does not apply to it is None: `duration` has no corpus, n or seed."""

    scorer: str
    corpus: str | None = None
    n: int | None = None
    seed: int | None = None
    step: int | None = None


class Outcomes:
    def __init__(self, gold_file: Path, split: str) -> None:
        self.gold_file, self.split = gold_file, split
        self.design = Design(read_gold(gold_file))
        self.means: dict[Who, np.ndarray] = {}

    def ns(self, scorer: str, corpus: str | None) -> list[int]:
        return sorted({who.n for who in self.means if who[:2] == (scorer, corpus) and who.n})

    def by_seed(
        self, scorer: str, corpus: str | None, ns: Collection[int | None], step: int | None = None
    ) -> np.ndarray:
        """(seeds, units), averaged over `ns`."""
        seeds: dict[int | None, list[np.ndarray]] = {}
        for who, means in self.means.items():
            is_chosen = who.corpus is None or (who.corpus == corpus and who.n in ns)
            if who.scorer == scorer and who.step == step and is_chosen:
                seeds.setdefault(who.seed, []).append(means)
        return np.array([np.mean(seeds[seed], axis=0) for seed in sorted(seeds, key=str)])

    def save(self, folder: Path) -> None:
        write_json(folder / "scorers.json", {"split": self.split, "scorers": list(self.means)})
        np.save(folder / "means.npy", np.array(list(self.means.values())))
        shutil.copyfile(self.gold_file, folder / "gold.csv")


def load_outcomes(folder: Path) -> Outcomes:
    listed = read_json(folder / "scorers.json")
    outcomes = Outcomes(folder / "gold.csv", listed["split"])
    scorers = (Who(*who) for who in listed["scorers"])
    outcomes.means = dict(zip(scorers, np.load(folder / "means.npy"), strict=True))
    return outcomes
