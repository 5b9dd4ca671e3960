"""The steps of the probes. They are planned for every config, and run only if asked for."""

from collections.abc import Iterator
from dataclasses import replace

from speechsyntax.config.schema import BABYSLM_SETS, Config, Probes, Scoring
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import Study
from speechsyntax.models.networks import untrained_name
from speechsyntax.models.registry import descriptions, trained_in
from speechsyntax.plan.config import scores_pairs
from speechsyntax.plan.pair_sets import origin_of
from speechsyntax.plan.pairs import Speech
from speechsyntax.probes.about import LOG_MEL, ProbedSet
from speechsyntax.probes.stages import EncoderStates, MeanStates, ProbesFigure, ProbesTable
from speechsyntax.sources.whole_model import encoder_in_words, plan_whole_model
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step

LABEL = "probes"
ENCODER_SEED = 0
Probed = tuple[Scorer, Step[MeanStates | EncoderStates]]


def plan_probes(config: Config, probes: Probes, speech: Speech) -> Iterator[Step[Result]]:
    if not scores_pairs(config):
        return
    studies = _probed_studies(speech.studies(config))
    probed = [
        (place, *own) for place, study in enumerate(studies) for own in _states(study, probes)
    ]
    names = {scorer.name for _, scorer, _ in probed if scorer.role == Role.LEARNER}
    if not names:
        return
    corpora, sets = speech.corpora(config), [study.stimuli.spec.pair_set for study in studies]
    ours = [f"{name}: {own.size}." for name, own in descriptions(config).items() if name in names]
    theirs = [
        f"{name}: pretrained {encoder_in_words(own)}." for name, own in probes.encoders.items()
    ]
    table = ProbesTable(
        [ProbedSet(s, origin_of(config, s), config.benchmark.clusters.get(s, ())) for s in sets],
        {name: corpus.used.caption for name, corpus in corpora.items()},
        [*theirs, *ours],
        [(place, scorer) for place, scorer, _ in probed],
        [study.stimuli for study in studies],
        [step for _, _, step in probed],
        [corpus.split for corpus in corpora.values()],
    )
    table_step = Step(LABEL, table)
    yield table_step
    yield Step(LABEL, ProbesFigure(config.figures, table_step))


def _probed_studies(studies: list[Study]) -> list[Study]:
    """The sets of sentences that the figures show: BabySLM's test set only if dev is absent."""
    return [
        study
        for place, study in enumerate(studies)
        if study.stimuli.spec.task == "syntactic"
        and (not place or study.stimuli.spec.pair_set not in BABYSLM_SETS)
    ]


def _states(study: Study, probes: Probes) -> Iterator[Probed]:
    config, stimuli = study.config, study.stimuli
    scoring = Scoring(trim_silence_db=config.scoring.trim_silence_db)
    log_mel = Scorer(LOG_MEL, Role.BASELINE)
    yield log_mel, Step(study.label_of(log_mel), MeanStates(None, scoring, None, stimuli))

    for family, settings in trained_in(config):
        for learner, training, heard in family.networks(settings, study):
            # Stimuli in a family's own form, such as units, were made trimmed.
            stage = MeanStates(None, scoring if heard is stimuli else Scoring(), training, heard)
            for scorer, seed in _and_untrained(learner, learner.seed or 0):
                yield scorer, Step(study.label_of(scorer), replace(stage, untrained_seed=seed))

    pairs = stimuli.spec
    for name, model in probes.encoders.items():
        fetched = plan_whole_model("encoder", model)
        for scorer, seed in _and_untrained(Scorer(name, Role.LEARNER), ENCODER_SEED):
            audio = pairs.task, pairs.pair_set, pairs.source
            encoding = EncoderStates(*audio, seed, scoring, config.features, fetched, stimuli)
            yield scorer, Step(study.label_of(scorer), encoding, stimuli.inputs)


def _and_untrained(learner: Scorer, seed: int) -> list[tuple[Scorer, int | None]]:
    untrained = replace(learner, name=untrained_name(learner.name), role=Role.BASELINE)
    return [(learner, None), (untrained, seed)]
