"""The step that fetches a whole pretrained model."""

from pathlib import Path

from speechsyntax.sources.stages import FetchModel
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step


def plan_whole_model(label: str, model: str) -> Step[FetchModel]:
    if not Path(model).is_dir():
        return Step(label, FetchModel(whole=model))
    from speechsyntax.sources.pretrained import whole_model_in  # few plans need the hub's client

    files = {name: [str(file)] for name, file in whole_model_in(Path(model)).items()}
    return Step(label, FetchModel(), InputFiles(files))
