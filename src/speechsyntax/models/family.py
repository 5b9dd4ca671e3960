"""What a model family declares, and what it is given to build on. None of this needs torch."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from speechsyntax.config.faults import Faults
from speechsyntax.config.schema import Config, Size, Twins
from speechsyntax.evaluation.scorers import Scorer
from speechsyntax.features.stages import SplitCorpus
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.stage import Job, Stage, Training
from speechsyntax.store.steps import Step

if TYPE_CHECKING:
    from speechsyntax.training.loop import Trainer
    from speechsyntax.training.predictive import Predictive

Settings = TypeVar("Settings")


class ScoringStage(Stage):
    """It writes a line `name score` for each stimulus. Nothing after it knows what scored."""

    writes: ClassVar[tuple[str, ...]] = ("scores.txt",)
    gpu = True
    resources_like: ClassVar[str | None] = "score_apc"


class NetworkTraining(Training):
    """Its checkpoint opens as `Learned`."""

    @staticmethod
    def network_class() -> type["Predictive"]:
        raise NotImplementedError

    def trainer(self, job: Job) -> "Trainer":
        raise NotImplementedError

    def make(self, job: Job) -> None:
        from speechsyntax.training.loop import train

        train(self.trainer(job), job.folder, job.compute.save_every_seconds)


class Network(NamedTuple):
    """A trained learner, with the stimuli in the form that it hears."""

    scorer: Scorer
    training: Step[NetworkTraining]
    stimuli: Step[Stage]


@dataclass(frozen=True)
class Described:
    """A learner in words, for captions and the methods."""

    what: str  # it follows "We trained"
    size: str
    references: tuple[str, ...] = ()


class Scored(NamedTuple):
    scorer: Scorer
    step: Step[ScoringStage]


@dataclass(frozen=True)
class Study:
    """One config's corpora, and one of its sets of pairs."""

    config: Config
    corpora: Mapping[str, Step[SplitCorpus]]
    stimuli: Step[ExtractStimuli]
    wants_profiles: bool  # for a figure of where in the utterance the errors lie
    # For a corpus with `hours`, its subsets from small to large. `corpora` has the last.
    sizes: Mapping[str, Mapping[Size, Step[SplitCorpus]]] = field(default_factory=dict)

    def at_each_size(self) -> Iterator["Study"]:
        """Itself, and one for each smaller subset, so that no family has to know of hours."""
        yield self
        for name, splits in self.sizes.items():
            for size, split in list(splits.items())[:-1]:
                yield replace(self, corpora={name: split}, sizes={name: {size: split}})

    def scored(
        self, scorer: Scorer, stage: ScoringStage, inputs: InputFiles | None = None
    ) -> Scored:
        step = Step(self.label_of(scorer), stage, inputs)
        if sizes := self.sizes.get(scorer.corpus or ""):
            scorer = scorer.at(hours=list(sizes)[-1])
        return Scored(scorer, step)

    def label_of(self, scorer: Scorer) -> str:
        axes = [f"{a}{v:02d}" if isinstance(v, int) else f"{a}{v}" for a, v in scorer.axes]
        seed = [] if scorer.seed is None else [f"seed{scorer.seed}"]
        corpus = self.corpora[scorer.corpus].label if scorer.corpus else ""
        return "-".join(filter(None, [corpus, scorer.name, *axes, *seed, self.stimuli.label]))


@dataclass(frozen=True)
class Family(Generic[Settings]):
    """Models that are trained here, on the config's corpora."""

    name: str  # also of its section in the config; it runs when the config has that section
    settings: type[Settings]
    scorers: Callable[[Settings, Study], Iterable[Scored]]  # the learners, and controls that suit
    faults: Callable[[Settings, Config], Faults] = lambda settings, config: iter(())
    # From its settings to those for the twin languages, which it joins if it has this.
    for_twins: Callable[[Settings, Twins], Settings] | None = None
    networks: Callable[[Settings, Study], Iterable[Network]] = (
        lambda settings, study: ()
    )  # to probe
    described: Callable[[Settings, Config], Described] | None = None

    def settings_in(self, config: Config) -> Settings | None:
        return getattr(config, self.name)
