"""How long the trainings still to be made will take on this machine."""

import time
from collections.abc import Collection, Iterator
from pathlib import Path

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import Compute
from speechsyntax.doctor.corpus_sizes import size_of
from speechsyntax.doctor.findings import Finding
from speechsyntax.doctor.rehearsal import Rehearsed, alike, rehearse
from speechsyntax.doctor.stand_ins import can_stand_in, split_behind, steps_of
from speechsyntax.features.shards import amount_of
from speechsyntax.io.progress import roughly
from speechsyntax.store.stage import Stage
from speechsyntax.store.steps import Step
from speechsyntax.training.device import choose_hardware

ENOUGH_SECONDS = 2  # a kind of training's fair part of the time, if there are very many


class Hours:
    def __init__(self, trainings: Collection[Step[Stage]], compute: Compute) -> None:
        self.groups, self.compute = alike(trainings), compute
        self.rehearsed: dict[Path, Rehearsed] = {}
        self.seconds: list[float] = []

    def findings(self, deadline: float) -> Iterator[Finding]:
        if not self.groups:
            yield Finding("ok", "training", "none is left to do")
        for place, group in enumerate(self.groups):
            left = deadline - time.monotonic()
            yield self._of_group(
                group, max(left / (len(self.groups) - place), ENOUGH_SECONDS), left
            )
        if self.seconds:
            yield self._total()

    def _of_group(self, group: list[Step[Stage]], seconds: float, left: float) -> Finding:
        first, split = group[0], split_behind(group[0])
        what = f"{len(group)} × {first.stage}"
        if not can_stand_in(first):
            return Finding("note", "training", f"{what}: this family cannot be timed")
        if split:
            size = size_of(split)
            what += f" on {split.label} ({amount_of(size.hours)}, {size.basis})"
            if not size.hours:
                advice = "Ask Snakemake for results/corpora.csv, which says why."
                return Finding("PROBLEM", "training", f"{what}: no speech was found. {advice}")
        else:
            what += f" ({first.label}{' and the like' * (len(group) > 1)})"
        if left <= 0:
            return Finding("note", "training", f"{what}: not timed. Give more --seconds.")
        try:
            found = rehearse(first, self.compute, seconds)
        except (UserError, RuntimeError) as error:  # out of memory, or a card without kernels
            return Finding("PROBLEM", "training", f"{what}: a step fails: {error}")
        self.rehearsed |= dict.fromkeys((step.folder for step in group), found)
        steps = [steps_of(step) for step in group]
        self.seconds += [count * found.seconds_a_step for count in steps]
        each = float(f"{found.seconds_a_step:.2g}")
        longest = roughly(max(steps) * found.seconds_a_step)
        text = f"{max(steps):,} steps of {each:,g} s, so {longest}" + " each" * (len(group) > 1)
        text = "up to " * (min(steps) < max(steps)) + text
        if found.share < 1:
            text += f", or less: only {found.share:.0%} of a step fitted in the time"
        return Finding("ok", "training", f"{what}: {text}")

    def _total(self) -> Finding:
        hardware = choose_hardware(self.compute)
        device = hardware.describe()["device"]
        where = device if hardware.is_gpu else f"{self.compute.threads} core(s) of this CPU"
        count = sum(map(len, self.groups))
        which = "the" if len(self.seconds) == count else f"{len(self.seconds)} of the"
        text = (
            f"about {roughly(sum(self.seconds))} for {which} {count} training(s), one after "
            f"another on {where}. Features, voicing and scoring come on top."
        )
        return Finding("note", "time", text)
