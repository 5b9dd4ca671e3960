"""What a model family declares, and what it is given to build on. None of this needs torch."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

from speechsyntax.config.errors import Faults
from speechsyntax.config.schema import Config, Size, Twins
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.store.steps import Step

Settings = TypeVar("Settings")
UNTRAINED, REVERSED = "-untrained", "-reversed"  # after a learner's name
# The files in which an edit counts as a new setting, besides a family's own.
SCORING_CODE = ("features/normalise.py", "models/predictor.py")
TRAINING_CODE = ("features/normalise.py", "training/predictive.py", "training/utterance_trainer.py")


class Network(NamedTuple):
    """A trained learner, with the stimuli in the form that it hears."""

    scorer: Scorer
    training: Step
    stimuli: Step


@dataclass(frozen=True)
class Described:
    """A learner in words, for captions and the methods."""

    what: str  # it follows "We trained"
    size: str
    references: tuple[str, ...] = ()


class Scored(NamedTuple):
    scorer: Scorer
    step: Step  # it writes scores.txt. Nothing after that knows what scored


@dataclass(frozen=True)
class Study:
    """One config's corpora, and one of its sets of pairs."""

    config: Config
    corpora: Mapping[str, Step]  # each one's split
    stimuli: Step
    wants_profiles: bool  # for a figure of where in the utterance the errors lie
    # For a corpus with `hours`, its subsets from small to large. `corpora` has the last.
    sizes: Mapping[str, Mapping[Size, Step]] = field(default_factory=dict)

    def at_each_size(self) -> Iterator["Study"]:
        """Itself, and one for each smaller subset, so that no family has to know of hours."""
        yield self
        for name, splits in self.sizes.items():
            for size, split in list(splits.items())[:-1]:
                yield replace(self, corpora={name: split}, sizes={name: {size: split}})

    def scored(self, who: Scorer, rule: str, /, **keywords: Any) -> Scored:
        """`keywords` are those of its `Step`."""
        step = Step(rule, self.label_of(who), **keywords)
        if sizes := self.sizes.get(who.corpus or ""):
            who = who.at(hours=list(sizes)[-1])
        return Scored(who, step)

    def label_of(self, scorer: Scorer) -> str:
        axes = [f"{a}{v:02d}" if isinstance(v, int) else f"{a}{v}" for a, v in scorer.axes]
        seed = [] if scorer.seed is None else [f"seed{scorer.seed}"]
        corpus = self.corpora[scorer.corpus].label if scorer.corpus else ""
        return "-".join(filter(None, [corpus, scorer.name, *axes, *seed, self.stimuli.label]))


@dataclass(frozen=True)
class Family(Generic[Settings]):
    """Models that are trained here, on the config's corpora, by the rule `train_<name>`."""

    name: str  # also of its section in the config; it runs when the config has that section
    network: str  # as module:Class, since planning loads no torch
    settings: type[Settings]
    scorers: Callable[[Settings, Study], Iterable[Scored]]  # the learners, and controls that suit
    faults: Callable[[Settings, Config], Faults] = lambda settings, config: iter(())
    # From its settings to those for the twin languages, which it joins if it has this.
    for_twins: Callable[[Settings, Twins], Settings] | None = None
    probed: Callable[[Settings, Study], Iterable[Network]] = lambda settings, study: ()
    described: Callable[[Settings, Config], Described] | None = None

    def settings_in(self, config: Config) -> Settings | None:
        return getattr(config, self.name)


def training_label(label: str, reverse: bool) -> str:
    return label + REVERSED if reverse else label


def untrained_name(learner: str) -> str:
    """APC's is the paper's own control, and goes by the bare word."""
    return "untrained" if learner == "apc" else learner + UNTRAINED


def with_controls(
    network: Network, on_reversed: Network, study: Study, is_trimmed: bool = False
) -> Iterator[Scored]:
    """The learner, then itself before training, and itself trained on reversed speech.

    `is_trimmed` says that its stimuli have lost their silence already.
    """
    learner, config = network.scorer, study.config
    rival = replace(learner, role=Role.RIVAL, control_for=(learner.name,))

    def scored(scorer: Scorer, heard_by: Network, untrained_seed: int | None = None) -> Scored:
        return study.scored(
            scorer,
            "score_network",
            needs={"training": heard_by.training, "stimuli": heard_by.stimuli},
            defined_in=(*SCORING_CODE, "models/learned.py"),
            untrained_seed=untrained_seed,
            scoring=replace(config.scoring, trim_silence_db=None) if is_trimmed else config.scoring,
        )

    yield scored(learner, network)
    if "untrained" in config.controls.scorers:
        yield scored(replace(rival, name=untrained_name(learner.name)), network, learner.seed)
    if "reversed" in config.controls.scorers:
        yield scored(replace(rival, name=learner.name + REVERSED), on_reversed)
