"""The steps of the twin languages. They are planned for every config, and run only if asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import VALIDATION_SHARE, Config, Controls, Corpus, Twins
from speechsyntax.corpora.reading import Reading
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import Scored, Study
from speechsyntax.models.like_apc import apc_in
from speechsyntax.models.registry import FAMILIES, descriptions
from speechsyntax.plan.corpora import Shard, plan_features, plan_split
from speechsyntax.plan.pair_sets import plan_extraction, plan_voices
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.manifests import Manifest
from speechsyntax.store.steps import Step
from speechsyntax.twins.about import (
    MARKED,
    NULL,
    OTHER_SEEDS,
    TEXT,
    TWIN,
    Contrast,
    LanguagePair,
    TwinStudy,
)
from speechsyntax.twins.lexicon import english
from speechsyntax.twins.own_words import own_words

LABEL = "twins"
FOLDER = Corpus("folder")


def plan_twins(config: Config, twins: Twins) -> Iterator[Manifest]:
    takes, left_out = _plan_takes(config, twins)
    planned = [_unmarked(config, twins, takes)]
    if twins.marked and (learners := [f for f in _learners(twins) if f in twins.marked.learners]):
        sized = replace(twins, learners=tuple(learners), steps=twins.marked.steps)
        planned.append(_marked(config, sized, sorted(twins.marked.n), takes))
    scored = [one for pair in planned for one in pair.scored]
    facts = TwinStudy(
        data="recorded words, spliced" if twins.path else "synthetic speech (Piper words, spliced)",
        lexicon=takes.settings["lexicon"],
        left_out=left_out,
        takes=takes.folder,
        languages=[pair.facts for pair in planned],
        scores=[(scorer, step.folder) for scorer, step in scored],
    )
    stimuli, scores = [pair.stimuli for pair in planned], [step for _, step in scored]
    yield Manifest("twins", facts, words=takes, stimuli=stimuli, scores=scores)


class _Planned(NamedTuple):
    facts: LanguagePair
    stimuli: Step
    scored: list[Scored]


def _unmarked(config: Config, twins: Twins, takes: Step) -> _Planned:
    config = replace(config, controls=Controls(scorers=("untrained",)))
    study, speech = _study(config, twins, LABEL, takes)
    by_text = [
        study.scored(
            Scorer(TEXT, Role.CEILING, name),
            "score_text",
            needs={"corpus": corpus, "stimuli": study.stimuli},
        )
        for name, corpus in speech.items()
    ]
    on_both = [*_models(study, twins), *by_text]
    return _contrasted(study, twins, on_both, list(_other_seeds(study, twins)))


def _marked(config: Config, twins: Twins, ahead: Sequence[int], takes: Step) -> _Planned:
    """APC is trained at each n. A null costs three more trainings, so it has one, at the last."""
    config = replace(config, controls=Controls(scorers=()))
    study, _ = _study(config, twins, MARKED, takes)
    on_both, nulls = list[Scored](), list[Scored]()
    for learner in twins.learners:
        each_n = ahead if learner == "apc" else [twins.n]
        settings = [replace(twins, learners=(learner,), n=n) for n in each_n]
        on_both += [scored for one in settings for scored in _models(study, one)]
        nulls += _other_seeds(study, settings[-1])
    return _contrasted(study, twins, on_both, nulls, ahead)


def _contrasted(
    study: Study,
    twins: Twins,
    on_both: list[Scored],
    nulls: list[Scored],
    ahead: Sequence[int] = (),
) -> _Planned:
    language, opposite = study.corpora
    contrasts = [
        Contrast(scorer.name, scorer, replace(scorer, corpus=opposite), TWIN)
        for scorer in dict.fromkeys(one.scorer.pooled for one in on_both)
        if scorer.corpus == language
    ]
    contrasts += [
        Contrast(null.name, replace(null, name=null.name.removesuffix(NULL)), null, OTHER_SEEDS)
        for null in dict.fromkeys(one.scorer.pooled for one in nulls)
    ]
    config = _for_twins(study.config, twins)
    if ahead:
        sections: dict[str, Any] = {"apc": replace(apc_in(config), n=tuple(ahead))}
        config = replace(config, **sections)
    described = descriptions(config)
    facts = LanguagePair(
        is_marked=study.stimuli.label == MARKED,
        training=f"a {twins.layers} × {twins.hidden} LSTM and {twins.steps:,} steps",
        learners={name: described[name] for name in _learners(twins) if name in described},
        contrasts=contrasts,
        stimuli=study.stimuli.folder,
    )
    return _Planned(facts, study.stimuli, [*on_both, *nulls])


def _plan_takes(config: Config, twins: Twins) -> tuple[Step, LeftOut]:
    lexicon, no_source = english(twins.class_size), {"source": None}
    if twins.path is None:
        voices = {"voices": plan_voices(config)}
        voiced = Step("twin_voicing", LABEL, needs=voices, words=lexicon.words, takes=twins.takes)
        return Step(
            "twin_words", LABEL, needs={"source": voiced}, lexicon=lexicon, refusal=None
        ), []
    try:
        found = own_words(twins.path, twins)
        files = InputFiles({name: [f"{twins.path}/{name}"] for name in found.files})
    except UserError as error:  # it must stop only a run that asks for the twins
        return Step("twin_words", LABEL, needs=no_source, lexicon=lexicon, refusal=str(error)), []
    step = Step(
        "twin_words", LABEL, needs=no_source, files=files, lexicon=found.lexicon, refusal=None
    )
    return step, found.left_out


def _study(config: Config, twins: Twins, label: str, takes: Step) -> tuple[Study, dict[str, Step]]:
    """The two corpora and their pairs, as a family is given any others; and each one's speech."""
    words: dict[str, Any] = {"needs": {"takes": takes}, "lexicon": takes.settings["lexicon"]}
    if label == MARKED:  # the others' keys hold no such setting
        words["is_marked"] = True
    speech, splits = {}, {}
    for name, is_twin in ((f"{label}-language", False), (f"{label}-opposite", True)):
        speech[name] = Step("twin_corpus", name, is_twin=is_twin, **words)
        shard = Shard(0, (0, 1), speech[name])
        features = plan_features(name, Reading.of(FOLDER), shard, config.features)
        splits[name] = plan_split(name, [features], [], VALIDATION_SHARE)
    pairs = Step("twin_pairs", label, **words)
    stimuli = plan_extraction(label, "syntactic", label, config, pairs)
    # An epoch has at least one step, so twins.steps always ends the training.
    corpora = dict.fromkeys(speech, replace(FOLDER, epochs=twins.steps))
    return Study(replace(config, corpora=corpora), splits, stimuli, wants_profiles=False), speech


def _for_twins(config: Config, twins: Twins) -> Config:
    """With each family's section as the twins train it, whether or not the config has one."""
    sections: dict[str, Any] = {
        family.name: family.for_twins(family.settings_in(config) or family.settings(), twins)
        for family in FAMILIES
        if family.for_twins
    }
    return replace(config, **sections)


def _learners(twins: Twins) -> list[str]:
    return [f.name for f in FAMILIES if f.for_twins and f.name in (twins.learners or [f.name])]


def _models(study: Study, twins: Twins) -> Iterator[Scored]:
    study = replace(study, config=_for_twins(study.config, twins))
    for family in FAMILIES:
        if family.name in _learners(twins):
            yield from family.scorers(family.settings_in(study.config), study)


def _other_seeds(study: Study, twins: Twins) -> Iterator[Scored]:
    """The learners on the language once more, with the seeds that follow twins.seeds."""
    first, (language, _) = max(twins.seeds) + 1, study.corpora
    reseeded = replace(twins, seeds=tuple(range(first, first + len(twins.seeds))))
    for scorer, step in _models(study, reseeded):
        if scorer.role == Role.LEARNER and scorer.corpus == language:
            yield Scored(replace(scorer, name=scorer.name + NULL), step)
