"""Usage: python benchmarks/transcriber.py WORD_FOLDER [ENCODER...]

Compares encoders for the transcriber on held-out speakers, with a folder for each word. The last
three words are kept out of the vocabulary, to see what becomes of words that it does not know.
"""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download

from speechsyntax.config.schema import Compute, Transcriber
from speechsyntax.gan.listening.calibration import calibrate
from speechsyntax.gan.listening.listening_items import ItemMaker
from speechsyntax.gan.listening.transcriber import build_transcriber
from speechsyntax.stimuli.words.tokens import read_tokens
from speechsyntax.stimuli.words.word_files import find_word_files
from speechsyntax.training.device import choose_hardware

ENCODERS = ["log-mel", "openai/whisper-tiny"]

root = Path(sys.argv[1])
words = sorted(folder.name for folder in root.iterdir() if folder.is_dir())
tokens, _ = read_tokens(root, find_word_files(root, words).files, words)
known = [token for token in tokens if token.word in words[:-3]]
unknown = [token for token in tokens if token.word in words[-3:]]
hardware = choose_hardware(Compute(threads=torch.get_num_threads()))

print("encoder,count_right,exact,noise_rejected,reversed_rejected,unknown_rejected,seconds")
for name in sys.argv[2:] or ENCODERS:
    files = ["config.json", "model.safetensors"]
    whisper = None if name == "log-mel" else Path(snapshot_download(name, allow_patterns=files))
    started = time.monotonic()
    transcriber = build_transcriber(known, whisper, Transcriber().training_items, hardware)
    seconds = time.monotonic() - started
    table = calibrate(transcriber.transcribe, known, 200).set_index("kind")
    maker = ItemMaker(unknown, transcriber.canvas, seed=2)
    heard = transcriber.transcribe(
        np.stack([maker.calibration_item("1 word")[0] for _ in range(200)])
    )
    spoken = table.loc[["1 word", "2 words", "3 words"]].mean()
    shares = [spoken.count_right, spoken.exact, *table.exact[["noise", "reversed speech"]]]
    shares.append(heard.count("unintelligible") / len(heard))
    print(name, *(f"{share:.3f}" for share in shares), round(seconds), sep=",", flush=True)
