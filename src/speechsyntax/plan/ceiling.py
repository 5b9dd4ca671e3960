"""The steps of the ceiling, for the sets of pairs that are shown."""

from collections.abc import Sequence

from speechsyntax.config.schema import Ceiling
from speechsyntax.models.ceiling.stages import ScoreCeiling
from speechsyntax.papers.kando_miyao.setup import PairSet
from speechsyntax.papers.kando_miyao.stages import CeilingTable
from speechsyntax.sources.whole_model import plan_whole_model
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.steps import Step


def plan_ceiling(
    ceiling: Ceiling, shown: Sequence[tuple[PairSet, Step[ExtractStimuli]]]
) -> Step[CeilingTable]:
    models = (
        plan_whole_model("recogniser", ceiling.recogniser),
        plan_whole_model("text", ceiling.text_model),
    )
    pair_sets, stimuli = [own for own, _ in shown], [own for _, own in shown]
    scores = [
        Step(s.label, ScoreCeiling(s.spec.task, s.spec.pair_set, s.spec.source, *models), s.inputs)
        for s in stimuli
    ]
    return Step("ceiling", CeilingTable(pair_sets, stimuli, scores))
