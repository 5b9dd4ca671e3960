"""Writes states.npz: of a network or, with no `training`, of the log-mels."""

from pathlib import Path

from speechsyntax.config.schema import Compute, Scoring
from speechsyntax.models.learned import Learned
from speechsyntax.probes.states import of_stimuli, save_states
from speechsyntax.stimuli.stored import Stimuli
from speechsyntax.store.job import job
from speechsyntax.training.device import scoring_device


@job
def main(
    training: Path | None,
    stimuli: Path,
    untrained_seed: int | None,
    scoring: Scoring,
    compute: Compute,
    out: Path,
) -> None:
    learned = Learned(training, scoring_device(compute), untrained_seed) if training else None
    save_states(of_stimuli(Stimuli(stimuli), scoring, learned), 1 if learned else 0, out)
