"""A copy of a small workspace that has made figure1.pdf and accuracy.csv, for a test to change."""

import copy
import shutil

import pandas as pd
from commands import jobs_in, snakemake, speechsyntax, write_yaml
from plans import stored_jobs

from speechsyntax.evaluation.questions import QUESTION

TARGET = "results/figure1.pdf"
TARGETS = [TARGET, "results/accuracy.csv"]


class Workspace:
    def __init__(self, finished, folder):
        self.folder, self.config = shutil.copytree(finished[0], folder), finished[1]

    def change(self, **changes):
        config = copy.deepcopy(self.config)
        for key, value in changes.items():
            *sections, name = key.split("__")
            inner = config
            for section in sections:
                inner = inner.setdefault(section, {})
            inner[name] = value
        write_yaml(self.folder / "config.yaml", config)

    def jobs(self, *options, dry=True):
        return jobs_in(snakemake(self.folder, *TARGETS, *options, *["--dry-run"] * dry))

    def stored_jobs(self, **options):
        """Far quicker than `jobs`, since it starts no Snakemake."""
        return stored_jobs(self.folder, **options)

    def read(self, name):
        return (self.folder / "results" / name).read_bytes()

    def stored(self, pattern):
        (found,) = (self.folder / "results/store").glob(pattern)
        return found


def verdicts_by_run_and_by_audit(folder, pair_set, out):
    """On each model and phenomenon. The audit is given the run's own score files, and no more."""
    (gold,) = folder.glob(f"results/store/stimuli/syntactic-{pair_set}-*/gold.csv")
    scores = folder.glob(f"results/store/*/*-syntactic-{pair_set}-*/scores.txt")
    ran = speechsyntax("audit", gold, *sorted(scores), "--out", out)
    assert ran.returncode == 0, ran.stderr
    ours, audited = (pd.read_csv(own / "claims.csv") for own in (folder / "results", out))
    ours = ours[ours.claim.str.contains(QUESTION) & ours.phenomenon.isin(audited.phenomenon)]
    judged = ["phenomenon", "verdict", "ours", "low", "high", "widened_for", "lead_low", "about"]
    return [
        sorted(
            table[judged]
            .astype({"widened_for": int})
            .round(9)
            .astype(str)
            .fillna("")
            .to_numpy()
            .tolist()
        )
        for table in (ours[ours.split == pair_set], audited)
    ]
