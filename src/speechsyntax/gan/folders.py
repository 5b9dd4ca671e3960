"""Where the GAN study's stored work lies, as its manifest says."""

from dataclasses import dataclass
from pathlib import Path

from speechsyntax.config.schema import Experiment
from speechsyntax.stimuli.words.word_files import LeftOut


@dataclass(frozen=True)
class ExperimentFolders:
    settings: Experiment
    left_out: LeftOut
    tokens: Path
    transcriber: Path
    recogniser_calibration: Path | None


@dataclass(frozen=True)
class Run:
    """One seed of one experiment."""

    experiment: str
    seed: int
    items: Path
    training: Path
    sweep: Path
    surrogates: Path
    # Each listener has a folder for the sweep and one for the surrogates, or has none.
    transcribed: tuple[Path, ...] = ()
    recognised: tuple[Path, ...] = ()
