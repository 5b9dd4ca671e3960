"""The rules that turn intervals into verdicts. docs/statistics.md states them in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from speechsyntax.evaluation.intervals import Estimate

SUPPORTED, NOT_SUPPORTED, INCONCLUSIVE = "supported", "not supported", "inconclusive"


@dataclass(frozen=True)
class Verdict:
    verdict: str
    reason: str
    ours: float | None = None
    low: float | None = None
    high: float | None = None
    explained_by: str = ""


@dataclass(frozen=True)
class Claim:
    source: str  # a paper's authors, or "controls"
    claim: str
    run: str
    paper_value: str
    found: Verdict
    scope: str


class Rival(NamedTuple):
    """A control's own effect, and the model's lead over it, both in the claim's direction."""

    effect: Estimate
    lead: Estimate
    chosen_among: int = 1  # it is the strongest of so many forms of one control


@dataclass(frozen=True)
class Rule:
    null: float
    margin: float  # the smallest effect worth claiming
    comparisons: int
    lowest: float = 0.0

    def departs(self, found: Estimate, direction: int = 1) -> Verdict:
        shift, half = direction * (found.mean - self.null), found.half_width(self.comparisons)
        side = "above" if direction > 0 else "below"
        if shift - half > 0:
            return self._verdict(SUPPORTED, f"the interval lies {side} {self.null:.3g}", found)
        if shift + half < self.margin:
            bound = self.null + direction * self.margin
            return self._verdict(
                NOT_SUPPORTED, f"the interval rules out {bound:.3g} or {side}", found
            )
        return self._verdict(
            INCONCLUSIVE, f"the interval holds both {self.null:.3g} and an effect", found
        )

    def stays_near(self, cells: Mapping[str, Estimate]) -> Verdict:
        """Every cell must lie within the margin. The one shown is the worst for the claim."""

        def reach(name: str, side: int) -> float:
            half = cells[name].half_width(self.comparisons * len(cells))
            return abs(cells[name].mean - self.null) + side * half

        band = f"{self.null - self.margin:.3g}–{self.null + self.margin:.3g}"
        worst = max(cells, key=lambda name: reach(name, -1))
        if reach(worst, -1) > self.margin:
            verdict, reason = NOT_SUPPORTED, f"{worst} lies outside {band}"
        elif all(reach(name, 1) < self.margin for name in cells):
            verdict, reason = (
                SUPPORTED,
                f"all {len(cells)} intervals lie within {band}; shown: {worst}",
            )
        else:
            verdict, reason = INCONCLUSIVE, f"some intervals reach past {band}; shown: {worst}"
        return self._verdict(verdict, reason, cells[worst], len(cells))

    def beyond_controls(
        self, found: Estimate, rivals: Mapping[str, Rival], direction: int = 1
    ) -> Verdict:
        """A control explains an effect if it shows it too, and the model does not clearly lead."""
        base = self.departs(found, direction)
        showing = [
            name
            for name, rival in rivals.items()
            if rival.effect.mean > rival.effect.half_width(rival.chosen_among)
        ]
        showing.sort(key=lambda name: -rivals[name].effect.mean)
        if base.verdict != SUPPORTED:
            also = f" (an effect is shown by {', '.join(showing)})" if showing else ""
            return self._verdict(
                base.verdict, f"no effect is established: {base.reason}{also}", found
            )
        unbeaten = [
            n for n, r in rivals.items() if r.lead.mean <= r.lead.half_width(self.comparisons)
        ]
        if explaining := ", ".join(name for name in showing if name in unbeaten):
            reason = f"explained by {explaining}: the same effect, and the model has no clear lead"
            return Verdict(NOT_SUPPORTED, reason, base.ours, base.low, base.high, explaining)
        if not rivals:
            reason = "an effect, but no control ran, so a shortcut in the sound is not ruled out"
            return self._verdict(INCONCLUSIVE, reason, found)
        if unbeaten:
            reason = f"an effect, but no clear lead over {', '.join(unbeaten)}"
            return self._verdict(INCONCLUSIVE, reason, found)
        return self._verdict(
            SUPPORTED, f"an effect, with a clear lead over {', '.join(rivals)}", found
        )

    def _verdict(self, verdict: str, reason: str, found: Estimate, cells: int = 1) -> Verdict:
        return Verdict(
            verdict, reason, found.mean, *found.interval(self.comparisons * cells, self.lowest)
        )


def untested(why: str) -> Verdict:
    return Verdict(INCONCLUSIVE, f"not tested: {why}")
