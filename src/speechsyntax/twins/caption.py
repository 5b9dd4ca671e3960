"""The words that go with the twins' table: what made it, and what each test is."""

import pandas as pd

from speechsyntax.models.family import Described
from speechsyntax.twins import cells
from speechsyntax.twins.about import CellAbout, TwinsAbout, learners_in, title_of
from speechsyntax.twins.grammar import Versions, tested_pairs
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.takes import BOTH


def about_twins(
    table: pd.DataFrame,
    drop_reasons: pd.DataFrame,
    lexicon: Lexicon,
    data: str,
    training: str,
    learners: dict[str, Described],
) -> TwinsAbout:
    seeds, control = table.seeds.max(), _positive_control(table)
    single_takes = (drop_reasons.fate == BOTH).sum()
    caption = (
        "Two made-up languages have the same words and opposite rules: adjectives come before or "
        "after nouns, and a verb has its noun's gender or the other one. A model is trained on "
        "each, and both are asked which sentence of a pair is likelier. Accuracy is how often a "
        "model picks the language's sentence. A difference of 1 means that each model always "
        "follows its own rule, and 0 that the rule it heard made no difference. "
        f"Data: {data}; {len(lexicon.words)} words, tested in takes that were not heard"
        + (f", except for {single_takes} with only one take. " if single_takes else ". ")
        + f"Learners: {'; '.join(learner.what for learner in learners.values())}. "
        + f"Training: {training}. 95% intervals over words"
        + (f" and {seeds} seeds. " if seeds > 1 else "; one seed. ")
        + control
    )
    examples: dict[cells.Cell, Versions] = {}
    for cell, pair in tested_pairs(lexicon):
        examples.setdefault(cell, pair)
    explained = [
        CellAbout(*cell, description, *map(" ".join, examples[cell]))
        for cell, description in cells.DESCRIPTIONS.items()
    ]
    return TwinsAbout(data, caption, control, explained, learners)


def _positive_control(table: pd.DataFrame) -> str:
    found = table.set_index(["rule", "test", "scorer"]).difference
    bar = cells.POSITIVE_CONTROL_BAR
    differences = {
        title_of(name): found[*cells.POSITIVE_CONTROL, name] for name in learners_in(table.scorer)
    }
    listed = ", ".join(f"{value:.3f} for {name}" for name, value in differences.items())
    numbers = f"the difference must be {bar} or more, and is {listed}."
    if failed := [name for name, value in differences.items() if value < bar]:
        return (
            f"The positive control FAILED for {' and '.join(failed)}: {numbers} So there, a "
            "difference near 0 in another test says nothing of that rule. Raise twins.steps, or "
            "use recordings that vary less."
        )
    return f"The positive control is met: {numbers}"
