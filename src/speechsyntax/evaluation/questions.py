"""The question for any learner: does it know a phenomenon, beyond what its rivals show?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.verdicts import Rival, Rule, Verdict
from speechsyntax.stimuli.gold import OVERALL

CHANCE, MARGIN = 0.5, 0.05


def open_questions(outcomes: Outcomes, tries: int = 1) -> Iterator[tuple[Scorer, str, Verdict]]:
    """For each learner, corpus and phenomenon, at the point of its axes furthest from chance.

    `tries` is how many times the question is asked, as once for each variant.
    """
    design = outcomes.design
    phenomena = [name for name in design.rows if name != OVERALL]
    learners = defaultdict(list)
    for learner in outcomes.pooled(Role.LEARNER):
        learners[learner.name, learner.corpus].append(learner)
    for points in learners.values():
        rule = Rule(CHANCE, MARGIN, comparisons=len(phenomena) * len(points) * tries)
        for phenomenon in phenomena:
            found = {own: design.estimate(outcomes.by_seed(own), phenomenon) for own in points}
            point, estimate = max(found.items(), key=lambda item: abs(item[1].mean - CHANCE))
            direction = 1 if estimate.mean >= CHANCE else -1
            rivals = rivals_of(outcomes, [point], phenomenon, direction)
            verdict = rule.beyond_controls(estimate, rivals, direction)
            if point.axes:
                where = ", ".join(f"{axis} = {value}" for axis, value in point.axes)
                verdict = replace(verdict, reason=f"{where}: {verdict.reason}")
            side = "above" if direction > 0 else "below"
            yield point, f"{phenomenon} is {side} chance, beyond what controls show", verdict


def rivals_of(
    outcomes: Outcomes, points: Sequence[Scorer], phenomenon: str, direction: int
) -> dict[str, Rival]:
    """The rivals of one learner, averaged over those of its `points` at which each was run.

    A rival may come in several forms that all suit a point, as `copy` has one for each n and an
    outside model has no n. The form with the strongest effect then stands for it.
    """
    outcomes = outcomes.in_voices_of(points[0])
    design, rows = outcomes.design, outcomes.design.rows[phenomenon]

    def effect(*scorers: Scorer) -> np.ndarray:
        shift = direction * (outcomes.by_seed(*scorers) - CHANCE)
        return -shift if scorers[0].two_sided and shift[:, rows].mean() < 0 else shift

    forms: dict[str, dict[Scorer, list[Scorer]]] = defaultdict(lambda: defaultdict(list))
    for rival in outcomes.pooled(Role.RIVAL):
        for point in filter(rival.is_control_of, points):
            forms[rival.name][point].append(rival)
    rivals = {}
    for name, by_point in forms.items():
        strongest = [max(own, key=lambda r: effect(r)[:, rows].mean()) for own in by_point.values()]
        theirs = effect(*strongest)
        rivals[name] = Rival(
            design.estimate(theirs, phenomenon),
            design.difference(effect(*by_point), theirs, phenomenon),
            chosen_among=max(map(len, by_point.values())),
        )
    return rivals
