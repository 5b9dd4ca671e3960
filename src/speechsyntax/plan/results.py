"""From a validated config to the steps whose results are published."""

from speechsyntax.config.schema import Config
from speechsyntax.models.registry import beyond_the_paper
from speechsyntax.papers.kando_miyao.stages import LearnersFigure
from speechsyntax.plan.config import gan_study, scores_pairs
from speechsyntax.plan.gan import plan_gan
from speechsyntax.plan.pairs import Speech, plan_scoring
from speechsyntax.plan.probes import plan_probes
from speechsyntax.plan.report import plan_report
from speechsyntax.plan.twins import plan_twins
from speechsyntax.store.stage import Result
from speechsyntax.store.steps import Step


def plan_results(config: Config) -> list[Step[Result]]:
    results: list[Step[Result]] = []
    speech = Speech()
    if scores_pairs(config):
        results += plan_scoring(config, speech)
    if gan := gan_study(config):
        results += plan_gan(config, gan)
    twins = list(plan_twins(config, config.twins)) if config.twins else []
    probes = list(plan_probes(config, config.probes, speech)) if config.probes else []

    reported = [step for step in results if not step.spec.is_private]
    if not beyond_the_paper(config):  # it would only repeat the controls' figure
        reported = [step for step in reported if not isinstance(step.spec, LearnersFigure)]
    if config.twins and config.twins.in_report:
        reported += twins
    if config.probes and config.probes.in_report:
        reported += probes
    return results + twins + probes + plan_report(config, reported)
