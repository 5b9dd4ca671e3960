"""Beguš, Lu & Wang's claims: over the whole grid of codes, and at the best code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.evaluation.verdicts import (
    Claim,
    Rival,
    Rule,
    Verdict,
    as_the_paper_claims,
)
from speechsyntax.gan.calibration import mishearing_rate
from speechsyntax.gan.codes import PURITY_SIZE
from speechsyntax.gan.rates import by_seed, clusters_of, training_outputs, with_measures
from speechsyntax.gan.readings import Reading, listeners_of, readings_of
from speechsyntax.gan.transcripts import NOISE, SURROGATE, TRAINED, UNTRAINED, words_in
from speechsyntax.papers.begus_lu_wang.listeners import doubt_in, unanimous, with_other_readings
from speechsyntax.papers.begus_lu_wang.published import reported_for
from speechsyntax.papers.begus_lu_wang.stages import ConcatenationFigure
from speechsyntax.settings.schema import Experiment

SOURCE = "Beguš, Lu & Wang"
CLAIMS = {
    "multi_word": "Negative codes give several words",
    "withheld_pair": "The withheld pair is produced",
    "repetition": "Words are repeated",
}
SURROGATES = "surrogates"
# Each is a condition, and the sign that it gives the code.
CONTROLS = {
    SURROGATES: (SURROGATE, 1),
    "noise inputs": (NOISE, 1),
    "untrained generator": (UNTRAINED, 1),
}
POSITIVE_CODES = {"positive codes": (TRAINED, -1)}
COMPARISONS = 5  # for each experiment
GRID_MARGIN = 0.1
CHOSEN_MARGIN = 0.6  # just under the 7 of 10 that the paper calls consistent
MORE = "more codes or more outputs"
MORE_AT_CHOSEN = "more seeds or more outputs for each code"
Units = Mapping[int, Sequence[tuple[float, str, int]]]  # by seed: signed size, pattern and noise
Shown = dict[str, np.ndarray]  # (seeds, outputs), for the trained generator and for each control


def gan_claims(
    name: str,
    experiment: Experiment,
    outputs: pd.DataFrame,
    calibrations: Mapping[str, pd.DataFrame],
    scope: str,
) -> Iterator[Claim]:
    doubt, reported = doubt_in(outputs, experiment, calibrations), reported_for(experiment)

    def claim(source: str, text: str, measure: str, verdicts: dict[Reading, Verdict]) -> Claim:
        verdict = unanimous(verdicts)
        verdict = with_other_readings(verdict.withheld(*doubt) if doubt else verdict, verdicts)
        value = str(reported.get(measure, "")) if source == SOURCE else ""
        subject = f"The GAN {name}"
        return Claim(source, text, name, value, verdict, scope, subject, ConcatenationFigure.name)

    if not experiment.pairs and experiment.code == "one-hot":
        # Clipping does not turn one word into another, so saturated outputs count here.
        whole = [Reading(listener, with_saturated=True) for listener in listeners_of(outputs)]
        purity = {reading: _purity(reading.of(outputs), experiment) for reading in whole}
        found = claim(SOURCE, "Codes scaled by 5 each give a word of their own", "own_word", purity)
        share = training_outputs(outputs, experiment, PURITY_SIZE).saturated.mean()
        reason = f"{found.found.reason}. Saturated outputs count here, and are {share:.2f} of these"
        yield replace(found, found=replace(found.found, reason=reason))

    read = {
        own: with_measures(own.of(outputs), experiment.withheld) for own in readings_of(outputs)
    }
    rules = {
        own: Rule(mishearing_rate(calibrations[own.listener]), GRID_MARGIN, COMPARISONS, MORE)
        for own in read
    }
    for measure in _measures_claimed(experiment):
        text, tables = CLAIMS[measure], {own: by_seed(read[own], measure) for own in read}
        on_grid = {own: _on_the_grid(tables[own], measure, rules[own]) for own in read}
        yield claim(SOURCE, f"{text}, across the grid", measure, _each(on_grid, 0))
        yield claim("controls", f"{text}, beyond what controls show", measure, _each(on_grid, 1))

        # Where the paper itself found a thing rare, finding it rare must not count against it.
        theirs = reported.get(measure)
        margin = min(CHOSEN_MARGIN, theirs.least / theirs.of) if theirs else CHOSEN_MARGIN
        held_out = _at_the_best_code(sum(tables.values()), measure)
        at_chosen = {
            own: _on_held_out(tables[own], held_out, measure, replace(rules[own], margin=margin))
            for own in read
        }
        yield claim(SOURCE, f"{text}, at the best code", measure, at_chosen)


def _measures_claimed(experiment: Experiment) -> list[str]:
    applies = {"multi_word": not experiment.pairs, "withheld_pair": bool(experiment.withheld)}
    return [measure for measure in CLAIMS if applies.get(measure, True)]


def _each(pairs: Mapping[Reading, tuple[Verdict, Verdict]], place: int) -> dict[Reading, Verdict]:
    return {reading: pair[place] for reading, pair in pairs.items()}


def _purity(outputs: pd.DataFrame, experiment: Experiment) -> Verdict:
    """The share of outputs that say their code's word, when no two codes may have the same word."""
    right = []
    for _, own in training_outputs(outputs, experiment, PURITY_SIZE).groupby("seed"):
        counts = pd.crosstab(own.code, own.transcript)
        counts = counts[[text for text in counts if len(words_in(text)) == 1]]
        codes, words = linear_sum_assignment(counts.to_numpy(float), maximize=True)
        word_of = dict(zip(counts.index[codes], counts.columns[words], strict=True))
        right.append(own.code.map(word_of) == own.transcript)
    # These are all the codes there are, so only the noise is a sample, and each seed's is its own.
    factors = [factor_of(own["sample"]), factor_of(range(len(own)))]
    clusters = Clusters(factors, count=own["sample"].nunique() * len(right))
    rule = Rule(null=0.5, margin=0.3, comparisons=COMPARISONS, more_items=MORE)
    return rule.departs(clusters.estimate(np.array(right, float)))


def _candidates(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    ours = table.loc[TRAINED]
    return ours.query("signed_size < 0") if measure == "multi_word" else ours


def _on_the_grid(table: pd.DataFrame, measure: str, rule: Rule) -> tuple[Verdict, Verdict]:
    ours = _candidates(table, measure)
    shown = _shown(table, dict.fromkeys(table, ours.index), measure)
    return _judged(shown, clusters_of(ours), rule)


def _at_the_best_code(table: pd.DataFrame, measure: str) -> Units:
    """For each seed: the later noise vectors, at the code that did best on the earlier ones."""
    ours = _candidates(table, measure)
    earlier, later = np.array_split(sorted(ours.index.unique("sample")), 2)
    rates = ours[ours.index.isin(earlier, "sample")].groupby(["signed_size", "pattern"]).mean()
    mildest_first = rates.sort_index(level="signed_size", key=abs, sort_remaining=False)
    return {seed: [(*code, k) for k in later] for seed, code in mildest_first.idxmax().items()}


def _on_held_out(table: pd.DataFrame, held_out: Units, measure: str, rule: Rule) -> Verdict:
    """Each seed has a code of its own, so its outputs are a cluster and pair with no other's."""
    seeds = [seed for seed, units in held_out.items() for _ in units]
    clusters = Clusters([factor_of(seeds), factor_of(range(len(seeds)))])
    shown = {name: own.ravel() for name, own in _shown(table, held_out, measure).items()}
    return _judged(shown, clusters, replace(rule, more_items=MORE_AT_CHOSEN))[0]


def _shown(table: pd.DataFrame, units: Units, measure: str) -> Shown:
    def partners(seed: int, condition: str, sign: int) -> np.ndarray:
        keys = [(condition, sign * size, pattern, sample) for size, pattern, sample in units[seed]]
        return table[seed].reindex(keys).to_numpy()

    controls = CONTROLS | POSITIVE_CODES if measure == "multi_word" else CONTROLS
    return {
        name: np.array([partners(seed, *control) for seed in units])
        for name, control in ({TRAINED: (TRAINED, 1)} | controls).items()
    }


def _judged(shown: Shown, clusters: Clusters, rule: Rule) -> tuple[Verdict, Verdict]:
    """As the paper claims it, and beyond every control. Even the first must lead the surrogates."""
    ours = shown[TRAINED]
    rivals = {
        name: Rival(clusters.estimate(theirs), clusters.difference(ours, theirs))
        for name, theirs in shown.items()
        if name != TRAINED
    }
    found = clusters.estimate(ours)
    controlled = rule.beyond_controls(found, rivals)
    really_heard = rule.beyond_controls(found, {SURROGATES: rivals[SURROGATES]})
    return as_the_paper_claims(really_heard, controlled), controlled
