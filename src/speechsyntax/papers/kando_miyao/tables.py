"""From score files to the APC study's tables."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from speechsyntax.evaluation import comparisons
from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.outcomes import Outcomes, Who
from speechsyntax.evaluation.score_files import read_wins
from speechsyntax.io.files import read_json, write_json
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.models.apc.snapshots import saved_steps, step_name
from speechsyntax.models.predictor import PROFILE_BINS
from speechsyntax.papers.scope import described
from speechsyntax.settings.errors import MissingFromStoreError, UserError
from speechsyntax.stimuli.gold import OVERALL


def write_accuracy(
    settings: dict[str, Any],
    stimuli: list[Path],
    scores: list[Path],
    splits: list[Path],
    folder: Path,
) -> None:
    sets = [
        Outcomes(s / "gold.csv", split)
        for s, split in zip(stimuli, settings["splits"], strict=True)
    ]
    _refuse_two_meanings_of_lexical(sets)
    voices, losses = [], []
    profiles: dict[Who, list[Path]] = {}
    for listed, scored in zip(settings["scores"], scores, strict=True):
        outcomes = sets[listed["set"]]
        who = Who(**{name: value for name, value in listed.items() if name != "set"})
        wins = _stored_wins(scored, "scores.txt", outcomes)
        outcomes.means[who] = outcomes.design.unit_means(wins)
        voices.append(comparisons.labelled(_by_voice(outcomes.design, wins), who, outcomes.split))
        if outcomes is sets[0] and (scored / "losses.csv").exists():
            losses.append(read_result(scored / "losses.csv").assign(**listed))
        if (scored / "profiles.npy").exists() and who.scorer in ("apc", "copy"):
            profiles.setdefault(who._replace(seed=None), []).append(scored / "profiles.npy")

    about = described(settings["about"], splits, sets[0])
    over_seeds = comparisons.over_seeds_table(sets)
    run = ["corpus", "scorer", "n", "seed"]
    tables = {
        "accuracy": comparisons.accuracy_table(sets),
        "accuracy_over_seeds": over_seeds,
        "differences": comparisons.differences_table(sets),
        "chosen_n": comparisons.chosen_n_table(over_seeds),
        "table2": comparisons.table2(over_seeds, about),
        "voices": pd.concat(voices)[[*run, "split", "voice", "phenomenon", "accuracy"]],
        "losses": pd.concat(losses)[[*run, "step", "train_loss", "validation_loss", "copy_loss"]],
        "profiles": pd.concat(
            comparisons.labelled(_error_gaps(sets[0].design, files), who, sets[0].split)
            for who, files in profiles.items()
        ),
    }
    for name, table in tables.items():
        write_table(table, folder / f"{name}.csv")
    for number, outcomes in enumerate(sets):
        outcomes.save(folder / "outcomes" / str(number))
    write_json(folder / "about.json", about)


def write_trajectory(
    settings: dict[str, Any], stimuli: Path, snapshots: list[Path], splits: list[Path], folder: Path
) -> None:
    outcomes = Outcomes(stimuli / "gold.csv", settings["split"])
    for (corpus, seed), scored in zip(settings["runs"], snapshots, strict=True):
        (training,) = read_json(scored / "settings.json")["needs"]["run"]
        for step in saved_steps(Path(training)):
            who = Who("apc", corpus, settings["n"], seed, step)
            wins = _stored_wins(scored, f"{step_name(step)}/scores.txt", outcomes)
            outcomes.means[who] = outcomes.design.unit_means(wins)
    table = comparisons.over_seeds_table([outcomes]).drop(columns=["p", "p_holm"])
    table.insert(3, "step", table.pop("step"))
    write_table(table, folder / "trajectory.csv")
    outcomes.save(folder / "outcomes")
    write_json(folder / "about.json", described(settings["about"], splits, outcomes))


def _stored_wins(scored: Path, name: str, outcomes: Outcomes) -> np.ndarray:
    if not (scored / name).exists():
        raise MissingFromStoreError(scored / name, scored)
    return read_wins(scored / name, outcomes.design.gold)


def _refuse_two_meanings_of_lexical(sets: list[Outcomes]) -> None:
    if len({s.design.gold.task for s in sets if "lexical" in s.design.rows}) > 1:
        raise UserError(
            "A syntactic gold file under benchmark.path has the type 'lexical', which also names "
            "the lexical task's rows. Rename that type, or take lexical out of benchmark.tasks. "
            "No model is trained again."
        )


def _by_voice(design: Design, wins: np.ndarray) -> pd.DataFrame:
    rows, voices = [], design.gold.trials.voice
    for voice in sorted(voices[~np.isnan(wins)].unique()):
        means = pd.Series(design.unit_means(np.where(voices == voice, wins, np.nan)))
        rows += [(voice, name, means.iloc[own].mean()) for name, own in design.rows.items()]
    return pd.DataFrame(rows, columns=["voice", "phenomenon", "accuracy"])


def _error_gaps(design: Design, seeds: list[Path]) -> pd.DataFrame:
    """The ungrammatical sentence's error minus the grammatical one's, over relative time."""
    names, trials = pd.Index(design.gold.filenames), design.gold.trials
    good, bad = names.get_indexer(trials.good), names.get_indexer(trials.bad)
    gaps = [profiles[bad] - profiles[good] for profiles in map(np.load, seeds)]
    rows = []
    for place in range(PROFILE_BINS):
        means = np.array([design.unit_means(gap[:, place]) for gap in gaps])
        for name in [name for name in design.rows if name != OVERALL]:
            found = design.clusters[name].estimate(means[:, design.rows[name]], is_share=False)
            half = found.half_width()
            rows.append(
                (
                    name,
                    (place + 0.5) / PROFILE_BINS,
                    found.mean,
                    found.mean - half,
                    found.mean + half,
                )
            )
    return pd.DataFrame(rows, columns=["phenomenon", "position", "gap", "low", "high"])
