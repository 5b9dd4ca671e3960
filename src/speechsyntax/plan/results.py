"""From a validated config to the steps whose results are published."""

from typing import cast

from speechsyntax.papers.begus_lu_wang.stages import GanTables
from speechsyntax.papers.kando_miyao.stages import Accuracy, ItemTable, Trajectory
from speechsyntax.plan.config import gan_study, scores_pairs
from speechsyntax.plan.gan import plan_gan
from speechsyntax.plan.scoring import plan_scoring
from speechsyntax.report.stages import Claims, Report
from speechsyntax.settings.schema import Config
from speechsyntax.store.stage import Result, S
from speechsyntax.store.steps import Step


def plan_results(config: Config) -> list[Step[Result]]:
    results: list[Step[Result]] = []
    if scores_pairs(config):
        results += plan_scoring(config)
    if gan := gan_study(config):
        results += plan_gan(config, gan)

    def planned(stage: type[S]) -> Step[S] | None:
        return cast(Step[S] | None, next((s for s in results if s.stage == stage.name), None))

    results.append(
        Step("claims", Claims(planned(Accuracy), planned(Trajectory), planned(GanTables)))
    )
    shown = [step for step in results if step.stage not in (ItemTable.name, Trajectory.name)]
    return [*results, Step("report", Report(config.figures, shown))]
