"""Writes states.npz."""

from pathlib import Path

from speechsyntax.config.schema import Compute, Features, Scoring, Task
from speechsyntax.probes.states import save_states
from speechsyntax.sources.speech_encoder import SpeechEncoder
from speechsyntax.stimuli.clips import clips_of
from speechsyntax.stimuli.locate import gold_file
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.input_files import Files
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(
    stimuli: Path,
    source: Path | None,
    encoder: Path,
    task: Task,
    split: str,
    untrained_seed: int | None,
    scoring: Scoring,
    features: Features,
    files: Files,
    compute: Compute,
    out: Path,
) -> None:
    network = SpeechEncoder(encoder / "model", scoring_device(compute), untrained_seed)
    audio = gold_file(source, files, task, split).parent
    clips = clips_of(Stimuli(stimuli), audio, features, scoring)
    save_states(([layer.mean(0) for layer in network.states(clip)] for clip in clips), 0, out)
