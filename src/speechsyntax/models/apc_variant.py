"""A family that is APC with another network in place of its LSTM. See docs/extending.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from speechsyntax.config.errors import Faults, distinct_within
from speechsyntax.config.fields import limited
from speechsyntax.config.schema import Config
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.models.apc.family import APC_CODE
from speechsyntax.models.apc.settings import ApcTraining, Run
from speechsyntax.models.family import (
    Described,
    Family,
    Network,
    Scored,
    Study,
    training_label,
    with_controls,
)
from speechsyntax.models.like_apc import LikeApc, apc_in
from speechsyntax.store.steps import Step


@dataclass(frozen=True)
class Settings(LikeApc):
    n: tuple[int, ...] = limited((3,), min_length=1)


def apc_with(name: str, network: str) -> Family[Settings]:
    """`network` is a `Causal` class in the package, as module:Class."""
    model_file = network.partition(":")[0].removeprefix("speechsyntax.").replace(".", "/") + ".py"

    def trained(settings: Settings, study: Study, scorer: Scorer, run: Run) -> Network:
        config, split = study.config, study.corpora[scorer.corpus or ""]
        sizes = vars(settings.training_in(config))
        training = Step(
            f"train_{name}",
            training_label(f"{split.label}-n{run.n:02d}-seed{run.seed}", run.reverse),
            needs={"split": split},
            defined_in=(model_file, *APC_CODE),
            run=run,
            training=ApcTraining(**sizes, normalisation=apc_in(config).normalisation),
            precision=config.compute.precision,
        )
        return Network(scorer, training, study.stimuli)

    def scorers(settings: Settings, study: Study) -> Iterator[Scored]:
        seeds = settings.seeds_in(study.config)
        for corpus, n, seed in product(study.corpora, sorted(settings.n), seeds):
            scorer = Scorer(name, Role.LEARNER, corpus, seed).at(n=n)
            epochs = study.config.corpora[corpus].epochs
            forwards = trained(settings, study, scorer, Run(n, seed, epochs))
            backwards = trained(settings, study, scorer, Run(n, seed, epochs, reverse=True))
            yield from with_controls(forwards, backwards, study)

    def faults(settings: Settings, config: Config) -> Faults:
        yield from distinct_within(f"{name}.n", settings.n, 1, 100)
        yield from settings.faults_in(config, name)

    def described(settings: Settings, config: Config) -> Described:
        size = settings.size_in_words(config, network.rpartition(":")[2])
        return Described("APC with another network in place of its LSTM", size, ("chung2019apc",))

    return Family(name, network, Settings, scorers, faults, described=described)
