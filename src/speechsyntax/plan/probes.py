"""The steps of the probes. They are planned for every config, and run only if asked for."""

from collections.abc import Iterator
from dataclasses import replace

from speechsyntax.config.schema import BABYSLM_SETS, Config, Probes, Scoring
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.family import Study, untrained_name
from speechsyntax.models.registry import descriptions, trained_in
from speechsyntax.plan.pair_sets import origin_of
from speechsyntax.plan.pairs import Speech
from speechsyntax.probes.about import LOG_MEL, ProbedSet, ProbeStudy
from speechsyntax.sources.whole_model import encoder_in_words, plan_whole_model
from speechsyntax.store.manifests import Manifest
from speechsyntax.store.steps import Step

ENCODER_SEED = 0
Probed = tuple[Scorer, Step]


def plan_probes(config: Config, probes: Probes, speech: Speech) -> Iterator[Manifest]:
    studies = _probed_studies(speech.studies(config))
    probed = [
        (place, *one) for place, study in enumerate(studies) for one in _states(study, probes)
    ]
    names = {scorer.name for _, scorer, _ in probed if scorer.role == Role.LEARNER}
    if not names:
        return
    corpora, sets = speech.corpora(config), [study.stimuli.settings["split"] for study in studies]
    ours = [
        f"{name}: {words.size}." for name, words in descriptions(config).items() if name in names
    ]
    theirs = [
        f"{name}: pretrained {encoder_in_words(model)}." for name, model in probes.encoders.items()
    ]
    stimuli, splits = [study.stimuli for study in studies], [c.split for c in corpora.values()]
    facts = ProbeStudy(
        [ProbedSet(s, origin_of(config, s), config.benchmark.clusters.get(s, ())) for s in sets],
        stimuli=[step.folder for step in stimuli],
        states=[(place, scorer, step.folder) for place, scorer, step in probed],
        corpora={name: corpus.used.caption for name, corpus in corpora.items()},
        splits=[step.folder for step in splits],
        models=[*theirs, *ours],
    )
    states = [step for _, _, step in probed]
    yield Manifest("probes", facts, stimuli=stimuli, states=states, splits=splits)


def _probed_studies(studies: list[Study]) -> list[Study]:
    """The sets of sentences that the figures show: BabySLM's test set only if dev is absent."""
    return [
        study
        for place, study in enumerate(studies)
        if study.stimuli.settings["task"] == "syntactic"
        and (not place or study.stimuli.settings["split"] not in BABYSLM_SETS)
    ]


def _states(study: Study, probes: Probes) -> Iterator[Probed]:
    config, stimuli = study.config, study.stimuli
    scoring = Scoring(trim_silence_db=config.scoring.trim_silence_db)

    def mean_states(scorer: Scorer, seed: int | None, training: Step | None, heard: Step) -> Probed:
        return scorer, Step(
            "mean_states",
            study.label_of(scorer),
            needs={"training": training, "stimuli": heard},
            untrained_seed=seed,
            # Stimuli in a family's own form, such as units, were made trimmed.
            scoring=scoring if heard is stimuli else Scoring(),
        )

    yield mean_states(Scorer(LOG_MEL, Role.BASELINE), None, None, stimuli)
    for family, settings in trained_in(config):
        for learner, training, heard in family.probed(settings, study):
            for scorer, seed in _and_untrained(learner, learner.seed or 0):
                yield mean_states(scorer, seed, training, heard)

    for name, model in probes.encoders.items():
        encoder = plan_whole_model("encoder", model)
        for scorer, seed in _and_untrained(Scorer(name, Role.LEARNER), ENCODER_SEED):
            states = Step(
                "encoder_states",
                study.label_of(scorer),
                needs={"source": stimuli.need("source"), "encoder": encoder, "stimuli": stimuli},
                files=stimuli.files,
                task=stimuli.settings["task"],
                split=stimuli.settings["split"],
                untrained_seed=seed,
                scoring=scoring,
                features=config.features,
            )
            yield scorer, states


def _and_untrained(learner: Scorer, seed: int) -> list[tuple[Scorer, int | None]]:
    untrained = replace(learner, name=untrained_name(learner.name), role=Role.BASELINE)
    return [(learner, None), (untrained, seed)]
