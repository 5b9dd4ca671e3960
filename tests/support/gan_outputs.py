"""Tables of outputs from a generator and two listeners whose behaviour a test chooses."""

import numpy as np
import pandas as pd

from speechsyntax.config.schema import Code, Experiment
from speechsyntax.gan.listening.blind import with_clips
from speechsyntax.gan.model.codes import code_text, sweep_codes

WORDS = ("a", "b", "c", "d", "e")
EXPERIMENT = Experiment(words=WORDS)
CALIBRATION = pd.DataFrame({"kind": ["1 word", "2 words", "3 words"]}).assign(
    exact=0.95, count_right=0.96, extra_words=0.01
)
CALIBRATIONS = {"transcriber": CALIBRATION, "recogniser": CALIBRATION}
FIVE_ENTRIES = Code()


def outputs_where(say, code=FIVE_ENTRIES, sizes=(1, 5), samples=10, seeds=1):
    """`say` gives the transcript for a condition and a code. Both listeners hear the same."""
    rows = [
        (condition, code_text(vector), sample, on_grid, seed, say(condition, np.array(vector)))
        for seed in range(seeds)
        for condition in ("trained", "surrogate", "noise", "untrained")
        for vector, on_grid in sweep_codes(code, sizes, []).items()
        for sample in range(samples)
        if on_grid or condition in ("trained", "surrogate")
    ]
    columns = ["condition", "code", "sample", "on_grid", "seed", "transcript"]
    outputs = pd.DataFrame(rows, columns=columns)
    return with_clips(
        outputs.assign(
            experiment="x",
            model="run-" + outputs.seed.astype(str),
            labelled_by="model-labelled",
            model_transcript=outputs.transcript,
            recogniser_transcript=outputs.transcript,
            words=outputs.transcript.str.count(" ") + 1,
            word_times="0.5",
            clipped=0.0,
        )
    )


def concatenating(condition, code):
    if condition != "trained":
        return "unintelligible"
    return "a b" if code.min() < 0 else WORDS[code.argmax()]
