"""What a set of pairs can show, from its clips and words alone. docs/pairs.md has the rules."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.questions import CHANCE, MARGIN
from speechsyntax.evaluation.score_files import TrialScores
from speechsyntax.evaluation.scorers import VARIANT, Role, Scorer
from speechsyntax.evaluation.verdicts import ABOVE
from speechsyntax.evaluation.words import Pair
from speechsyntax.io.tables import read_result, write_table
from speechsyntax.settings.schema import Scoring
from speechsyntax.stimuli.gold import UNTRANSCRIBED
from speechsyntax.stimuli.locate import DROPPED
from speechsyntax.stimuli.stored import Stimuli, scored_part

log = logging.getLogger(__name__)
CUES = ("duration", "loudness", "edge_silence")
RIVALS = CUES[1:]  # `duration` is a control already
SILENCE_DB = 30  # below the loudest frame. A quiet room lies further down than that
PLAIN_CUE = 0.25  # from chance: it gives the answer away, however few the pairs are
NEARLY_BALANCED = 0.2
SIMULATED_MODELS = 21


def write_check(sets: Sequence[tuple[str, Sequence[str], Path]], path: Path) -> None:
    """Each set has its name, the columns that cluster it, and its stored stimuli."""
    checks = {}
    for name, clusters, folder in sets:
        checks[name], confounds = check_stimuli(folder, clusters)
        rivals = {cue: own.wins for cue, own in confounds.items()}
        pd.DataFrame(rivals).to_parquet(_rivals_file(path.parent, name))
    table = pd.concat(checks, names=["split"]).reset_index("split")
    write_table(table, path)
    for row in table[table.confounded_by.fillna("") != ""].itertuples():
        log.warning("%s: %s is confounded by %s.", row.split, row.phenomenon, row.confounded_by)


def add_confounds(outcomes: Outcomes, check: Path) -> None:
    """A cue that confounds a set is a rival there, or liking loud clips would pass for syntax."""
    # Not where no control ran: these alone would not rule out a shortcut.
    for variant in dict.fromkeys(rival.axis(VARIANT) for rival in outcomes.pooled(Role.RIVAL)):
        for cue, wins in pd.read_parquet(_rivals_file(check, outcomes.pair_set)).items():
            scorer = Scorer(str(cue), Role.RIVAL, two_sided=True)
            outcomes.add(scorer.at(variant=variant) if variant else scorer, wins.to_numpy())


def _rivals_file(check: Path, pair_set: str) -> Path:
    return check / f"rivals-{pair_set}.parquet"


def check_stimuli(
    folder: Path, clusters: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, TrialScores]]:
    """A row for each phenomenon; and as scores, each of RIVALS that confounds any of them."""
    design, dropped = Design(folder / "gold.csv", clusters), folder / DROPPED
    trials, cues = design.gold.trials, _cues(Stimuli(folder))
    good, bad = (cues.loc[trials[side]].to_numpy().T for side in ("good", "bad"))
    scores = dict(zip(CUES, map(TrialScores, good, bad), strict=True))
    wins = {cue: design.unit_means(own.wins) for cue, own in scores.items()}
    is_transcribed = UNTRANSCRIBED not in design.gold.own_columns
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
                **{cue: shares[cue].mean() for cue in CUES},
                "confounded_by": ", ".join(cue for cue in CUES if _separates(shares[cue])),
                "counterbalanced": _balance(pairs) if is_transcribed else "unknown: no sentences",
                "smallest_effect": at_best,
                # Where the words cancel, the simulation's own noise could put it lower.
                "if_words_matter": np.maximum(at_best, _smallest_effect(design, name, pairs)),
            }
        )
    rows += [{"phenomenon": name, "pairs": 0, "dropped": count} for name, count in lost.items()]
    table = pd.DataFrame(rows)
    return table, {
        cue: scores[cue] for cue in RIVALS if table.confounded_by.str.contains(cue).any()
    }


def _cues(stimuli: Stimuli) -> pd.DataFrame:
    """By the clip's name: its frames, the mean power where it sounds, and its silent frames."""
    cues = np.zeros((len(stimuli.utterances), len(CUES)))
    for rows, chunk in stimuli.in_chunks(Scoring()):
        for row, frames in zip(rows, chunk, strict=True):
            sounding = frames[scored_part(frames, SILENCE_DB)]
            cues[row] = len(frames), np.exp(sounding).mean(), len(frames) - len(sounding)
    return pd.DataFrame(cues[stimuli.rows], stimuli.names)


def _separates(shares: np.ndarray) -> bool:
    """It speaks of these very clips, so the pairs' shared words do not matter."""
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
