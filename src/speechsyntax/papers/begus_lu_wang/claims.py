"""Beguš, Lu & Wang's claims, measured over the whole grid of codes."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd
from scipy.optimize import linear_sum_assignment

from speechsyntax.evaluation.clusters import Clusters, factor_of
from speechsyntax.evaluation.verdicts import (
    NOT_TESTED,
    UNDERTRAINED,
    Claim,
    Rival,
    Rule,
    Verdict,
    as_the_paper_claims,
)
from speechsyntax.gan.codes import PURITY_SIZE
from speechsyntax.gan.rates import clusters_of, training_outputs, with_measures
from speechsyntax.gan.transcripts import MODEL_LABELLED, words_in
from speechsyntax.papers.begus_lu_wang.stages import ConcatenationFigure
from speechsyntax.settings.schema import Experiment

SOURCE = "Beguš, Lu & Wang"
COMPARISONS = 4  # per experiment
TRUSTED_EXACT = 0.7
LEARNED_SHARE = 0.5
MORE = "more codes or more outputs"


def gan_claims(
    name: str, experiment: Experiment, outputs: pd.DataFrame, calibration: pd.DataFrame, scope: str
) -> Iterator[Claim]:
    outputs = with_measures(outputs, experiment.withheld)
    doubt = _doubt(outputs, experiment, calibration)
    # A rate must pass the share of real items in which a word is added or misheard.
    real = calibration[calibration.kind.isin(["1 word", "2 words"])]
    errors = real.extra_words + real.count_right - real.exact
    rule = Rule(null=errors.max(), margin=0.1, comparisons=COMPARISONS, more_items=MORE)

    found = []
    if not experiment.pairs:
        if experiment.code == "one-hot":
            found.append(
                (
                    SOURCE,
                    "Codes scaled by 5 each give a word of their own",
                    "8–10 of 10",
                    _purity(outputs, experiment),
                )
            )
        found += _rate_claims(
            outputs, rule, "multi_word", "Negative codes give several words", "8–10 of 10"
        )
    if experiment.withheld:
        found += _rate_claims(
            outputs, rule, "withheld_pair", "The withheld pair is produced", "17 of 20"
        )
    found += _rate_claims(outputs, rule, "repetition", "Words are repeated", "7 of 10 and 20 of 20")
    for source, claim, value, verdict in found:
        if doubt:
            verdict = verdict.withheld(*doubt)
        value = value and f"{value}, for chosen codes"
        yield Claim(
            source, claim, name, value, verdict, scope, f"The GAN {name}", ConcatenationFigure.name
        )


def _doubt(
    outputs: pd.DataFrame, experiment: Experiment, calibration: pd.DataFrame
) -> tuple[str, str] | None:
    """Why nothing can be judged: a kind of verdict, and a reason."""
    exact = calibration[calibration.kind.isin(["1 word", "2 words", "3 words"])].exact.mean()
    if exact < TRUSTED_EXACT and (outputs.labelled_by == MODEL_LABELLED).any():
        return NOT_TESTED, f"the transcriber's accuracy on real items is only {exact:.2f}"
    share = training_outputs(outputs, experiment, 1.0).intelligible.mean()
    if share < LEARNED_SHARE:
        reason = f"the share of its ordinary outputs that are words is {share:.2f}"
        return UNDERTRAINED, f"the generator has not learned to speak: {reason}"
    return None


def _purity(outputs: pd.DataFrame, experiment: Experiment) -> Verdict:
    """The share of outputs that say their code's word, when no two codes may have the same word."""
    own = training_outputs(outputs, experiment, PURITY_SIZE)
    counts = pd.crosstab(own.code, own.transcript)
    counts = counts[[text for text in counts if len(words_in(text)) == 1]]
    codes, words = linear_sum_assignment(counts.to_numpy(float), maximize=True)
    word_of = dict(zip(counts.index[codes], counts.columns[words], strict=True))
    right = [word_of.get(code) == text for code, text in zip(own.code, own.transcript, strict=True)]
    # These are all the codes there are, so only the noise is a sample.
    factors = [factor_of(own["sample"]), factor_of(range(len(own)))]
    found = Clusters(factors, count=own["sample"].nunique()).estimate(
        pd.Series(right).to_numpy(float)
    )
    return Rule(null=0.5, margin=0.3, comparisons=COMPARISONS, more_items=MORE).departs(found)


def _rate_claims(
    outputs: pd.DataFrame, rule: Rule, measure: str, claim: str, value: str
) -> list[tuple[str, str, str, Verdict]]:
    grid = outputs[outputs.on_grid].set_index(["condition", "signed_size", "pattern", "sample"])
    shown = grid[measure].astype(float).sort_index()
    ours = shown["trained"].reset_index()
    ours = ours[ours.signed_size < 0] if measure == "multi_word" else ours
    clusters, values = clusters_of(ours), ours[measure].to_numpy()

    controls = {"noise inputs": ("noise", 1), "untrained generator": ("untrained", 1)}
    if measure == "multi_word":
        controls["positive codes"] = ("trained", -1)
    rivals = {}
    for name, (condition, sign) in controls.items():
        partners = zip(sign * ours.signed_size, ours.pattern, ours["sample"], strict=True)
        theirs = shown[condition].loc[list(partners)].to_numpy()
        rivals[name] = Rival(clusters.estimate(theirs), clusters.difference(values, theirs))
    found = clusters.estimate(values)
    controlled = rule.beyond_controls(found, rivals)
    # The paper chose its codes, so our best one stands beside the rate over all of them.
    by_code = outputs[outputs.condition == "trained"].groupby("code")[measure].agg(["sum", "size"])
    times, of = by_code.loc[best := by_code["sum"].idxmax()]
    alone = as_the_paper_claims(rule.departs(found), controlled)
    reason = (
        f"{alone.reason}. The best code, {best}, gives {times} of {of}" if times else alone.reason
    )
    return [
        (
            SOURCE,
            f"{claim}, across the grid",
            value,
            replace(alone, reason=reason),
        ),
        ("controls", f"{claim}, beyond what controls show", "", controlled),
    ]
