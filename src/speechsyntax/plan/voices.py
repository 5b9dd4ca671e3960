"""The steps that fetch the config's voices."""

from pathlib import Path

from speechsyntax.config.schema import Config
from speechsyntax.sources.stages import FetchModel
from speechsyntax.store.input_files import InputFiles
from speechsyntax.store.steps import Step


def plan_voices(config: Config, pair_set: str = "") -> list[Step[FetchModel]]:
    steps = []
    for voice in config.benchmark.voices.get(pair_set, config.voices):
        own = {"voice.onnx": [voice], "voice.onnx.json": [f"{voice}.json"]}
        inputs = InputFiles(own) if voice.endswith(".onnx") else None
        steps.append(Step("voice", FetchModel(Path(voice).name.removesuffix(".onnx")), inputs))
    return steps
