"""What data made a result, and how its run departs from the paper's."""

from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from speechsyntax.io.files import read_json
from speechsyntax.papers.kando_miyao import published as paper
from speechsyntax.settings.schema import (
    ADULT_ROLES,
    Apc,
    ApcTraining,
    Config,
    Experiment,
    Gan,
    GanTraining,
    Trimming,
)

if TYPE_CHECKING:
    from speechsyntax.evaluation.outcomes import Outcomes

HOURS_TOLERANCE = 0.2
SPEECH = {"chat": "CHAT recordings", "librispeech": "audiobooks", "folder": "supplied audio"}


def apc_departures(config: Config) -> list[str]:
    found = _changed(config.apc, ApcTraining())
    found += _changed(config.features, Config.features) + _changed(config.scoring, Config.scoring)
    for name, corpus in sorted(config.corpora.items()):
        if corpus.epochs != paper.EPOCHS.get(corpus.kind):
            found.append(f"{corpus.epochs} epochs of {name}")
        if set(corpus.trimming.roles) != set(ADULT_ROLES):
            found.append(f"other roles in {name}")
        found += _changed(replace(corpus.trimming, roles=ADULT_ROLES), Trimming())
        if corpus.exclude:
            found.append(f"parts of {name} excluded")
        if corpus.subsets and set(corpus.subsets) != set(paper.SUBSETS):
            found.append(f"subsets {'/'.join(corpus.subsets)}")
    if config.apc and config.apc.validation_share != Apc.validation_share:
        found.append(f"validation_share {config.apc.validation_share}")
    return found


def gan_departures(gan: Gan, experiment: Experiment, data: str) -> list[str]:
    ours = replace(
        experiment,
        words=tuple(sorted(experiment.words)),
        withheld=tuple(sorted(experiment.withheld)),
        extra_codes=(),
    )
    nearest = min((_changed(ours, theirs) for theirs in paper.EXPERIMENTS.values()), key=len)
    return [data] * ("TIMIT" not in data) + _changed(gan, GanTraining(seed=gan.seed)) + nearest


def _changed(ours: Any, theirs: Any) -> list[str]:
    values = {field.name: getattr(ours, field.name) for field in fields(theirs)}
    return [
        f"{name} {'/'.join(value) if isinstance(value, tuple) else value}"
        for name, value in values.items()
        if value != getattr(theirs, name)
    ]


def described(about: dict[str, Any], splits: list[Path], shown: "Outcomes") -> dict[str, Any]:
    """The plan's account of the data, completed with what the data turned out to hold."""
    corpora, departures = {}, []
    for (name, corpus), folder in zip(about["corpora"].items(), splits, strict=True):
        hours = read_json(folder / "split.json")["hours"]
        amount = f"{hours * 60:.1f} min" if hours < 1 else f"{hours:,.1f} h"
        label = (
            f"{amount} of {'synthetic speech' if corpus['synthetic'] else SPEECH[corpus['kind']]}"
        )
        corpora[name] = corpus | {"label": label}
        _, paper_hours = paper.CORPUS_SIZES.get(corpus["kind"], (0, 0))
        if abs(hours - paper_hours) > HOURS_TOLERANCE * paper_hours:
            departures.append(f"{name} is {label}")

    gold, pairs = shown.design.gold, shown.design.pairs["overall"]
    is_babyslm = gold.synthesiser == "WaveNet" and pairs == paper.SYNTACTIC_PAIRS[shown.split]
    count = gold.trials.voice.nunique()
    kind = f"synthetic {gold.synthesiser}" if gold.synthesiser else "supplied"
    voices = f"{count} {kind} voice{'s' * (count > 1)}"
    origin = "BabySLM" if is_babyslm else about["pairs"] or "a supplied benchmark folder"
    stimuli = f"{pairs:,} {shown.split} pairs from {origin}, in {voices}"
    departures += [] if is_babyslm else [stimuli]
    trained = "; ".join(f"{name}: {corpus['label']}" for name, corpus in corpora.items())
    return {
        "corpora": corpora,
        "split": shown.split,
        "phenomena": list(shown.design.rows),
        "caption": f"{about['model']} trained on {trained}. Scored on {stimuli}.",
        "scope": scope([*departures, *about["departures"]]),
    }


def scope(departures: list[str]) -> str:
    if departures:
        return f"Not the paper's data or scale: {'; '.join(departures)}."
    return "The paper's data and scale."
