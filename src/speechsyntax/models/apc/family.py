"""APC as a family: a model for each corpus, n and seed, and the controls that suit it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from speechsyntax.config.errors import Faults, distinct_within
from speechsyntax.config.schema import Config, Twins
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.apc.settings import Apc, ApcTraining, Run, Trajectory, Untrained
from speechsyntax.models.controls.family import frame_predictors
from speechsyntax.models.family import (
    SCORING_CODE,
    TRAINING_CODE,
    Described,
    Family,
    Network,
    Scored,
    Study,
    training_label,
)
from speechsyntax.store.records import part_of
from speechsyntax.store.steps import Step

APC_CODE = ("models/apc/train.py", *TRAINING_CODE)
MODEL_FILE, NETWORK = "models/apc/model.py", "speechsyntax.models.apc.model:APC"


def training(apc: Apc, study: Study, corpus: str, n: int, seed: int, reverse: bool = False) -> Step:
    run = Run(n, seed, study.config.corpora[corpus].epochs, reverse)
    if n == apc.trajectory.n and not reverse:
        run = replace(run, snapshot_every=apc.trajectory.every, snapshot_until=apc.trajectory.until)
    split = study.corpora[corpus]
    return Step(
        "train_apc",
        training_label(f"{split.label}-n{n:02d}-seed{seed}", reverse),
        needs={"split": split},
        defined_in=(MODEL_FILE, *APC_CODE),
        run=run,
        training=part_of(apc, ApcTraining),
        precision=study.config.compute.precision,
    )


def scorers(apc: Apc, study: Study) -> Iterator[Scored]:
    for corpus in study.corpora:
        for n in sorted(apc.n):
            for seed in sorted(apc.seeds):
                yield from _with_controls(apc, study, corpus, n, seed)
            yield from frame_predictors(study, corpus, n, apc.normalisation)


def _with_controls(apc: Apc, study: Study, corpus: str, n: int, seed: int) -> Iterator[Scored]:
    controls = study.config.controls
    learner = Scorer("apc", Role.LEARNER, corpus, seed).at(n=n)
    rival = partial(replace, learner, role=Role.RIVAL, control_for=(learner.name,))

    def scored(scorer: Scorer, needs: dict[str, Step], **model: Untrained) -> Scored:
        return study.scored(
            scorer,
            "score_apc",
            needs={"stimuli": study.stimuli, **needs},
            defined_in=(MODEL_FILE, "models/apc/score.py", *SCORING_CODE),
            scorer=scorer.name,
            profile=study.wants_profiles,
            scoring=study.config.scoring,
            **model,
        )

    yield scored(learner, {"run": training(apc, study, corpus, n, seed)})
    if "untrained" in controls.scorers:
        model = Untrained(n, apc.normalisation, seed, apc.hidden, apc.layers)
        yield scored(rival(name="untrained"), {"split": study.corpora[corpus]}, model=model)
    if "reversed" in controls.scorers and n in controls.reversed_n:
        run = training(apc, study, corpus, n, seed, reverse=True)
        yield scored(rival(name="reversed"), {"run": run})


def probed(apc: Apc, study: Study) -> Iterator[Network]:
    """All sixteen n would crowd the probes, so they take that of Figure 2 unless told."""
    probes = study.config.probes
    for corpus in study.corpora:
        for n in sorted((probes and probes.n) or [apc.trajectory.n]):
            for seed in sorted(apc.seeds):
                scorer = Scorer("apc", Role.LEARNER, corpus, seed).at(n=n)
                yield Network(scorer, training(apc, study, corpus, n, seed), study.stimuli)


def faults(apc: Apc, config: Config) -> Faults:
    for key, numbers, lowest, highest in (
        ("apc.n", apc.n, 1, 100),
        ("apc.seeds", apc.seeds, 0, 2**32 - 1),
        ("controls.reversed_n", config.controls.reversed_n, 1, 100),
    ):
        yield from distinct_within(key, numbers, lowest, highest)
    if "reversed" in config.controls.scorers and not {*config.controls.reversed_n} & {*apc.n}:
        yield "controls.reversed_n", "should name one of apc.n. Or take reversed out of scorers."


def for_twins(_: Apc, twins: Twins) -> Apc:
    return Apc(
        n=(twins.n,),
        seeds=twins.seeds,
        layers=twins.layers,
        hidden=twins.hidden,
        batch_size=twins.batch_size,
        learning_rate=twins.learning_rate,
        max_steps=twins.steps,
        trajectory=Trajectory(n=0),  # no run has this n, so none keeps snapshots
    )


def described(apc: Apc, config: Config) -> Described:
    ahead = "/".join(str(n * config.features.hop_ms) for n in sorted(apc.n))
    size = f"{apc.layers}×{apc.hidden} LSTM"
    return Described(f"APC, which predicts the frame {ahead} ms ahead", size, ("chung2019apc",))


FAMILY = Family("apc", NETWORK, Apc, scorers, faults, for_twins, probed, described)
