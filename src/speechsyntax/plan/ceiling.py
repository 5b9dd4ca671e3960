"""The steps of the ceiling, for the sets of pairs that are shown."""

from collections.abc import Sequence
from pathlib import Path

from speechsyntax.models.ceiling.stages import ScoreCeiling
from speechsyntax.papers.kando_miyao.setup import PairSet
from speechsyntax.papers.kando_miyao.stages import CeilingTable
from speechsyntax.settings.schema import Ceiling
from speechsyntax.sources.stages import FetchModel
from speechsyntax.stimuli.stages import ExtractStimuli
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step


def plan_ceiling(
    ceiling: Ceiling, shown: Sequence[tuple[PairSet, Step[ExtractStimuli]]]
) -> Step[CeilingTable]:
    models = _fetched("recogniser", ceiling.recogniser), _fetched("text", ceiling.text_model)
    pair_sets, stimuli = [own for own, _ in shown], [own for _, own in shown]
    scores = [
        Step(s.label, ScoreCeiling(s.spec.task, s.spec.pair_set, s.spec.source, *models), s.inputs)
        for s in stimuli
    ]
    return Step("ceiling", CeilingTable(pair_sets, stimuli, scores))


def _fetched(label: str, model: str) -> Step[FetchModel]:
    if not Path(model).is_dir():
        return Step(label, FetchModel(whole=model))
    from speechsyntax.sources.pretrained import whole_model_in  # few plans need the hub's client

    files = {name: [str(file)] for name, file in whole_model_in(Path(model)).items()}
    return Step(label, FetchModel(), InputFiles(files))
