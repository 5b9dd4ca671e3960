"""Whether the answer can be heard: score(clip) = log P(what a recogniser writes down for it).

Both models learned from text, so this is no learner, and it explains nothing away.
"""

from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
import transformers

from speechsyntax.config.schema import SAMPLE_RATE, Compute
from speechsyntax.evaluation.words import words_of
from speechsyntax.io.audio import read_audio
from speechsyntax.io.progress import with_progress
from speechsyntax.io.tables import write_table
from speechsyntax.sources.model_loading import loaded
from speechsyntax.stimuli.gold import Gold, read_gold
from speechsyntax.stimuli.locate import MAX_STIMULUS_SECONDS, audio_in
from speechsyntax.stimuli.stored import write_score_file
from speechsyntax.training.device import scoring_device

# Of the distinct words. An English text model has a token of its own for most English words.
ENGLISH_SHARE = 2 / 3
SHORTEST_TELLING_WORD = 3  # any two letters are a token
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
        score = cache(partial(log_probability, model, tokenizer))
        scores = {name: score(text) for name, text in heard.items()}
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
def log_probability(model: Any, tokenizer: Any, words: str) -> float:
    """Of the words as a whole sentence, summed over its tokens."""
    tokens = tokenizer.encode(f"{words.capitalize()}.", add_special_tokens=False)
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    ids = torch.tensor([start, *tokens], device=model.device)
    logits = model(ids[None]).logits[0, :-1]
    return -float(torch.nn.functional.cross_entropy(logits, ids[1:], reduction="sum"))


@torch.no_grad()
def _transcripts(gold: Gold, audio: Path, recogniser: Path, device: torch.device) -> dict[str, str]:
    """One clip at a time: padding would change what wav2vec 2.0 hears."""
    processor = loaded(transformers.AutoProcessor, recogniser, NEEDED)
    model = loaded(transformers.AutoModelForCTC, recogniser, NEEDED).to(device)
    files, heard = audio_in(audio), {}
    for name in with_progress(gold.filenames, "stimuli"):
        samples = read_audio(files[name], MAX_STIMULUS_SECONDS)
        samples = np.pad(samples, (0, max(0, SAMPLE_RATE // 10 - len(samples))))
        inputs = processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        letters = model(**inputs.to(device)).logits.argmax(-1)
        heard[name] = processor.batch_decode(letters)[0].lower()
    return heard
