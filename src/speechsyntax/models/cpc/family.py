"""CPC as a family: a model for each corpus and seed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from speechsyntax.config.schema import Config, Precision
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.models.cpc.settings import Objective, Run
from speechsyntax.models.family import Described, Family, Network, NetworkTraining, Scored, Study
from speechsyntax.models.like_apc import LikeApc, apc_in
from speechsyntax.models.networks import with_controls
from speechsyntax.store.records import part_of
from speechsyntax.store.stage import Job, Stored
from speechsyntax.store.steps import Step
from speechsyntax.training.settings import LstmTraining

if TYPE_CHECKING:
    from speechsyntax.models.cpc.model import CPC
    from speechsyntax.models.cpc.train import CpcTrainer


@dataclass(frozen=True)
class Cpc(Objective, LikeApc):
    """The section `cpc` of the config."""


@dataclass(frozen=True)
class TrainCpc(NetworkTraining):
    name = "train_cpc"

    run: Run
    objective: Objective
    training: LstmTraining
    precision: Precision
    split: Stored[SplitCorpus]

    @staticmethod
    def network_class() -> type["CPC"]:
        from speechsyntax.models.cpc.model import CPC

        return CPC

    def trainer(self, job: Job) -> "CpcTrainer":
        from speechsyntax.features.shards import TrainingSet
        from speechsyntax.models.cpc.train import CpcTrainer
        from speechsyntax.training.device import choose_hardware

        hardware = choose_hardware(replace(job.compute, precision=self.precision))
        data = TrainingSet(self.split.folder)
        return CpcTrainer(data, self.objective, self.training, self.run, hardware)


def training(
    cpc: Cpc, study: Study, corpus: str, seed: int, reverse: bool = False
) -> Step[TrainCpc]:
    config, split = study.config, study.corpora[corpus]
    run = Run(seed, config.corpora[corpus].epochs, reverse, apc_in(config).normalisation)
    settings = part_of(cpc, Objective), cpc.training_in(config), config.compute.precision
    return Step(
        f"{split.label}-seed{seed}" + "-reversed" * reverse, TrainCpc(run, *settings, split)
    )


def scorers(cpc: Cpc, study: Study) -> Iterator[Scored]:
    for corpus in study.corpora:
        for seed in cpc.seeds_in(study.config):
            network, on_reversed = (_network(cpc, study, corpus, seed, r) for r in (False, True))
            yield from with_controls(network, on_reversed, study, study.config.scoring)


def networks(cpc: Cpc, study: Study) -> Iterator[Network]:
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
    Cpc,
    scorers,
    faults=lambda cpc, config: cpc.faults_in(config, "cpc"),
    for_twins=lambda cpc, twins: cpc.following_apc(),
    networks=networks,
    described=described,
)
