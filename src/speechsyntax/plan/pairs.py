"""The steps of the study that scores minimal pairs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from speechsyntax.config.schema import BABYSLM_SETS, BASE, VALIDATION_SHARE, Config, Features
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.apc import family as apc_family
from speechsyntax.models.apc.settings import Apc
from speechsyntax.models.apc.stages import ScoreSnapshots
from speechsyntax.models.family import Scored, Study
from speechsyntax.models.registry import beyond_the_paper, further_learners, scorers_of, trained_in
from speechsyntax.papers.kando_miyao import stages
from speechsyntax.papers.kando_miyao.setup import Setup
from speechsyntax.plan.ceiling import plan_ceiling
from speechsyntax.plan.corpora import PlannedCorpus, plan_corpus, refuse_one_speech_as_two
from speechsyntax.plan.pair_sets import plan_stimuli
from speechsyntax.plan.setup import plan_setup
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step


class Speech:
    """The steps that read audio. Listing it is slow, so variants share them where they can."""

    def __init__(self) -> None:
        self._stimuli: dict[Features, list[Step[ExtractStimuli]]] = {}
        self._corpora: dict[object, PlannedCorpus] = {}

    def stimuli(self, config: Config) -> list[Step[ExtractStimuli]]:
        if config.features not in self._stimuli:
            self._stimuli[config.features] = plan_stimuli(config)
        return self._stimuli[config.features]

    def corpora(self, config: Config) -> dict[str, PlannedCorpus]:
        apc, found = apc_family.FAMILY.settings_in(config), {}
        share = apc.validation_share if apc else VALIDATION_SHARE
        for name in sorted(config.corpora) if trained_in(config) else ():
            alike = name, repr(replace(config.corpora[name], epochs=1)), config.features, share
            if alike not in self._corpora:
                self._corpora[alike] = plan_corpus(config, name, share, self.stimuli(config))
            found[name] = self._corpora[alike]
        refuse_one_speech_as_two(found)
        return found

    def studies(self, config: Config) -> list[Study]:
        """One for each set of pairs."""
        corpora = self.corpora(config)
        splits = {name: corpus.split for name, corpus in corpora.items()}
        sizes = {name: corpus.sizes for name, corpus in corpora.items() if corpus.sizes}
        # No figure shows test beside dev.
        return [
            Study(
                config,
                splits,
                own,
                wants_profiles=not place or own.spec.pair_set not in BABYSLM_SETS,
                sizes=sizes,
            )
            for place, own in enumerate(self.stimuli(config))
        ]


def plan_scoring(config: Config, speech: Speech) -> Iterator[Step[Result]]:
    apc, studies = apc_family.FAMILY.settings_in(config), speech.studies(config)
    stimuli, corpora = [study.stimuli for study in studies], _all_corpora(config, speech)
    splits = [corpus.split for corpus in corpora.values()]
    accuracy = _plan_accuracy(config, speech)
    setup, scorers, scores = accuracy.spec.setup, accuracy.spec.scorers, accuracy.spec.scores

    if corpora:
        kinds = {name: corpus.used.speech for name, corpus in corpora.items()}
        files = {name: corpus.files for name, corpus in corpora.items()}
        yield Step("corpora", stages.CorporaTable(kinds, files, splits))
    of_sentences = [own for own in stimuli if own.spec.task == "syntactic"]
    checked = [own.spec.pair_set for own in of_sentences]
    clusters = {name: config.benchmark.clusters.get(name, ()) for name in checked}
    yield Step("check", stages.StimulusCheck(clusters, of_sentences))
    yield accuracy
    names = [pair_set.name for pair_set in setup.pair_sets]
    yield Step("items", stages.ItemTable(names, scorers, stimuli, scores))
    n = apc.trajectory.n if apc else None
    if papers := _papers_accuracy(config, speech, accuracy):
        yield Step("figure1", stages.Figure1(config.figures, papers))
        yield Step("controls", stages.ControlsFigure(config.figures, n, papers))
    if config.variants:
        yield Step("variants", stages.VariantsFigure(config.figures, accuracy))
    if any(corpus.sizes and not corpus.used.variant for corpus in corpora.values()):
        epochs = {name: corpus.epochs for name, corpus in config.corpora.items()}
        limits = [getattr(own, "max_steps", None) for _, own in trained_in(config)]
        max_steps = [limit for limit in limits if limit]
        curve = stages.LearningCurve(config.figures, n, epochs, max_steps, accuracy)
        yield Step("learning_curve", curve)
    ceiling = None
    if config.ceiling:
        sets = zip(setup.pair_sets, stimuli, strict=True)
        ceiling = plan_ceiling(config.ceiling, [(own, step) for own, step in sets if own.is_shown])
        yield ceiling
    further = further_learners(config)
    yield Step("learners", stages.LearnersFigure(config.figures, n, further, accuracy, ceiling))
    if apc:
        trajectory = _plan_trajectory(stages.Trajectory, apc, studies, setup, 0)
        yield trajectory
        yield Step("figure2", stages.Figure2(config.figures, trajectory))
        if tuple(names[:2]) == BABYSLM_SETS:
            yield _plan_trajectory(stages.TrajectoryOnTest, apc, studies, setup, 1)


def _plan_accuracy(config: Config, speech: Speech) -> Step[stages.Accuracy]:
    scorers, scores = [], []
    for variant, by_set in _scored_by_variant(config, speech).items():
        for number, scored in enumerate(by_set):
            for scorer, step in scored:
                scorers.append((number, scorer.at(variant=variant) if config.variants else scorer))
                scores.append(step)
    corpora = _all_corpora(config, speech)
    setup, splits = plan_setup(config, corpora, scorers), [own.split for own in corpora.values()]
    return Step("accuracy", stages.Accuracy(setup, scorers, speech.stimuli(config), scores, splits))


def _papers_accuracy(
    config: Config, speech: Speech, of_all: Step[stages.Accuracy]
) -> Step[stages.Accuracy] | None:
    """Without the other families, so that the paper's figures never wait for their trainings."""
    if not (others := beyond_the_paper(config)):
        return of_all
    off: dict[str, Any] = dict.fromkeys(others)
    papers = replace(config, variants={}, **off)
    has_learner = trained_in(papers) or papers.scorers or papers.benchmark.outside_scores
    return _plan_accuracy(papers, speech) if has_learner else None


def _all_corpora(config: Config, speech: Speech) -> dict[str, PlannedCorpus]:
    """The config's, and those that a variant reads in another way."""
    corpora = speech.corpora(config)
    in_base = [corpus.split.key for corpus in corpora.values()]
    for variant, own in config.variants.items():
        for name, corpus in speech.corpora(own).items():
            if corpus.split.key not in in_base:
                corpora[f"{name} ({variant})"] = corpus._replace(
                    used=replace(corpus.used, variant=variant)
                )
    return corpora


def _scored_by_variant(config: Config, speech: Speech) -> dict[str, list[list[Scored]]]:
    """For each variant, a list for each set of pairs."""
    in_base = [list(scorers_of(study)) for study in speech.studies(config)]
    by_variant = {BASE: in_base}
    for variant, own in config.variants.items():
        sets = zip(speech.studies(own), in_base, strict=True)
        by_variant[variant] = [_varied(list(scorers_of(study)), base) for study, base in sets]
    return by_variant


def _varied(scored: list[Scored], base: list[Scored]) -> list[Scored]:
    """Without the models that a variant does not reach: they would seem to withstand it."""
    in_base = {step.key for _, step in base}
    changed = [scorer for scorer, step in scored if step.key not in in_base]
    learners = [scorer for scorer, _ in scored if scorer.role == Role.LEARNER]
    reached = {
        own.name
        for own in learners
        if own in changed or (own.corpus and any(other.is_control_of(own) for other in changed))
    }
    # A variant that only takes something away leaves every trained model as it was.
    names = reached or {own.name for own in learners if own.corpus}
    return [
        own
        for own in scored
        if (own.scorer.role != Role.LEARNER or own.scorer.name in names)
        and (not own.scorer.control_for or names & {*own.scorer.control_for})
    ]


def _plan_trajectory(
    stage: type[stages.Trajectory], apc: Apc, studies: list[Study], setup: Setup, place: int
) -> Step[stages.Trajectory]:
    study, pair_set = studies[place], replace(setup.pair_sets[place], is_shown=True)
    scorers, trainings, snapshots = [], [], []
    for corpus in study.corpora:
        for seed in sorted(apc.seeds):
            scorers.append(
                Scorer(apc_family.FAMILY.name, Role.LEARNER, corpus, seed).at(n=apc.trajectory.n)
            )
            trainings.append(apc_family.training(apc, study, corpus, apc.trajectory.n, seed))
            scoring = ScoreSnapshots(study.config.scoring, trainings[-1], study.stimuli)
            snapshots.append(
                Step(
                    f"{study.corpora[corpus].label}-seed{seed}" + f"-{pair_set.name}" * place,
                    scoring,
                )
            )
    corpora = {name: setup.corpora[name] for name in study.corpora}
    setup = replace(setup, corpora=corpora, pair_sets=[pair_set], variants={})
    splits = list(study.corpora.values())
    return Step("trajectory", stage(setup, scorers, study.stimuli, trainings, snapshots, splits))
