"""What a variant changes: in words, and among the scorers."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from speechsyntax.config.schema import Config
from speechsyntax.evaluation.scorers import PLAIN, Role
from speechsyntax.models.family import Scored
from speechsyntax.models.users.family import what_decides
from speechsyntax.store.records import plain


def reached_by_variant(scored: list[Scored], base: list[Scored]) -> list[Scored]:
    """Without the models that a variant does not reach: they would seem to withstand it."""
    in_base = {what_decides(step) for _, step in base}
    changed = [scorer for scorer, step in scored if what_decides(step) not in in_base]
    learners = [scorer for scorer, _ in scored if scorer.role == Role.LEARNER]
    reached = {
        learner.name
        for learner in learners
        if learner in changed
        or any(learner.name in s.control_for and not s.name.startswith(PLAIN) for s in changed)
        or (learner.corpus and any(other.is_control_of(learner) for other in changed))
    }
    # A variant that only takes something away leaves every trained model as it was.
    names = reached or {learner.name for learner in learners if learner.corpus}
    return [
        Scored(scorer, step)
        for scorer, step in scored
        if (scorer.role != Role.LEARNER or scorer.name in names)
        and (not scorer.control_for or names & {*scorer.control_for})
    ]


def changes_in_words(config: Config) -> dict[str, str]:
    base: dict[str, Any] = asdict(config) | {"variants": {}}
    return {
        name: ", ".join(_changes(base, asdict(variant))) or "no change"
        for name, variant in config.variants.items()
    }


def _changes(before: Any, after: Any, key: str = "") -> Iterator[str]:
    from speechsyntax.report.sharing import (
        Pseudonyms,  # pandas, which few plans need
        shared_settings,
    )

    if key.endswith(".speakers"):  # their labels may be people's names
        if before != after:
            yield f"other {key}"
    elif isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _changes(before.get(name), after.get(name), f"{key}.{name}".lstrip("."))
    elif before != after:
        if after is None or isinstance(after, dict):
            yield f"{'with' if after else 'no'} {key}"
        elif plain(after) != shared_settings(after, Pseudonyms(), key):  # it is private
            yield f"another {key}"
        else:
            yield f"{key} {'/'.join(map(str, after)) if isinstance(after, tuple | list) else after}"
