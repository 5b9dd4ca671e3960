"""What the report and the supplement are told of the config."""

from dataclasses import dataclass, replace
from typing import Any

from speechsyntax.config.schema import Ceiling, Config, Features, Gan, Scoring, Size, Twins
from speechsyntax.models.apc.family import FAMILY
from speechsyntax.models.apc.settings import Apc
from speechsyntax.models.family import Described
from speechsyntax.models.registry import further_learners
from speechsyntax.sources.whole_model import encoder_in_words, model_name


@dataclass(frozen=True)
class Used:
    """The settings that the methods paragraph states. They name no private file."""

    features: Features
    scoring: Scoring
    epochs: dict[str, int]
    hours: dict[str, tuple[Size, ...]]
    clusters: dict[str, tuple[str, ...]]
    apc: Apc | None
    learners: dict[str, Described]  # the other families
    reversed_n: list[int]
    ceiling: Ceiling | None
    gan: Gan | None
    twins: Twins | None
    probed_encoders: list[str]
    voices: list[str]  # empty if nothing was voiced

    @classmethod
    def of(cls, config: Config, voices: set[str]) -> "Used":
        apc, gan, ceiling = FAMILY.settings_in(config), config.gan, config.ceiling
        probed = probes.encoders.values() if (probes := config.probes) and probes.in_report else ()
        if gan:
            transcriber = replace(gan.transcriber, encoder=model_name(gan.transcriber.encoder))
            gan = replace(
                gan,
                path=None,
                experiments={},  # the tables describe them
                transcriber=transcriber,
                recogniser=gan.recogniser and model_name(gan.recogniser),
                transcripts="typed" if gan.transcripts else None,
            )
        return cls(
            config.features,
            config.scoring,
            {name: corpus.epochs for name, corpus in config.corpora.items()},
            {name: corpus.hours for name, corpus in config.corpora.items() if corpus.hours},
            config.benchmark.clusters,
            apc and replace(apc, n=tuple(sorted(apc.n)), seeds=tuple(sorted(apc.seeds))),
            further_learners(config),
            sorted({*config.controls.reversed_n} & {*apc.n}) if apc else [],
            ceiling and Ceiling(model_name(ceiling.recogniser), model_name(ceiling.text_model)),
            gan,
            replace(twins, path=None) if (twins := config.twins) and twins.in_report else None,
            [encoder_in_words(encoder) for encoder in probed],
            sorted(voices),
        )


@dataclass(frozen=True)
class Clips:
    """Where a set's audio lies in the store. The report does not wait for it, as it may be gone."""

    folder: str
    is_ours: bool  # voiced by this run, and not downloaded


@dataclass(frozen=True)
class Reported:
    """The manifest of the verdicts, the methods and the report."""

    studies: list[str]  # the other manifests whose results are in them
    used: Used
    clips: dict[str, Clips]  # by the set of pairs


@dataclass(frozen=True)
class WholeConfig:
    """The supplement's manifest."""

    settings: dict[str, Any]
