"""The words that both languages share, and their classes."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain

CLASSES = 6  # each of `class_size` words
FRAME_WORDS = 4
Words = tuple[str, ...]


@dataclass(frozen=True)
class Lexicon:
    """Nouns and verbs alternate between two genders. New words are heard only in the frame."""

    adjectives: Words
    new_adjectives: Words
    nouns: Words
    new_nouns: Words
    verbs: Words
    adverbs: Words
    frame: Words  # its first word; its last after a noun of each gender, and after an adjective

    @property
    def words(self) -> Words:
        return tuple(chain(*astuple(self)))

    def class_of_each(self) -> dict[str, str]:
        found = dict.fromkeys(self.adjectives, "adjective")
        found |= dict.fromkeys(self.new_adjectives, "new adjective")
        gendered = {"noun": self.nouns, "new noun": self.new_nouns, "verb": self.verbs}
        for name, words in gendered.items():
            found |= {word: f"{name}, gender {place % 2 + 1}" for place, word in enumerate(words)}
        return found | dict.fromkeys(self.adverbs, "adverb") | dict.fromkeys(self.frame, "frame")


def words_needed(class_size: int) -> int:
    return CLASSES * class_size + FRAME_WORDS


def dealt_out(words: Sequence[str], class_size: int) -> Lexicon:
    """The first words become adjectives, the next new adjectives, and so on."""
    needed = tuple(words[: words_needed(class_size)])
    return Lexicon(*(needed[at : at + class_size] for at in range(0, len(needed), class_size)))


# The meanings are only for the reader: animals are one gender, and things the other.
ENGLISH = (
    "big red small happy cold young dark quick soft heavy green tall funny wet old brave",
    "blue tiny warm sad loud thin yellow clean hard pretty short rich angry flat nice gentle",
    "dog cup horse table rabbit shoe mouse lamp tiger box sheep window frog key bird chair",
    "cat spoon lion door monkey hat fox basket goat pencil whale bed duck rope snake jar",
    "runs falls sleeps breaks jumps shines eats rolls hides melts swims turns barks opens "
    "climbs drips",
    "often never always seldom slowly now still then also soon maybe just really gladly once "
    "nearly",
)
ENGLISH_FRAME = ("say", "please", "thanks", "again")


def english(class_size: int) -> Lexicon:
    words = [word for listed in ENGLISH for word in listed.split()[:class_size]]
    return dealt_out([*words, *ENGLISH_FRAME], class_size)
