"""Synthetic speech from Piper."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

from speechsyntax.audio import resample
from speechsyntax.errors import UserError
from speechsyntax.files import read_json


class Voice:
    def __init__(self, name: str, model: Path, threads: int) -> None:
        self.name = name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower class
            raise UserError(f"{model}: is not a Piper voice with its .json ({error}).") from error
        self.piper = PiperVoice(session=session, config=config)

    def say(self, text: str, slowness: float = 1.0, pitch: float = 1.0) -> np.ndarray:
        """16 kHz samples. With both noise scales at 0, the same text gives the same samples."""
        config = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=slowness * pitch)
        chunks = [chunk.audio_float_array for chunk in self.piper.synthesize(text, config)]
        if not chunks:
            raise UserError(f"The voice {self.name} finds nothing to say in {text!r}.")
        rate = round(self.piper.config.sample_rate * pitch)
        return 0.8 * resample(np.concatenate(chunks).astype(np.float32), rate)


def stored_voices(folders: list[Path], threads: int) -> list[Voice]:
    names = [read_json(folder / "settings.json")["settings"]["voice"] for folder in folders]
    return [
        Voice(n, folder / "voice.onnx", threads) for n, folder in zip(names, folders, strict=True)
    ]
