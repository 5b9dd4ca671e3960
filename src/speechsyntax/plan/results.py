"""From a validated config to the steps whose results are published."""

from dataclasses import asdict

from speechsyntax.plan.gan import plan_gan
from speechsyntax.plan.scoring import plan_apc
from speechsyntax.settings.schema import Config
from speechsyntax.store.steps import Step


def plan_results(config: Config) -> list[Step]:
    results: list[Step] = []
    if config.apc:
        results += plan_apc(config, config.apc)
    if config.gan and config.gan.experiments:
        results += plan_gan(config, config.gan)
    by_stage = {step.stage: step for step in results}
    tables = {stage: by_stage.get(stage) for stage in ("accuracy", "trajectory", "gan_tables")}
    claims = Step("claims", "claims", {}, tables)
    report = Step(
        "report", "report", {"figures": asdict(config.figures)}, by_stage | {"claims": claims}
    )
    return [*results, claims, report]
