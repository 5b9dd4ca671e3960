"""Kando & Miyao's claims, and for every phenomenon the question that they leave open."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.verdicts import Claim, Rival, Rule, Verdict, untested
from speechsyntax.settings.schema import CONTROLS
from speechsyntax.stimuli.gold import OVERALL

SOURCE = "Kando & Miyao"
ADJ_NOUN, NOUN_VERB = "adj_noun_order", "noun_verb_order"
KINDS = {"chat": "child-directed speech", "librispeech": "audiobooks"}
# Fixed, so that a verdict does not depend on which other claims a run can test.
RULE = Rule(null=0.5, margin=0.05, comparisons=18)
EARLY_STEP = 100
# Phenomenon, kind of corpus, n, direction, and the claim in words.
ORDER_CLAIMS = [
    (ADJ_NOUN, "chat", range(2, 8), 1, "Adjective–noun order is captured for n = 2–7"),
    (NOUN_VERB, "librispeech", range(3, 6), 1, "Noun–verb order is captured for n = 3–5"),
    *(
        (NOUN_VERB, kind, range(9, 17), -1, "Noun–verb order falls below chance for n = 9–16")
        for kind in KINDS
    ),
]


def apc_claims(
    sets: list[Outcomes], trajectory: Outcomes, about: dict[str, Any]
) -> Iterator[Claim]:
    for kind, speech in KINDS.items():
        corpora = [name for name, corpus in about["corpora"].items() if corpus["kind"] == kind]
        for corpus in corpora or [f"(no corpus of {speech})"]:
            for source, claim, value, verdict in _paper_claims(sets[0], trajectory, corpus, kind):
                yield Claim(source, claim, corpus, value, verdict, about["scope"])
    for outcomes in sets:
        if outcomes.split == sets[0].split:
            for run, claim, verdict in _open_questions(outcomes):
                yield Claim("controls", claim, run, "", verdict, about["scope"])


def _paper_claims(
    shown: Outcomes, trajectory: Outcomes, corpus: str, kind: str
) -> Iterator[tuple[str, str, str, Verdict]]:
    ns, phenomena = shown.ns("apc", corpus), list(shown.design.rows)
    agreement = [name for name in phenomena if name.endswith("agreement")]

    for phenomenon, own_kind, claimed, direction, claim in ORDER_CLAIMS:
        if own_kind == kind:
            chosen = [n for n in ns if n in claimed]
            alone = controlled = untested("the run lacks this corpus, phenomenon or range of n")
            if chosen and phenomenon in phenomena:
                found = shown.design.estimate(shown.by_seed("apc", corpus, chosen), phenomenon)
                rivals = _rivals(shown, "apc", corpus, chosen, phenomenon, direction)
                controlled = _at(RULE.beyond_controls(found, rivals, direction), chosen)
                alone = replace(
                    _at(RULE.departs(found, direction), chosen),
                    explained_by=controlled.explained_by,
                )
            yield SOURCE, claim, f"{'above' if direction > 0 else 'below'} 0.5 (Figure 1)", alone
            yield "controls", f"{claim}, beyond what controls show", "", controlled

    def near_chance(names: list[str], chosen: list[int], rule: Rule = RULE) -> Verdict:
        cells = {
            f"{name} at n = {n}": shown.design.estimate(shown.by_seed("apc", corpus, [n]), name)
            for name in names
            for n in chosen
            if name in phenomena and n in ns
        }
        return (
            rule.stays_near(cells)
            if cells
            else untested("the run lacks this corpus, phenomenon or n")
        )

    yield (
        SOURCE,
        "Word order is not captured at n = 1",
        "near 0.5 (Figure 1)",
        near_chance([ADJ_NOUN, NOUN_VERB], [1]),
    )
    yield (
        SOURCE,
        "Agreement stays near chance for every n",
        "near 0.5 (Figure 1)",
        near_chance(agreement, ns),
    )
    # The paper's own values reach 0.056 from chance, and it calls them close.
    overall = near_chance([OVERALL], ns, replace(RULE, margin=0.06))
    yield SOURCE, "Overall accuracy stays near chance for every n", "0.444–0.548 (Table 2)", overall
    for claim, value, verdict in _trajectory_claims(trajectory, corpus, kind, agreement):
        yield SOURCE, claim, f"{value} (Figure 2)", verdict


def _trajectory_claims(
    trajectory: Outcomes, corpus: str, kind: str, agreement: list[str]
) -> Iterator[tuple[str, str, Verdict]]:
    design = trajectory.design
    steps = sorted(
        {who.step or 0 for who in trajectory.means if (who.corpus, who.n) == (corpus, 3)}
    )
    lacking = untested("the run lacks this corpus or phenomenon, or these steps of n = 3")

    def change(phenomenon: str, start: int, end: int, direction: int) -> Verdict:
        if start >= end or not {start, end} <= set(steps) or phenomenon not in design.rows:
            return lacking
        before, after = (trajectory.by_seed("apc", corpus, [3], step) for step in (start, end))
        return replace(RULE, null=0, lowest=-1).departs(
            design.estimate(after - before, phenomenon), direction
        )

    yield (
        "Adjective–noun order rises in the first 100 steps",
        "a rise",
        change(ADJ_NOUN, 0, EARLY_STEP, 1),
    )
    if kind == "librispeech":
        last = max(steps, default=0)
        yield "Adjective–noun order then falls", "a fall", change(ADJ_NOUN, EARLY_STEP, last, -1)
        yield "Noun–verb order then rises", "a rise", change(NOUN_VERB, EARLY_STEP, last, 1)
    cells = {
        f"{name} at step {step}": design.estimate(
            trajectory.by_seed("apc", corpus, [3], step), name
        )
        for name in agreement
        for step in steps
    }
    yield (
        "Agreement stays near chance throughout training",
        "near 0.5",
        RULE.stays_near(cells) if cells else lacking,
    )


def _open_questions(outcomes: Outcomes) -> Iterator[tuple[str, str, Verdict]]:
    """For each model and phenomenon, at the n that is furthest from chance."""
    design = outcomes.design
    phenomena = [name for name in design.rows if name != OVERALL]
    for scorer, corpus in dict.fromkeys(
        who[:2] for who in outcomes.means if who.scorer not in CONTROLS
    ):
        ns = outcomes.ns(scorer, corpus) or [0]
        rule = replace(RULE, comparisons=len(phenomena) * len(ns))
        for phenomenon in phenomena:
            by_n = {
                n: design.estimate(outcomes.by_seed(scorer, corpus, [n]), phenomenon) for n in ns
            }
            n, found = max(by_n.items(), key=lambda item: abs(item[1].mean - 0.5))
            direction = 1 if found.mean >= 0.5 else -1
            rivals = _rivals(outcomes, scorer, corpus, [n], phenomenon, direction)
            verdict = rule.beyond_controls(found, rivals, direction)
            side = "above" if direction > 0 else "below"
            claim = f"{phenomenon} is {side} chance, beyond what controls show"
            yield corpus or scorer, claim, _at(verdict, [n]) if n else verdict


def _rivals(
    outcomes: Outcomes,
    scorer: str,
    corpus: str | None,
    ns: list[int],
    phenomenon: str,
    direction: int,
) -> dict[str, Rival]:
    rivals: dict[str, Rival] = {}
    rows = outcomes.design.rows[phenomenon]
    for control in CONTROLS:
        shared = (
            ns if control == "duration" else [n for n in ns if n in outcomes.ns(control, corpus)]
        )
        theirs = direction * (outcomes.by_seed(control, corpus, shared) - 0.5)
        if not len(theirs):
            continue
        if control == "duration":  # "the shorter clip wins" is as much a shortcut
            theirs = theirs * (np.sign(theirs[:, rows].mean()) or 1)
        ours = direction * (outcomes.by_seed(scorer, corpus, shared) - 0.5)
        rivals[control] = Rival(
            *(outcomes.design.estimate(v, phenomenon) for v in (theirs, ours - theirs))
        )
    return rivals


def _at(verdict: Verdict, ns: list[int]) -> Verdict:
    return replace(verdict, reason=f"n = {', '.join(map(str, ns))}: {verdict.reason}")
