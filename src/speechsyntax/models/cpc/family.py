"""CPC as a family: a model for each corpus and seed."""

from collections.abc import Iterator
from dataclasses import dataclass

from speechsyntax.config.schema import Config
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.cpc.settings import Objective, Run
from speechsyntax.models.family import (
    TRAINING_CODE,
    Described,
    Family,
    Network,
    Scored,
    Study,
    training_label,
    with_controls,
)
from speechsyntax.models.like_apc import LikeApc, apc_in
from speechsyntax.store.records import part_of
from speechsyntax.store.steps import Step


@dataclass(frozen=True)
class Cpc(Objective, LikeApc):
    """The section `cpc` of the config."""


def training(cpc: Cpc, study: Study, corpus: str, seed: int, reverse: bool = False) -> Step:
    config, split = study.config, study.corpora[corpus]
    return Step(
        "train_cpc",
        training_label(f"{split.label}-seed{seed}", reverse),
        needs={"split": split},
        defined_in=("models/cpc/model.py", "models/cpc/train.py", *TRAINING_CODE),
        run=Run(seed, config.corpora[corpus].epochs, reverse, apc_in(config).normalisation),
        objective=part_of(cpc, Objective),
        training=cpc.training_in(config),
        precision=config.compute.precision,
    )


def scorers(cpc: Cpc, study: Study) -> Iterator[Scored]:
    for corpus in study.corpora:
        for seed in cpc.seeds_in(study.config):
            network, on_reversed = (_network(cpc, study, corpus, seed, r) for r in (False, True))
            yield from with_controls(network, on_reversed, study)


def probed(cpc: Cpc, study: Study) -> Iterator[Network]:
    for corpus in study.corpora:
        for seed in cpc.seeds_in(study.config):
            yield _network(cpc, study, corpus, seed)


def _network(cpc: Cpc, study: Study, corpus: str, seed: int, reverse: bool = False) -> Network:
    scorer = Scorer("cpc", Role.LEARNER, corpus, seed)
    return Network(scorer, training(cpc, study, corpus, seed, reverse), study.stimuli)


def described(cpc: Cpc, config: Config) -> Described:
    what = f"CPC, which picks out each of the next {cpc.n} frames from {cpc.negatives} others"
    return Described(what, cpc.size_in_words(config), ("oord2018cpc",))


FAMILY = Family(
    "cpc",
    "speechsyntax.models.cpc.model:CPC",
    Cpc,
    scorers,
    faults=lambda cpc, config: cpc.faults_in(config, "cpc"),
    for_twins=lambda cpc, twins: cpc.following_apc(),
    probed=probed,
    described=described,
)
