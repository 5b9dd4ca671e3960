"""What a set of pairs can show, from its clips and words alone. docs/pairs.md has the rules."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from speechsyntax.config.schema import CUES, Scoring
from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.questions import CHANCE, MARGIN
from speechsyntax.evaluation.score_files import TrialScores
from speechsyntax.evaluation.verdicts import ABOVE
from speechsyntax.evaluation.words import Pair
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.stimuli.locate import DROPPED
from speechsyntax.stimuli.stored import Stimuli

log = logging.getLogger(__name__)
PLAIN_CUE = 0.25  # from chance: it gives the answer away, however few the pairs are
NEARLY_BALANCED = 0.2
SIMULATED_MODELS = 21


def write_check(sets: Sequence[tuple[str, Sequence[str], Path]], path: Path) -> None:
    """Each set has its name, the columns that cluster it, and its stored stimuli."""
    checks = {name: check_stimuli(folder, clusters) for name, clusters, folder in sets}
    table = pd.concat(checks, names=["split"]).reset_index("split")
    write_table(table, path)
    for row in table[table.confounded_by.fillna("") != ""].itertuples():
        log.warning("%s: %s is confounded by %s.", row.split, row.phenomenon, row.confounded_by)


def check_stimuli(folder: Path, clusters: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each phenomenon."""
    design, dropped = Design(folder / "gold.csv", clusters), folder / DROPPED
    stimuli, is_transcribed = Stimuli(folder), design.gold.is_transcribed
    good, bad = (stimuli.rows_of(design.gold.trials[side]) for side in ("good", "bad"))
    wins = {
        cue: design.unit_means(TrialScores(values[good], values[bad]).wins)
        for cue, values in stimuli.cues(Scoring()).items()
    }
    lost = Counter(read_result(dropped).phenomenon if dropped.exists() else ())
    rows = []
    for name in design.phenomena:
        shares = {cue: wins[cue][design.rows[name]] for cue in CUES}
        pairs = [design.words_of_unit[row] for row in design.rows[name]]
        at_best = _smallest_effect(design, name, [([], [])] * len(pairs))
        rows.append(
            {
                "phenomenon": name,
                "pairs": design.pairs[name],
                "dropped": lost.pop(name, 0),
                **{str(cue): shares[cue].mean() for cue in CUES},
                "confounded_by": ", ".join(cue for cue in CUES if _separates(shares[cue])),
                "counterbalanced": _balance(pairs) if is_transcribed else "unknown: no sentences",
                "smallest_effect": at_best,
                # Where the words cancel, the simulation's own noise could put it lower.
                "if_words_matter": np.maximum(at_best, _smallest_effect(design, name, pairs)),
            }
        )
    rows += [{"phenomenon": name, "pairs": 0, "dropped": count} for name, count in lost.items()]
    return pd.DataFrame(rows)


def _separates(shares: np.ndarray) -> bool:
    """Whether a cue gives the answer away in these very clips, so shared words do not matter."""
    more, fewer = int((shares > CHANCE).sum()), int((shares < CHANCE).sum())
    distance = abs(shares.mean() - CHANCE)
    if distance < MARGIN:
        return False
    return bool(distance >= PLAIN_CUE or binomtest(more, more + fewer).pvalue < 0.05 / len(CUES))


def _balance(pairs: list[Pair]) -> str:
    """Whether each word that tells a pair's sentences apart is right as often as it is wrong."""
    right, wrong = Counter[str](), Counter[str]()
    for good, bad in pairs:
        right.update(Counter(good) - Counter(bad))
        wrong.update(Counter(bad) - Counter(good))
    if not (differing := right.total() + wrong.total()):
        return "yes: the same words"
    unmatched = ((right - wrong).total() + (wrong - right).total()) / differing
    return "yes" if not unmatched else "nearly" if unmatched <= NEARLY_BALANCED else "no"


def _smallest_effect(design: Design, phenomenon: str, pairs: list[Pair]) -> float:
    """The median over models at chance, half of whose variance comes from words in their places.

    NaN if no effect could be found.
    """
    random, found = np.random.default_rng(0), []
    placed = [[list(enumerate(words)) for words in pair] for pair in pairs]
    known = sorted({word for good, bad in placed for word in (*good, *bad)})
    for _ in range(SIMULATED_MODELS):
        liking = dict(zip(known, random.normal(size=len(known)).tolist(), strict=True))
        scores = [[math.fsum(liking[word] for word in words) for words in pair] for pair in placed]
        by_words = np.subtract(*np.transpose(scores))
        pull = by_words / (by_words.std() + 1e-6) + random.normal(size=len(pairs))
        estimate = design.clusters[phenomenon].estimate((pull > np.median(pull)).astype(float))
        found.append(estimate.smallest_effect(CHANCE, ABOVE, len(design.phenomena)))
    median = sorted(found)[SIMULATED_MODELS // 2]
    return median if math.isfinite(median) else math.nan
