"""The ceiling's batches against its two models, run on one clip at a time."""

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from sounds import write_rows

from speechsyntax.config.schema import Compute
from speechsyntax.io.audio import read_audio
from speechsyntax.io.wav import write_wav
from speechsyntax.models.ceiling.model import score_ceiling
from speechsyntax.sources.pretrained import model_files

PAIRS = [
    ("The tiny goat", "The goat tiny"),
    ("The king helps the queen", "The king help the queen"),
]


def folder_of(model):
    return model_files(None, None, model)["model/config.json"].parent


@torch.no_grad()
def one_by_one(files, recogniser, text_model):
    hear = transformers.pipeline("automatic-speech-recognition", str(recogniser), device="cpu")
    tokenizer = transformers.AutoTokenizer.from_pretrained(text_model)
    model = transformers.AutoModelForCausalLM.from_pretrained(text_model)
    for file in files:
        text = hear(read_audio(file, 9))["text"].lower()
        tokens = tokenizer(
            f"{tokenizer.bos_token}{text.capitalize()}.", return_tensors="pt"
        ).input_ids
        yield text, -model(tokens, labels=tokens).loss.item() * (tokens.shape[1] - 1)


def test_each_clip_gets_its_own_transcript_and_score(tmp_path, voice):
    rows = [("id", "filename", "voice", "type", "subtype", "correct", "transcription")]
    for number, pair in enumerate(reversed(PAIRS)):  # not in the order of their lengths
        for correct, text in zip((1, 0), pair, strict=True):
            name, audio = text.replace(" ", "_"), voice.say(f"{text}.")
            rows.append((number, name, "A", "order", "order", correct, text))
            # A pair's clips are of one length, and so share a batch.
            write_wav(
                tmp_path / f"{name}.wav", np.pad(audio, (0, 40_000 - 8000 * number - len(audio)))
            )
    write_rows(tmp_path / "gold.csv", rows)
    models = folder_of("facebook/wav2vec2-base-960h"), folder_of("distilbert/distilgpt2")
    score_ceiling(tmp_path / "gold.csv", *models, Compute("cpu"), tmp_path)

    heard = pd.read_csv(tmp_path / "transcripts.csv", index_col="filename").transcript
    scores = pd.read_csv(tmp_path / "scores.txt", sep=" ", header=None, index_col=0)[1]
    texts, expected = zip(
        *one_by_one((tmp_path / f"{n}.wav" for n in heard.index), *models), strict=True
    )
    assert heard.tolist() == list(texts) and len(set(texts)) == 4
    assert scores[heard.index].tolist() == pytest.approx(expected, abs=1e-3)
