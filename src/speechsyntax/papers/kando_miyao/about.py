"""What data made the accuracies, and how their run departs from the paper's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from speechsyntax.config.schema import BABYSLM_SETS, BASE
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.scorers import Role
from speechsyntax.features.shards import amount_of, hours_heard
from speechsyntax.io.files import read_json
from speechsyntax.papers.kando_miyao import published
from speechsyntax.papers.kando_miyao.setup import CorpusUsed, PairSet, PairStudy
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
    stimuli: str  # in words


@dataclass(frozen=True)
class About:
    corpora: dict[str, CorpusUsed]  # `caption` now says how much
    shown: list[Shown]
    apc: str  # its size in words; empty if it is off
    variants: dict[str, str]
    phenomena: dict[str, list[str]]  # of each set of sentence pairs
    papers_sets: list[str]  # those of dev and test that test what the paper tested
    stimuli: list[str]  # every set, in words
    learners: list[str]
    rivals: list[str]

    @property
    def has_apc(self) -> bool:
        return bool(self.apc)


class _Set(NamedTuple):
    pair_set: PairSet
    outcomes: Outcomes
    stimuli: str  # in words
    is_babyslm: bool


def described(study: PairStudy, sets: Sequence[Outcomes]) -> About:
    """The plan's account of the data, completed with what the data turned out to hold."""
    corpora, departures, variants = {}, [], dict(study.variants)
    for (name, corpus), folder in zip(study.corpora.items(), study.splits, strict=True):
        summary = read_json(folder / "split.json")
        hours = summary.get("subset_hours", summary["hours"])
        caption = f"{amount_of(hours)} of {corpus.caption}"
        if corpus.variant:
            variants[corpus.variant] += f"; {name} is {caption}"
            continue
        corpora[name] = replace(corpus, caption=caption, hours_heard=hours_heard(folder))
        _, paper_hours = published.CORPUS_SIZES.get(corpus.speech, (0, 0))
        is_other_corpus = corpus.kind != published.FORMATS.get(corpus.speech)
        if is_other_corpus or abs(hours - paper_hours) > HOURS_TOLERANCE * paper_hours:
            departures.append(f"{name} is {caption}")
    heard = "; ".join(f"{name}: {corpus.caption}" for name, corpus in corpora.items())
    trained = f"{study.apc or 'Models'} trained on {heard}. " if heard else ""

    scored = [
        _Set(pair_set, outcomes, *_stimuli(pair_set, outcomes))
        for pair_set, outcomes in zip(study.pair_sets, sets, strict=True)
    ]
    syntactic = [pairs for pairs in scored if pairs.outcomes.design.gold.task == "syntactic"]

    def shown(pairs: _Set) -> Shown:
        name, outcomes = pairs.pair_set.name, pairs.outcomes
        undertrained = _undertrained(outcomes.of_variant(BASE).with_most_hours())
        caption = f"{trained}Scored on {pairs.stimuli}.{undertrained}"
        judged_on = BABYSLM_SETS if name in BABYSLM_SETS else [name]
        others = [s.stimuli for s in syntactic if s.pair_set.name in judged_on and not s.is_babyslm]
        apc_scope = scope([*departures, *others, *study.departures])
        return Shown(name, list(outcomes.design.rows), caption, apc_scope, pairs.stimuli)

    def names(role: Role) -> list[str]:
        scorers = [scorer for outcomes in sets for scorer in outcomes.of_variant(BASE).pooled(role)]
        return list(dict.fromkeys(scorer.name for scorer in scorers))

    return About(
        corpora,
        [shown(pairs) for pairs in scored if pairs.pair_set.is_shown],
        apc=study.apc,
        variants=variants,
        phenomena={pairs.pair_set.name: pairs.outcomes.design.phenomena for pairs in syntactic},
        papers_sets=[pairs.pair_set.name for pairs in syntactic if _is_the_papers(pairs)],
        stimuli=[pairs.stimuli for pairs in scored],
        learners=names(Role.LEARNER),
        rivals=names(Role.RIVAL),
    )


def _is_the_papers(pairs: _Set) -> bool:
    """Whether it tests the paper's phenomena: some for a copy of BabySLM, or else all six."""
    pair_set = pairs.pair_set
    ours, theirs = set(pairs.outcomes.design.phenomena), {*published.ORDER, *published.AGREEMENT}
    return pair_set.name in BABYSLM_SETS and (ours == theirs if pair_set.is_own else ours <= theirs)


def _undertrained(outcomes: Outcomes) -> str:
    names = dict.fromkeys(scorer.pooled.in_words for scorer in outcomes.undertrained)
    if not names:
        return ""
    return f" Undertrained, as a seed ended up worse than a trivial guess: {'; '.join(names)}."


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
