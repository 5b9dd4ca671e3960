"""The paper's own experiments."""

from dataclasses import replace

from speechsyntax.settings.schema import Experiment

_TWO_SECONDS = Experiment(
    samples=32_768, placement="random", items_per_class=100, recordings_per_word=1
)
_TWO_WORDS = replace(
    _TWO_SECONDS, words=("greasy", "suit", "water"), pairs=True, withheld=("greasy", "suit")
)
EXPERIMENTS = {
    "one-second-one-word": Experiment(words=("oily", "rag", "suit", "water", "year"), steps=8011),
    "two-second-one-word": replace(
        _TWO_SECONDS, words=("box", "greasy", "suit", "under", "water"), steps=8956
    ),
    "two-word-fiwgan": replace(_TWO_WORDS, code="binary", code_size=3, steps=9166),
    "two-word-ciwgan": replace(_TWO_WORDS, code_size=6, steps=18_247),
}
