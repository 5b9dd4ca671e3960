"""From a validated config to the steps whose results are published."""

from speechsyntax.plan.config import gan_study, scores_pairs
from speechsyntax.plan.gan import plan_gan
from speechsyntax.plan.report import plan_report
from speechsyntax.plan.scoring import plan_scoring
from speechsyntax.plan.twins import plan_twins
from speechsyntax.settings.schema import Config
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step


def plan_results(config: Config) -> list[Step[Result]]:
    results: list[Step[Result]] = []
    if scores_pairs(config):
        results += plan_scoring(config)
    if gan := gan_study(config):
        results += plan_gan(config, gan)
    twins = list(plan_twins(config, config.twins)) if config.twins else []

    reported = [step for step in results if not step.spec.is_private]
    if config.twins and config.twins.in_report:
        reported += twins
    return results + twins + plan_report(config, reported)
