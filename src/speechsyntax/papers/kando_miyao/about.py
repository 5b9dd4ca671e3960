"""What data made the accuracies, and how their run departs from the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role
from speechsyntax.io.files import read_json
from speechsyntax.papers.kando_miyao import published
from speechsyntax.papers.kando_miyao.setup import CorpusUsed, PairSet, Setup
from speechsyntax.papers.scope import scope
from speechsyntax.settings.schema import BABYSLM_SETS, BASE
from speechsyntax.stimuli.gold import OVERALL

HOURS_TOLERANCE = 0.2


@dataclass(frozen=True)
class Shown:
    """A set of pairs that the figures show and the verdicts judge."""

    pair_set: str
    phenomena: list[str]
    caption: str
    apc_scope: str
    stimuli: str  # in words


@dataclass(frozen=True)
class About:
    corpora: dict[str, CorpusUsed]  # `speech` now says how much
    shown: list[Shown]
    has_apc: bool
    variants: dict[str, str]
    phenomena: dict[str, list[str]]  # of each set of sentence pairs
    papers_sets: list[str]  # those of dev and test that test what the paper tested
    stimuli: list[str]  # every set, in words
    learners: list[str]
    rivals: list[str]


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
            caption = f"{trained}Scored on {stimuli}.{_undertrained(outcomes.of_variant(BASE))}"
            own = [*departures, *[stimuli] * (not is_babyslm), *setup.departures]
            phenomena = list(outcomes.design.rows)
            shown.append(Shown(pair_set.name, phenomena, caption, scope(own), stimuli))
    syntactic = [
        (pair_set, outcomes.design.phenomena)
        for pair_set, outcomes in zip(setup.pair_sets, sets, strict=True)
        if outcomes.design.gold.task == "syntactic"
    ]
    by_set = {pair_set.name: names for pair_set, names in syntactic}
    papers = [pair_set.name for pair_set, names in syntactic if _is_the_papers(pair_set, names)]
    every_set = [_stimuli(*own)[0] for own in zip(setup.pair_sets, sets, strict=True)]
    learners, rivals = (
        list(dict.fromkeys(s.name for own in sets for s in own.of_variant(BASE).pooled(role)))
        for role in (Role.LEARNER, Role.RIVAL)
    )
    return About(
        corpora, shown, bool(setup.apc), variants, by_set, papers, every_set, learners, rivals
    )


def _is_the_papers(pair_set: PairSet, phenomena: list[str]) -> bool:
    """A copy of BabySLM may lack some phenomena. A user's own table must have exactly its six."""
    ours, theirs = set(phenomena), {*published.ORDER, *published.AGREEMENT}
    return pair_set.name in BABYSLM_SETS and (ours == theirs if pair_set.is_own else ours <= theirs)


def _undertrained(outcomes: Outcomes) -> str:
    names = dict.fromkeys(scorer.pooled.in_words for scorer in outcomes.undertrained)
    return f" Undertrained, with a higher loss than copying: {'; '.join(names)}." * bool(names)


def _stimuli(pair_set: PairSet, outcomes: Outcomes) -> tuple[str, bool]:
    """In words, and whether they are BabySLM's own."""
    gold = outcomes.design.gold
    if gold.task == "lexical":
        return f"the lexical task's {pair_set.name} set, in {gold.voices_in_words}", False
    pairs = outcomes.design.pairs[OVERALL]
    in_babyslm = published.SYNTACTIC_PAIRS.get(pair_set.name)
    is_babyslm = gold.synthesiser == "WaveNet" and pairs == in_babyslm
    origin = "BabySLM" if is_babyslm else pair_set.origin
    return f"{pairs:,} {pair_set.name} pairs from {origin}, in {gold.voices_in_words}", is_babyslm
