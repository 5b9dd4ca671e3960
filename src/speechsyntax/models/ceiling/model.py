"""Whether the answer can be heard: score(clip) = log P(what a recogniser writes down for it).

Both models learned from text, so this is no learner, and it explains nothing away.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
import transformers
from torch.nn.utils import parametrize

from speechsyntax.config.schema import SAMPLE_RATE, Compute
from speechsyntax.evaluation.words import words_of
from speechsyntax.io.audio import read_audio
from speechsyntax.io.progress import with_progress
from speechsyntax.io.same_length import same_length_batches
from speechsyntax.io.tables import write_table
from speechsyntax.sources.model_loading import loaded
from speechsyntax.stimuli.gold import Gold, read_gold
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS, audio_in
from speechsyntax.stimuli.stored import write_score_file
from speechsyntax.training.device import scoring_device

# Of the distinct words. An English text model has a token of its own for most English words.
ENGLISH_SHARE = 2 / 3
SHORTEST_TELLING_WORD = 3  # any two letters are a token
BATCH_SAMPLES, BATCH_TOKENS = 10 * SAMPLE_RATE, 256
NEEDED = (
    "ceiling.recogniser must be a CTC model, and ceiling.text_model a causal language model, "
    "each with its tokenizer."
)


def score_ceiling(
    gold_file: Path, recogniser: Path, text_model: Path, compute: Compute, folder: Path
) -> None:
    gold, tokenizer = read_gold(gold_file), loaded(transformers.AutoTokenizer, text_model, NEEDED)
    english = english_phenomena(gold, tokenizer)
    heard, scores = {}, {}
    if english.is_english.any():
        device = scoring_device(compute)
        heard = _transcripts(gold, gold_file.parent, recogniser, device)
        model = loaded(transformers.AutoModelForCausalLM, text_model, NEEDED).to(device)
        of_text = log_probabilities(model, tokenizer, heard.values())
        scores = {name: of_text[text] for name, text in heard.items()}
    write_table(english, folder / "english.csv")
    transcripts = pd.DataFrame({"filename": list(heard), "transcript": list(heard.values())})
    write_table(transcripts.assign(labelled_by="model-labelled"), folder / "transcripts.csv")
    write_score_file(scores.items(), folder)


def english_phenomena(gold: Gold, tokenizer: Any) -> pd.DataFrame:
    def known_share(sentences: pd.Series) -> float:
        known = [
            word.isascii()
            and any(len(tokenizer.tokenize(f" {form}")) == 1 for form in (word, word.capitalize()))
            for word in {word for text in sentences for word in words_of(text)}
            if len(word) >= SHORTEST_TELLING_WORD or not (word.isascii() and word.isalpha())
        ]
        return sum(known) / max(len(known), 1)

    shares = gold.trials.groupby("phenomenon").good_text.agg(known_share)
    shares *= gold.is_transcribed  # file names say nothing of the language
    return shares.reset_index(name="known_words").eval(
        f"is_english = known_words >= {ENGLISH_SHARE}"
    )


@torch.no_grad()
def log_probabilities(model: Any, tokenizer: Any, texts: Iterable[str]) -> dict[str, float]:
    """Of each text as a whole sentence, summed over its tokens."""
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    encoded = [
        (text, [start, *tokenizer.encode(f"{text.capitalize()}.", add_special_tokens=False)])
        for text in dict.fromkeys(texts)
    ]
    by_length = sorted(encoded, key=lambda item: len(item[1]))
    found: dict[str, float] = {}
    for batch, rows in same_length_batches(with_progress(by_length, "transcripts"), BATCH_TOKENS):
        tokens = torch.tensor(rows, device=model.device)
        logits = model(tokens[:, :-1], use_cache=False).logits
        of_tokens = logits.log_softmax(2).gather(2, tokens[:, 1:, None])
        found.update(zip(batch, of_tokens.sum((1, 2)).tolist(), strict=True))
    return found


@torch.no_grad()
def _transcripts(gold: Gold, audio: Path, recogniser: Path, device: torch.device) -> dict[str, str]:
    processor = loaded(transformers.AutoProcessor, recogniser, NEEDED)
    model = loaded(transformers.AutoModelForCTC, recogniser, NEEDED).to(device)
    files, heard = audio_in(audio), dict[str, str]()
    by_size = sorted(gold.filenames, key=lambda name: files[name].stat().st_size)
    clips = ((name, _clip(files[name])) for name in with_progress(by_size, "stimuli"))
    # Or wav2vec 2.0 normalises five million weights again for each batch. It must be loaded first.
    with parametrize.cached():
        for names, batch in same_length_batches(clips, BATCH_SAMPLES):
            inputs = processor(list(batch), sampling_rate=SAMPLE_RATE, return_tensors="pt")
            letters = model(**inputs.to(device)).logits.argmax(-1)
            heard.update(zip(names, processor.batch_decode(letters), strict=True))
    return {name: heard[name].lower() for name in gold.filenames}


def _clip(file: Path) -> np.ndarray:
    samples = read_audio(file, MAX_STIMULUS_SECONDS)
    return np.pad(samples, (0, max(0, SAMPLE_RATE // 10 - len(samples))))
