"""twins.csv, the learners' leads, the count of each word's recordings, and their caption."""

from collections.abc import Mapping, Sequence
from itertools import combinations, product
from pathlib import Path

import pandas as pd

from speechsyntax.corpora.inventory import name_of
from speechsyntax.evaluation.outcomes import Outcomes
from speechsyntax.evaluation.score_files import read_stored
from speechsyntax.evaluation.scorers import Role, Scorer
from speechsyntax.evaluation.tables import adjusted
from speechsyntax.io.tables import read_table
from speechsyntax.models.family import Described
from speechsyntax.stimuli.words.word_files import LeftOut
from speechsyntax.twins import grammar as cells
from speechsyntax.twins.about import TWIN, CellAbout, Contrast, TwinsAbout, learners_in, title_of
from speechsyntax.twins.grammar import CELLS, Versions, tested_pairs
from speechsyntax.twins.lexicon import Lexicon
from speechsyntax.twins.takes import BOTH, FATE_COLUMNS

DIFFERENCES = (
    "rule", "test", "scorer", "difference", "low", "high", "accuracy", "compared_accuracy",
    "compared_with", "pairs", "seeds", "data",
)  # fmt: skip
LEADS = ("rule", "test", "scorer", "over", "lead", "low", "high", "p")


def outcomes_of(stimuli: Path, scores: Mapping[Scorer, Path]) -> Outcomes:
    outcomes = Outcomes(stimuli / "gold.csv", "twins")
    for scorer, folder in scores.items():
        outcomes.add(scorer, read_stored(folder, outcomes.design.gold).wins)
    return outcomes


def differences(outcomes: Outcomes, contrasts: Sequence[Contrast], data: str) -> pd.DataFrame:
    design, rows = outcomes.design, []
    for cell, contrast in product(CELLS, contrasts):
        first, second = outcomes.by_seed(contrast.first), outcomes.by_seed(contrast.second)
        difference = design.difference(first, second, cell.phenomenon)
        accuracies = [design.estimate(means, cell.phenomenon).mean for means in (first, second)]
        facts = contrast.compared_with, design.pairs[cell.phenomenon], len(first), data
        rows.append((*cell, contrast.name, *difference.row(), *accuracies, *facts))
    return pd.DataFrame(rows, columns=DIFFERENCES)


def leads(outcomes: Outcomes, contrasts: Sequence[Contrast], data: str) -> pd.DataFrame:
    """For each two learners, the later one's difference minus the earlier one's, pair by pair."""
    # The share of pairs in which a model follows its own language: (1 + the difference) / 2.
    following = {
        contrast.name: (outcomes.by_seed(contrast.first) + 1 - outcomes.by_seed(contrast.second))
        / 2
        for contrast in contrasts
        if contrast.first.role == Role.LEARNER and contrast.compared_with == TWIN
    }
    rows = []
    for cell, (other, name) in product(CELLS, combinations(following, 2)):
        half = outcomes.design.difference(following[name], following[other], cell.phenomenon)
        lead = [2 * value for value in half.row()]
        rows.append((*cell, name, other, *lead, half.p_value(0)))
    table = pd.DataFrame(rows, columns=LEADS)
    return table.assign(p_holm=adjusted(table, ["scorer", "over"]), data=data)


def drop_reasons(lexicon: Lexicon, takes: Path, left_out: LeftOut) -> pd.DataFrame:
    read = read_table(takes / "takes.csv", FATE_COLUMNS).astype({"recordings": int})
    table = pd.DataFrame([*read.itertuples(index=False), *left_out], columns=list(FATE_COLUMNS))
    table = table.groupby(["word", "fate"], as_index=False).sum()
    classes = {name_of(word): kind for word, kind in lexicon.class_of_each().items()}
    table.insert(1, "class", table.word.map(classes).fillna("unused"))
    return table.sort_values(["class", "word"], kind="stable")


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
