"""Putting a config into words, for the captions and the scope of the verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from speechsyntax.config.schema import BABYSLM_SETS, BASE, Config
from speechsyntax.evaluation.scorers import VARIANT, Role, Scorer
from speechsyntax.models.apc import family as apc_family
from speechsyntax.papers.kando_miyao.setup import PairSet, Setup, apc_departures
from speechsyntax.plan.corpora import PlannedCorpus
from speechsyntax.plan.pair_sets import origin_of, sets_in
from speechsyntax.store.records import plain


def plan_setup(
    config: Config, corpora: Mapping[str, PlannedCorpus], scorers: Sequence[tuple[int, Scorer]]
) -> Setup:
    apc = apc_family.FAMILY.settings_in(config)
    rest: dict[str, Any] = asdict(config) | {"variants": {}}
    return Setup(
        {name: own.used for name, own in corpora.items()},
        list(_pair_sets(config, scorers)),
        f"{apc.layers}×{apc.hidden} LSTM" if apc else "",
        apc_departures(config, apc) if apc else [],
        {
            name: ", ".join(_changes(rest, asdict(variant))) or "no change"
            for name, variant in config.variants.items()
        },
    )


def _pair_sets(config: Config, scorers: Sequence[tuple[int, Scorer]]) -> Iterator[PairSet]:
    """Of dev and test, only the first that a learner scored is shown."""
    benchmark = config.benchmark
    learners = [(place, own) for place, own in scorers if own.role == Role.LEARNER]
    scored = {place for place, own in learners if own.axis(VARIANT) in (None, BASE)}
    for place, (task, name) in enumerate(sets_in(config)):
        is_shown = place == min(scored) or (place in scored and name not in BABYSLM_SETS)
        clusters = benchmark.clusters.get(name, ()) if task == "syntactic" else ()
        yield PairSet(name, origin_of(config, name), is_shown, name in benchmark.pairs, clusters)


def _changes(before: Any, after: Any, key: str = "") -> Iterator[str]:
    from speechsyntax.report.pseudonyms import Pseudonyms  # pandas, which few plans need
    from speechsyntax.report.sharing import shared_settings

    if key.endswith(".speakers"):  # their labels may be people's names
        yield from [f"other {key}"] * (before != after)
    elif isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _changes(before.get(name), after.get(name), f"{key}.{name}".lstrip("."))
    elif before != after:
        if after is None or isinstance(after, dict):
            yield f"{'with' if after else 'no'} {key}"
        elif plain(after) != shared_settings(after, Pseudonyms(), key):  # it is private
            yield f"another {key}"
        else:
            yield f"{key} {'/'.join(map(str, after)) if isinstance(after, tuple) else after}"
