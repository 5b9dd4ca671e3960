"""The stages in which two models, the listeners, write down what a GAN says."""

from dataclasses import dataclass

from speechsyntax.config.schema import Precision
from speechsyntax.gan.stages import CutTokens, MakeSurrogates, SweepCodes
from speechsyntax.sources.stages import FetchModel
from speechsyntax.store.stage import Job, Stage, Stored


@dataclass(frozen=True)
class FitTranscriber(Stage):
    name = "transcriber"
    writes = ("transcriber.pt", "calibration.csv")
    gpu = True

    items: tuple[int, int]  # to train on, and of each kind to calibrate on
    synthetic: bool
    precision: Precision
    tokens: Stored[CutTokens]
    encoder: Stored[FetchModel] | None  # None for log-mels

    def make(self, job: Job) -> None:
        from speechsyntax.gan.listening.calibration import calibrate
        from speechsyntax.gan.listening.transcriber import build_transcriber
        from speechsyntax.io.tables import write_table
        from speechsyntax.stimuli.words.tokens import load_tokens
        from speechsyntax.training.device import choose_hardware

        tokens = load_tokens(self.tokens.folder / "tokens.npz")
        encoder, hardware = (
            self.encoder.folder if self.encoder else None,
            choose_hardware(job.compute),
        )
        transcriber = build_transcriber(tokens, encoder, self.items[0], hardware)
        calibration = calibrate(transcriber.transcribe, tokens, self.items[1], self.synthetic)
        transcriber.save(job.folder / "transcriber.pt")
        write_table(calibration, job.folder / "calibration.csv")


@dataclass(frozen=True)
class Transcribe(Stage):
    name = "transcribe"
    writes = ("transcripts.parquet",)
    gpu = True

    sweep: Stored[SweepCodes | MakeSurrogates]
    transcriber: Stored[FitTranscriber]
    encoder: Stored[FetchModel] | None

    def make(self, job: Job) -> None:
        from speechsyntax.gan.listening.sweep_audio import transcribe_sweep
        from speechsyntax.gan.listening.transcriber import load_transcriber
        from speechsyntax.training.device import choose_hardware

        encoder, hardware = (
            self.encoder.folder if self.encoder else None,
            choose_hardware(job.compute),
        )
        transcriber = load_transcriber(
            self.transcriber.folder / "transcriber.pt", encoder, hardware
        )
        transcripts = transcribe_sweep(self.sweep.folder, transcriber.transcribe)
        transcripts.to_parquet(job.folder / "transcripts.parquet")


@dataclass(frozen=True)
class CalibrateRecogniser(Stage):
    name = "calibrate_recogniser"
    writes = ("calibration.csv",)
    gpu = True
    resources_like = Transcribe.name

    items: int  # of each kind
    synthetic: bool
    tokens: Stored[CutTokens]
    model: Stored[FetchModel]

    def make(self, job: Job) -> None:
        from speechsyntax.gan.listening.calibration import calibrate
        from speechsyntax.gan.listening.recogniser import Recogniser
        from speechsyntax.io.tables import write_table
        from speechsyntax.stimuli.words.tokens import load_tokens
        from speechsyntax.training.device import scoring_device

        tokens = load_tokens(self.tokens.folder / "tokens.npz")
        words = sorted({token.word for token in tokens})
        recogniser = Recogniser(self.model.folder / "model", words, scoring_device(job.compute))
        calibration = calibrate(recogniser.transcribe, tokens, self.items, self.synthetic)
        write_table(calibration, job.folder / "calibration.csv")


@dataclass(frozen=True)
class Recognise(Stage):
    name = "recognise"
    writes = ("transcripts.parquet",)
    gpu = True
    resources_like = Transcribe.name

    words: tuple[str, ...]
    sweep: Stored[SweepCodes | MakeSurrogates]
    model: Stored[FetchModel]

    def make(self, job: Job) -> None:
        from speechsyntax.gan.listening.recogniser import Recogniser
        from speechsyntax.gan.listening.sweep_audio import transcribe_sweep
        from speechsyntax.training.device import scoring_device

        device = scoring_device(job.compute)
        recogniser = Recogniser(self.model.folder / "model", self.words, device)
        transcripts = transcribe_sweep(self.sweep.folder, recogniser.transcribe)
        transcripts.to_parquet(job.folder / "transcripts.parquet")
