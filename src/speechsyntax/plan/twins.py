"""The steps of the twin languages. They are planned for every config, and run only if asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import VALIDATION_SHARE, Config, Controls, Corpus, Twins
from speechsyntax.corpora.stages import ListSegments, Reading
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.features.stages import ExtractFeatures, SplitCorpus
from speechsyntax.models.family import Family, Scored, Study
from speechsyntax.models.registry import FAMILIES, descriptions
from speechsyntax.plan.voices import plan_voices
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step
from speechsyntax.twins.about import NULL, OTHER_SEEDS, TEXT, TWIN, Contrast
from speechsyntax.twins.lexicon import english
from speechsyntax.twins.own_words import own_words
from speechsyntax.twins.stages import (
    CutTakes,
    ScoreText,
    SpliceCorpus,
    SplicePairs,
    TwinsFigure,
    TwinsTable,
    VoiceWords,
)

LABEL = "twins"
LANGUAGE, OPPOSITE = "twins-language", "twins-opposite"  # the two corpora
FOLDER = Corpus("folder")


def plan_twins(config: Config, twins: Twins) -> Iterator[Step[Result]]:
    takes, left_out = _plan_takes(config, twins)
    lexicon = takes.spec.lexicon
    speech = {
        name: Step(name, SpliceCorpus(lexicon, name == OPPOSITE, takes))
        for name in (LANGUAGE, OPPOSITE)
    }
    study = _study(config, twins, speech, Step(LABEL, SplicePairs(lexicon, takes)))

    by_text = [
        study.scored(Scorer(TEXT, Role.CEILING, name), ScoreText(corpus, study.stimuli))
        for name, corpus in speech.items()
    ]
    on_both = [*_models(study, twins), *by_text]
    contrasts = [
        Contrast(scorer.name, scorer, replace(scorer, corpus=OPPOSITE), TWIN)
        for scorer in dict.fromkeys(own.scorer.pooled for own in on_both)
        if scorer.corpus == LANGUAGE
    ]
    nulls = [
        Contrast(_as_null(own.first).name, own.first, _as_null(own.first), OTHER_SEEDS)
        for own in contrasts
        if own.first.role == Role.LEARNER
    ]
    scored = [*on_both, *_other_seeds(study, twins)]

    described = descriptions(_for_twins(config, twins))
    table = TwinsTable(
        data="recorded words, spliced" if twins.path else "synthetic speech (Piper words, spliced)",
        training=f"{twins.steps:,} steps, {twins.layers} × {twins.hidden} LSTM",
        learners={f.name: described[f.name] for f in _learners(twins) if f.name in described},
        lexicon=lexicon,
        left_out=left_out,
        contrasts=[*contrasts, *nulls],
        scorers=[own.scorer for own in scored],
        takes=takes,
        stimuli=study.stimuli,
        scores=[own.step for own in scored],
    )
    table_step = Step(LABEL, table)
    yield table_step
    yield Step(LABEL, TwinsFigure(config.figures, table_step))


def _plan_takes(config: Config, twins: Twins) -> tuple[Step[CutTakes], LeftOut]:
    lexicon = english(twins.class_size)
    if twins.path is None:
        voicing = VoiceWords(lexicon.words, twins.takes, plan_voices(config))
        return Step(LABEL, CutTakes(lexicon, Step(LABEL, voicing))), []
    try:
        own = own_words(twins.path, twins)
        files = InputFiles({name: [f"{twins.path}/{name}"] for name in own.files})
    except UserError as error:
        return Step(LABEL, CutTakes(lexicon, None, refusal=str(error))), []
    return Step(LABEL, CutTakes(own.lexicon, None), files), own.left_out


def _study(
    config: Config, twins: Twins, speech: Mapping[str, Step[SpliceCorpus]], pairs: Step[SplicePairs]
) -> Study:
    """The two corpora and their pairs, as a family is given any others."""
    splits, reading, whole = {}, Reading.of(FOLDER), (0, 1)
    for name, source in speech.items():
        segments = Step(name, ListSegments(reading, whole, source))
        features = Step(name, ExtractFeatures(reading, whole, source, config.features, segments))
        splits[name] = Step(name, SplitCorpus(name, [], VALIDATION_SHARE, [features]))
    # An epoch has at least one step, so twins.steps always ends the training.
    corpora = dict.fromkeys(speech, replace(FOLDER, epochs=twins.steps))
    own_config = replace(config, corpora=corpora, controls=Controls(scorers=("untrained",)))
    stimuli = Step(LABEL, ExtractStimuli("syntactic", LABEL, pairs, config.features))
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
