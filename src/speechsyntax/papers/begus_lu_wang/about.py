"""What data made the GAN results, and how each experiment departs from the paper's."""

from dataclasses import dataclass, replace

from speechsyntax.config.schema import Experiment, Gan, GanTraining
from speechsyntax.papers.begus_lu_wang import published
from speechsyntax.papers.scope import changed


@dataclass(frozen=True)
class GanAbout:
    experiments: dict[str, Experiment]
    seeds: dict[str, tuple[int, ...]]  # of each experiment
    data: str
    width: int
    departures: dict[str, list[str]]


def gan_departures(gan: Gan, experiment: Experiment, data: str) -> list[str]:
    ours = replace(
        experiment,
        words=tuple(sorted(experiment.words)),
        withheld=tuple(sorted(experiment.withheld)),
        extra_codes=(),
        stored=None,
    )
    nearest = min((changed(ours, theirs) for theirs in published.EXPERIMENTS.values()), key=len)
    return [data] * ("TIMIT" not in data) + changed(gan, GanTraining(seed=gan.seed)) + nearest
