"""One verdict from two listeners: whether each can be trusted, and whether they agree."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from speechsyntax.config.schema import Experiment
from speechsyntax.evaluation.verdicts import (
    EXPLAINED,
    INCONCLUSIVE,
    NOT_SUPPORTED,
    SUPPORTED,
    UNDERTRAINED,
    Verdict,
)
from speechsyntax.gan.listening.calibration import accuracy_on_words
from speechsyntax.gan.listening.rates import by_listener, training_outputs, with_word_measures
from speechsyntax.gan.listening.transcripts import MODEL_LABELLED, RECOGNISER, TRANSCRIBER

TRUSTED_EXACT = 0.7
LEARNED_SHARE = 0.5
ANSWERS = {SUPPORTED: "yes", EXPLAINED: "no", NOT_SUPPORTED: "no"}


def caveat_in(
    outputs: pd.DataFrame, experiment: Experiment, calibrations: Mapping[str, pd.DataFrame]
) -> tuple[str, str] | None:
    """Why nothing can be judged: a kind of verdict, and a reason."""
    is_all_by_ear = not (outputs.labelled_by == MODEL_LABELLED).any()
    failures, shares = {}, {}
    for listener, heard in by_listener(outputs).items():
        ordinary = training_outputs(heard, experiment, 1.0)
        shares[listener] = (
            with_word_measures(ordinary, ()).groupby("seed").intelligible.mean().min()
        )
        exact = accuracy_on_words(calibrations[listener])
        if exact < TRUSTED_EXACT and not (listener == TRANSCRIBER and is_all_by_ear):
            failures[listener] = f"its accuracy on real items is only {exact:.2f}"

    worst = " at its worst seed" if outputs.seed.nunique() > 1 else ""
    if TRANSCRIBER not in failures and max(shares.values()) < LEARNED_SHARE:
        reason = f"the share of its ordinary outputs that are words is {shares[TRANSCRIBER]:.2f}"
        return UNDERTRAINED, f"the generator has not learned to speak: {reason}{worst}"
    for listener, share in shares.items():
        if share < LEARNED_SHARE:
            reason = f"it hears words in only {share:.2f} of the generator's ordinary outputs"
            failures.setdefault(listener, reason + worst)
    reasons = [f"the {name} fails its calibration: {why}" for name, why in failures.items()]
    if RECOGNISER not in shares:
        reasons.append("a verdict needs a second listener, which gan.recogniser would give")
    return (INCONCLUSIVE, "; ".join(reasons)) if reasons else None


def unanimous(verdicts: Mapping[str, Verdict]) -> Verdict:
    """Yes or no only if each listener says so. Else the interval is that which leaves it open."""
    first = next(iter(verdicts.values()))
    answers = {ANSWERS.get(found.verdict) for found in verdicts.values()}
    if {"yes", "no"} <= answers:
        said = [f"{found.verdict} by the {listener}" for listener, found in verdicts.items()]
        ends = [
            end for found in verdicts.values() for end in (found.low, found.high) if end is not None
        ]
        spanning = replace(first, low=min(ends), high=max(ends))
        return spanning.withheld(INCONCLUSIVE, f"the listeners disagree: {'; '.join(said)}")
    for listener, found in verdicts.items():
        if found.verdict == INCONCLUSIVE:
            return replace(found, reason=f"by the {listener}, {found.reason}")
    return first


def both_shares(verdicts: Mapping[str, Verdict]) -> str:
    shares = [
        f"{found.ours:.2f} [{found.low:.2f}, {found.high:.2f}] by the {listener}"
        for listener, found in verdicts.items()
    ]
    return f"The share is {', '.join(shares)}" if shares[1:] else ""
