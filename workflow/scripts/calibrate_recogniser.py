"""Writes calibration.csv, from so many `items` of each kind."""

from pathlib import Path

from speechsyntax.config.schema import Compute
from speechsyntax.gan.listening.calibration import calibrate
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.io.tables import write_table
from speechsyntax.stimuli.words.tokens import load_tokens
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(
    tokens: Path, model: Path, items: int, synthetic: bool, compute: Compute, out: Path
) -> None:
    clips = load_tokens(tokens / "tokens.npz")
    words = sorted({token.word for token in clips})
    recogniser = Recogniser(model / "model", words, scoring_device(compute))
    write_table(calibrate(recogniser.transcribe, clips, items, synthetic), out / "calibration.csv")
