"""Three rules, each with two tests. A rule with one of its tests is a cell."""

from typing import NamedTuple

ORDER, ADJACENT, ACROSS = "word order", "adjacent agreement", "agreement across a word"
UNHEARD, NEW_POSITION = "unheard combinations", "new position"


class Cell(NamedTuple):
    rule: str
    test: str

    @property
    def phenomenon(self) -> str:
        """Its name in the gold file."""
        return f"{self.rule} {self.test}".replace(" ", "_")


POSITIVE_CONTROL = Cell(ORDER, UNHEARD)
POSITIVE_CONTROL_BAR = 0.3
DESCRIPTIONS = {
    Cell(ORDER, UNHEARD): (
        "The adjective comes before its noun; in the twin, after it. Both words were heard in "
        "such phrases, but never together."
    ),
    Cell(ORDER, NEW_POSITION): (
        "The same order, with an adjective and a noun that were heard only in the middle of "
        "another kind of sentence, whose last word shows their class."
    ),
    Cell(ADJACENT, UNHEARD): (
        "The verb has the gender of the noun just before it; in the twin, the other gender. "
        "The noun was heard with other verbs, but with neither of these."
    ),
    Cell(ADJACENT, NEW_POSITION): (
        "The same agreement, with a noun that was never heard with a verb. Another kind of "
        "sentence shows its gender."
    ),
    Cell(ACROSS, UNHEARD): (
        "The verb agrees with the noun across an adverb, which tells nothing of gender. The "
        "noun was heard with other verbs, but with neither of these."
    ),
    Cell(ACROSS, NEW_POSITION): (
        "The same agreement across an adverb, with a noun that was never heard with a verb. "
        "Another kind of sentence shows its gender."
    ),
}
CELLS = list(DESCRIPTIONS)
