"""The steps that follow the studies: verdicts, methods, the report and the supplement."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, cast

from speechsyntax.config.schema import Config
from speechsyntax.papers.begus_lu_wang.stages import GanTables
from speechsyntax.papers.kando_miyao.stages import (
    Accuracy,
    CeilingTable,
    ItemTable,
    StimulusCheck,
    Trajectory,
)
from speechsyntax.probes.stages import ProbesTable
from speechsyntax.report.stages import Claims, Methods, Report, Supplement
from speechsyntax.report.used import Clips, Used
from speechsyntax.sources.stages import Download, FetchModel
from speechsyntax.stimuli.stages import ExtractStimuli, VoicePairs
from speechsyntax.store.records import plain
from speechsyntax.store.stage import Result, S
from speechsyntax.store.steps import Step, with_upstream
from speechsyntax.twins.stages import TwinsTable

OWN_VOICE = "a supplied voice"


def plan_report(config: Config, results: list[Step[Result]]) -> list[Step[Result]]:
    def planned(stage: type[S]) -> list[Step[S]]:
        return [cast(Step[S], step) for step in results if isinstance(step.spec, stage)]

    def first(stage: type[S]) -> Step[S] | None:
        return next(iter(planned(stage)), None)

    accuracy, ceiling, gans = first(Accuracy), first(CeilingTable), first(GanTables)
    claims = Step(
        "claims", Claims(accuracy, first(StimulusCheck), planned(Trajectory), ceiling, gans)
    )
    tables: list[Step[Result]] = [
        step for step in (accuracy, ceiling, gans, first(TwinsTable), first(ProbesTable)) if step
    ]
    fetched = [s for s in with_upstream(tables).values() if isinstance(s.spec, FetchModel)]
    # A voice from the user's own file may bear its speaker's name.
    voices = {
        OWN_VOICE if own.inputs else voice
        for own in fetched
        if (voice := own.settings.get("voice"))
    }
    used = Used.of(config, voices)
    whole: list[Step[Result]] = [*results, claims, Step("methods", Methods(used, tables))]

    shown = [step for step in whole if not isinstance(step.spec, ItemTable | Trajectory)]
    clips = dict(_clips(accuracy.needs["stimuli"])) if accuracy else {}
    report = Step("report", Report(config.figures, clips, shown))
    supplement = Step("supplement", Supplement(_settings(config), whole))
    return [*whole[len(results) :], report, supplement]


def _clips(stimuli: list[Step[Any]]) -> Iterator[tuple[str, Clips]]:
    for step in stimuli:
        spec: ExtractStimuli = step.spec
        for source in step.needs["source"]:
            if spec.task == "syntactic" and isinstance(source.spec, VoicePairs | Download):
                is_ours = isinstance(source.spec, VoicePairs)
                yield spec.pair_set, Clips(str(source.folder / "data"), is_ours)


def _settings(config: Config) -> dict[str, Any]:
    """Of `compute`, only the precision bears on a result."""
    variants = {name: _settings(own) for name, own in config.variants.items()}
    compute = {"precision": config.compute.precision}
    return plain(asdict(config)) | {"compute": compute, "variants": variants}
