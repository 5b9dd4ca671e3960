"""What the report is told of the config. It names no private file but the stimuli's folders."""

from dataclasses import dataclass, replace
from pathlib import Path

from speechsyntax.models.apc.family import FAMILY
from speechsyntax.models.apc.settings import Apc
from speechsyntax.settings.schema import Ceiling, Config, Features, Gan, Scoring, Size, Twins


@dataclass(frozen=True)
class Used:
    """The settings that the methods paragraph states."""

    features: Features
    scoring: Scoring
    epochs: dict[str, int]
    hours: dict[str, tuple[Size, ...]]
    clusters: dict[str, tuple[str, ...]]
    apc: Apc | None
    reversed_n: list[int]
    ceiling: Ceiling | None
    gan: Gan | None
    twins: Twins | None
    voices: list[str]  # empty if nothing was voiced

    @classmethod
    def of(cls, config: Config, voices: set[str]) -> "Used":
        apc, gan, ceiling = FAMILY.settings_in(config), config.gan, config.ceiling
        if gan:
            transcriber = replace(gan.transcriber, encoder=_model_name(gan.transcriber.encoder))
            gan = replace(
                gan,
                path=None,
                experiments={},  # the tables describe them
                transcriber=transcriber,
                recogniser=gan.recogniser and _model_name(gan.recogniser),
                transcripts="typed" if gan.transcripts else None,
            )
        return cls(
            config.features,
            config.scoring,
            {name: corpus.epochs for name, corpus in config.corpora.items()},
            {name: corpus.hours for name, corpus in config.corpora.items() if corpus.hours},
            config.benchmark.clusters,
            apc and replace(apc, n=tuple(sorted(apc.n)), seeds=tuple(sorted(apc.seeds))),
            sorted({*config.controls.reversed_n} & {*apc.n}) if apc else [],
            ceiling and Ceiling(_model_name(ceiling.recogniser), _model_name(ceiling.text_model)),
            gan,
            replace(twins, path=None) if (twins := config.twins) and twins.in_report else None,
            sorted(voices),
        )


@dataclass(frozen=True)
class Clips:
    """Where a set's audio lies. The report does not wait for it, as users may have removed it."""

    folder: str
    is_ours: bool  # voiced by this run


def _model_name(name_or_folder: str) -> str:
    return Path(name_or_folder).name if Path(name_or_folder).is_dir() else name_or_folder
