"""Both listeners on a user's own files, such as the outputs of the authors' code."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from speechsyntax.config.errors import UserError
from speechsyntax.config.schema import SAMPLE_RATE, Compute, Transcriber
from speechsyntax.corpora.inventory import AUDIO_SUFFIXES, Inventory
from speechsyntax.gan.listening.recogniser import Recogniser
from speechsyntax.gan.listening.transcriber import fit_transcriber
from speechsyntax.gan.listening.transcripts import MODEL_LABELLED, transcribe
from speechsyntax.io.audio import read_audio
from speechsyntax.io.machine import usable_cores
from speechsyntax.io.progress import with_progress
from speechsyntax.io.same_length import same_length_batches
from speechsyntax.sources.pretrained import model_files
from speechsyntax.stimuli.words.tokens import MAX_FILE_SECONDS, Token, read_tokens
from speechsyntax.stimuli.words.word_files import find_word_files, is_timit, word_of
from speechsyntax.training.device import choose_hardware

COLUMNS = ["file", "transcript", "recogniser_transcript", "word_times", "labelled_by"]
BATCH_SAMPLES = 128 * SAMPLE_RATE
WAY_OUT = "Give TIMIT or a folder for each word, or change --words."


def transcribe_files(
    recordings: Path, words: Sequence[str], audio: Sequence[Path], whisper: str, language: str
) -> pd.DataFrame:
    """`audio` are files, or folders of them. With no `words`, all of `recordings` are taken."""
    files = [file for path in audio for file in _files_in(path)]
    for file in files:  # a broken one is named before the listeners take their minute
        read_audio(file, MAX_FILE_SECONDS)
    tokens, hardware = _tokens(recordings, words), choose_hardware(Compute(threads=usable_cores()))
    folder = Path(whisper)
    if not folder.is_dir():
        folder = model_files(None, None, whisper)["model/config.json"].parent
    second = Recogniser(folder, sorted({token.word for token in tokens}), language, hardware)
    first = fit_transcriber(tokens, None, Transcriber.training_items, hardware)

    rows = []
    sounds = ((file, read_audio(file, MAX_FILE_SECONDS)) for file in with_progress(files, "files"))
    for names, batch in same_length_batches(sounds, BATCH_SAMPLES):
        heard = zip(names, transcribe(first, batch), transcribe(second, batch), strict=True)
        for file, (transcript, times), (other, _) in heard:
            rows.append((str(file), transcript, other, times, MODEL_LABELLED))
    return pd.DataFrame(rows, columns=COLUMNS)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if names := Inventory(path, AUDIO_SUFFIXES).files:
        return [path / name for name in names]
    raise UserError(f"{path}: holds no audio files. Name the files, or their folder.")


def _tokens(root: Path, words: Sequence[str]) -> list[Token]:
    if not root.is_dir():
        raise UserError(f"{root}: is not a folder. {WAY_OUT}")
    if not words:
        files = Inventory(root, (*AUDIO_SUFFIXES, ".wrd")).files
        if is_timit(files):
            raise UserError(f"{root}: is TIMIT, so name the words with --words.")
        # Speech Commands also has a folder named _background_noise_.
        if not (words := [word for word in map(word_of, files) if word[:1].isalnum()]):
            raise UserError(f"{root}: has no folders of recordings. {WAY_OUT}")
    words = sorted({word.lower() for word in words})
    return read_tokens(root, find_word_files(root, words, WAY_OUT).files, words, WAY_OUT)[0]
