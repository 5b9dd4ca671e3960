"""The steps of the twin languages. They are planned for every config, and run only if asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import VALIDATION_SHARE, Config, Controls, Corpus, Twins
from speechsyntax.corpora.reading import Reading
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import Family, Scored, Study
from speechsyntax.models.registry import FAMILIES, descriptions
from speechsyntax.plan.corpora import Shard, plan_features, plan_split
from speechsyntax.plan.pair_sets import plan_extraction, plan_voices
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.manifests import Manifest
from speechsyntax.store.steps import Step
from speechsyntax.twins.about import NULL, OTHER_SEEDS, TEXT, TWIN, Contrast, TwinStudy
from speechsyntax.twins.lexicon import english
from speechsyntax.twins.own_words import own_words

LABEL = "twins"
LANGUAGE, OPPOSITE = "twins-language", "twins-opposite"  # the two corpora
FOLDER = Corpus("folder")


def plan_twins(config: Config, twins: Twins) -> Iterator[Manifest]:
    takes, left_out = _plan_takes(config, twins)
    lexicon, needs = takes.settings["lexicon"], {"takes": takes}
    speech = {
        name: Step("twin_corpus", name, needs=needs, lexicon=lexicon, is_twin=name == OPPOSITE)
        for name in (LANGUAGE, OPPOSITE)
    }
    study = _study(config, twins, speech, Step("twin_pairs", LABEL, needs=needs, lexicon=lexicon))

    by_text = [
        study.scored(
            Scorer(TEXT, Role.CEILING, name),
            "score_text",
            needs={"corpus": corpus, "stimuli": study.stimuli},
        )
        for name, corpus in speech.items()
    ]
    on_both = [*_models(study, twins), *by_text]
    contrasts = [
        Contrast(scorer.name, scorer, replace(scorer, corpus=OPPOSITE), TWIN)
        for scorer in dict.fromkeys(one.scorer.pooled for one in on_both)
        if scorer.corpus == LANGUAGE
    ]
    learners = [contrast.first for contrast in contrasts if contrast.first.role == Role.LEARNER]
    nulls = [Contrast(one.name + NULL, one, _as_null(one), OTHER_SEEDS) for one in learners]
    scored = [*on_both, *_other_seeds(study, twins)]

    described = descriptions(_for_twins(config, twins))
    facts = TwinStudy(
        data="recorded words, spliced" if twins.path else "synthetic speech (Piper words, spliced)",
        training=f"{twins.steps:,} steps, {twins.layers} × {twins.hidden} LSTM",
        learners={f.name: described[f.name] for f in _learners(twins) if f.name in described},
        lexicon=lexicon,
        left_out=left_out,
        contrasts=[*contrasts, *nulls],
        scores=[(scorer, step.folder) for scorer, step in scored],
        takes=takes.folder,
        stimuli=study.stimuli.folder,
    )
    scores = [step for _, step in scored]
    yield Manifest("twins", facts, words=takes, stimuli=study.stimuli, scores=scores)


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


def _study(config: Config, twins: Twins, speech: Mapping[str, Step], pairs: Step) -> Study:
    """The two corpora and their pairs, as a family is given any others."""
    splits = {}
    for name, source in speech.items():
        features = plan_features(
            name, Reading.of(FOLDER), Shard(0, (0, 1), source), config.features
        )
        splits[name] = plan_split(name, [features], [], VALIDATION_SHARE)
    # An epoch has at least one step, so twins.steps always ends the training.
    corpora = dict.fromkeys(speech, replace(FOLDER, epochs=twins.steps))
    own_config = replace(config, corpora=corpora, controls=Controls(scorers=("untrained",)))
    stimuli = plan_extraction(LABEL, "syntactic", LABEL, config, pairs)
    return Study(own_config, splits, stimuli, wants_profiles=False)


def _for_twins(config: Config, twins: Twins) -> Config:
    """With each family's section as the twins train it, whether or not the config has one."""
    sections: dict[str, Any] = {
        family.name: family.for_twins(family.settings_in(config) or family.settings(), twins)
        for family in FAMILIES
        if family.for_twins
    }
    return replace(config, **sections)


def _learners(twins: Twins) -> list[Family[Any]]:
    return [f for f in FAMILIES if f.for_twins and f.name in (twins.learners or [f.name])]


def _models(study: Study, twins: Twins) -> Iterator[Scored]:
    study = replace(study, config=_for_twins(study.config, twins))
    for family in _learners(twins):
        yield from family.scorers(family.settings_in(study.config), study)


def _other_seeds(study: Study, twins: Twins) -> Iterator[Scored]:
    """The learners on the language once more, with the seeds that follow twins.seeds."""
    first = max(twins.seeds) + 1
    reseeded = replace(twins, seeds=tuple(range(first, first + len(twins.seeds))))
    for scorer, step in _models(study, reseeded):
        if scorer.role == Role.LEARNER and scorer.corpus == LANGUAGE:
            yield Scored(_as_null(scorer), step)


def _as_null(learner: Scorer) -> Scorer:
    return replace(learner, name=learner.name + NULL)
