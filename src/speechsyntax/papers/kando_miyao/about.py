"""What data made the accuracies, and how their run departs from the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.io.files import read_json
from speechsyntax.papers.kando_miyao import published
from speechsyntax.papers.kando_miyao.setup import CorpusUsed, PairSet, Setup
from speechsyntax.papers.scope import scope
from speechsyntax.stimuli.gold import OVERALL

HOURS_TOLERANCE = 0.2


@dataclass(frozen=True)
class Shown:
    """A set of pairs that the figures show and the verdicts judge."""

    pair_set: str
    phenomena: list[str]
    caption: str
    apc_scope: str
    other_scope: str  # for the verdicts on any other model


@dataclass(frozen=True)
class About:
    corpora: dict[str, CorpusUsed]  # `speech` now says how much
    shown: list[Shown]
    has_apc: bool
    variants: dict[str, str]


def described(setup: Setup, splits: Sequence[Path], sets: Sequence[Outcomes]) -> About:
    """The plan's account of the data, completed with what the data turned out to hold."""
    corpora, departures, variants = {}, [], dict(setup.variants)
    for (name, corpus), folder in zip(setup.corpora.items(), splits, strict=True):
        hours = read_json(folder / "split.json")["hours"]
        amount = f"{hours * 60:.1f} min" if hours < 1 else f"{hours:,.1f} h"
        if corpus.variant:
            variants[corpus.variant] += f"; {name} is {amount} of {corpus.speech}"
            continue
        corpora[name] = replace(corpus, speech=f"{amount} of {corpus.speech}")
        _, paper_hours = published.CORPUS_SIZES.get(corpus.kind, (0, 0))
        if abs(hours - paper_hours) > HOURS_TOLERANCE * paper_hours:
            departures.append(f"{name} is {corpora[name].speech}")
    heard = "; ".join(f"{name}: {corpus.speech}" for name, corpus in corpora.items())
    trained = f"{setup.apc or 'Models'} trained on {heard}. " if heard else ""

    shown = []
    for pair_set, outcomes in zip(setup.pair_sets, sets, strict=True):
        if pair_set.is_shown:
            stimuli, is_babyslm = _stimuli(pair_set, outcomes)
            caption = f"{trained}Scored on {stimuli}."
            own = [*departures, *[stimuli] * (not is_babyslm), *setup.departures]
            phenomena = list(outcomes.design.rows)
            other = scope(["another model", stimuli]) if setup.apc else caption
            shown.append(Shown(pair_set.name, phenomena, caption, scope(own), other))
    return About(corpora, shown, bool(setup.apc), variants)


def _stimuli(pair_set: PairSet, outcomes: Outcomes) -> tuple[str, bool]:
    """In words, and whether they are BabySLM's own."""
    gold, pairs = outcomes.design.gold, outcomes.design.pairs[OVERALL]
    in_babyslm = published.SYNTACTIC_PAIRS.get(pair_set.name)
    is_babyslm = gold.synthesiser == "WaveNet" and pairs == in_babyslm
    origin = "BabySLM" if is_babyslm else pair_set.origin
    return f"{pairs:,} {pair_set.name} pairs from {origin}, in {gold.voices_in_words}", is_babyslm
