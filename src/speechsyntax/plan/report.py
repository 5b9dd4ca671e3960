"""What follows the studies: the verdicts, the methods, the report and the supplement."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from speechsyntax.config.schema import Config
from speechsyntax.models.registry import beyond_the_paper, trained_in
from speechsyntax.report.used import Clips, Reported, Used, WholeConfig
from speechsyntax.store.manifests import Manifest
from speechsyntax.store.steps import Step, with_upstream

OWN_VOICE = "a supplied voice"


def plan_report(config: Config, manifests: Mapping[str, Manifest]) -> Iterator[Manifest]:
    asked = config.ceiling and config.ceiling.in_report
    is_wanted = {
        "ceiling": trained_in(config) if asked is None else asked,  # beside a training it is quick
        "listening": False,  # it holds corpus audio
        "learners": beyond_the_paper(config),  # or it would only repeat the controls' figure
        "twins": config.twins and config.twins.in_report,
        "probes": config.probes and config.probes.in_report,
    }
    studies = [name for name in manifests if is_wanted.get(name, True)]
    steps = with_upstream(step for name in studies for step in manifests[name].steps).values()
    # A voice from the user's own file may bear its speaker's name.
    voices = {
        OWN_VOICE if step.files else step.settings["voice"]
        for step in steps
        if "voice" in step.settings
    }
    clips = dict(_clips(manifests["stimuli"].steps)) if "stimuli" in manifests else {}
    yield Manifest("report", Reported(studies, Used.of(config, voices), clips), presents=True)
    yield Manifest("supplement", WholeConfig(_settings(config)), presents=True)


def _clips(stimuli: list[Step]) -> Iterator[tuple[str, Clips]]:
    for step in stimuli:
        source = step.need("source")
        if source and source.rule in ("voice_pairs", "download"):
            is_ours = source.rule == "voice_pairs"
            yield step.settings["split"], Clips(str(source.folder / "data"), is_ours)


def _settings(config: Config) -> dict[str, Any]:
    """Of `compute`, only the precision bears on a result."""
    variants = {name: _settings(variant) for name, variant in config.variants.items()}
    return asdict(config) | {
        "compute": {"precision": config.compute.precision},
        "variants": variants,
    }
