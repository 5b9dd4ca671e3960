"""The demo's words and templates: minimal pairs for six phenomena, and sentences to train on."""

import csv
import random
from itertools import product
from pathlib import Path

# Singular and plural, masculine then feminine.
PEOPLE = [
    (("king", "kings"), ("queen", "queens")),
    (("son", "sons"), ("daughter", "daughters")),
    (("father", "fathers"), ("mother", "mothers")),
    (("husband", "husbands"), ("wife", "wives")),
    (("nephew", "nephews"), ("niece", "nieces")),
    (("wizard", "wizards"), ("witch", "witches")),
    (("lord", "lords"), ("lady", "ladies")),
    (("grandpa", "grandpas"), ("grandma", "grandmas")),
]
REFLEXIVES = ("himself", "herself")
ANIMALS = [
    "rabbit", "tiger", "pony", "goat", "kitten", "monkey", "spider", "whale", "lion", "turtle",
    "frog", "owl", "bear", "pig", "camel", "parrot",
]  # fmt: skip
ADJECTIVES = [
    "tiny", "brave", "sleepy", "muddy", "clever", "gentle", "hungry", "noisy", "proud", "young",
    "shy", "tall", "calm", "funny", "kind", "quick",
]  # fmt: skip
INTRANSITIVES = [
    "jumps", "waits", "laughs", "swims", "hides", "sings", "listens", "yawns", "climbs", "wanders",
    "sneezes", "giggles", "arrives", "naps", "crawls", "shivers",
]  # fmt: skip
# Plain, third person and past.
TRANSITIVES = [
    ("help", "helps", "helped"), ("find", "finds", "found"), ("feed", "feeds", "fed"),
    ("draw", "draws", "drew"), ("hear", "hears", "heard"), ("hug", "hugs", "hugged"),
    ("tickle", "tickles", "tickled"), ("paint", "paints", "painted"),
    ("warm", "warms", "warmed"), ("cover", "covers", "covered"), ("hold", "holds", "held"),
    ("thank", "thanks", "thanked"), ("scare", "scares", "scared"), ("calm", "calms", "calmed"),
    ("blame", "blames", "blamed"), ("lift", "lifts", "lifted"),
]  # fmt: skip
Pair = tuple[str, str]


def _blocks() -> dict[str, list[list[Pair]]]:
    """An agreement block is 2 × 2: each form is grammatical in one pair and not in the other."""

    def crossed(template: str, first: Pair, second: Pair) -> list[Pair]:
        (a, b), (with_a, with_b), fill = first, second, template.format
        return [(fill(a, with_a), fill(a, with_b)), (fill(b, with_b), fill(b, with_a))]

    nouns = [(animal, "ponies" if animal == "pony" else f"{animal}s") for animal in ANIMALS]
    people = [
        (forms, reflexive)
        for couple in PEOPLE
        for forms, reflexive in zip(couple, REFLEXIVES, strict=True)
    ]
    return {
        "adj_noun_order": [
            [(f"The {a} {n}", f"The {n} {a}")] for a, n in product(ADJECTIVES, ANIMALS)
        ],
        "noun_verb_order": [
            [(f"The {n} {v}", f"The {v} {n}")] for n, v in product(ANIMALS, INTRANSITIVES)
        ],
        "anaphor_gender_agreement": [
            crossed(f"The {{}} {verb[1]} {{}}", (he[0], she[0]), REFLEXIVES)
            for (he, she), verb in product(PEOPLE, TRANSITIVES)
        ],
        "anaphor_number_agreement": [
            crossed(f"The {{}} {verb[2]} {{}}", forms, (reflexive, "themselves"))
            for (forms, reflexive), verb in product(people, TRANSITIVES)
        ],
        "determiner_noun_agreement": [
            crossed(f"{{}} {adjective} {{}}", ("Each", "Many"), forms)
            for adjective, forms in product(ADJECTIVES, nouns)
        ],
        "noun_verb_agreement": [
            crossed(f"The {{}} {{}} the {ANIMALS[(i + j + 1) % 16]}", forms, (verb[1], verb[0]))
            for (i, (forms, _)), (j, verb) in product(enumerate(people), enumerate(TRANSITIVES))
        ],
    }


def minimal_pairs(pair_set: str, count: int) -> list[tuple[str, str, str]]:
    """Phenomenon, grammatical and ungrammatical. Dev and test share no pair."""
    rows = []
    for phenomenon, blocks in _blocks().items():
        random.Random(0).shuffle(blocks)
        pairs = [pair for block in blocks[pair_set == "test" :: 2] for pair in block]
        rows += [(phenomenon, *pair) for pair in pairs[:count]]
    return rows


def write_pairs(pair_set: str, count: int, path: Path) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(
            [("phenomenon", "grammatical", "ungrammatical"), *minimal_pairs(pair_set, count)]
        )


def child_directed(chance: random.Random) -> str:
    pick = chance.choice
    animal, adjective, person = pick(ANIMALS), pick(ADJECTIVES), pick(pick(PEOPLE))[0]
    return pick(
        [
            f"look at the {adjective} {animal} !",
            f"where is your {animal} ?",
            f"can you {pick(TRANSITIVES)[0]} the {animal} ?",
            f"now the {animal} {pick(INTRANSITIVES)} .",
            f"what a {adjective} {person} !",
            f"see , the {person} {pick(TRANSITIVES)[1]} the {animal} .",
            f"{pick(['yes', 'oh dear', 'well done', 'there you go'])} .",
        ]
    )


def read_aloud(chance: random.Random) -> str:
    def clause() -> str:
        pick = chance.choice
        couple, side = pick(PEOPLE), chance.randrange(2)
        (one, many), reflexive, verb = couple[side], REFLEXIVES[side], pick(TRANSITIVES)
        return pick(
            [
                f"the {pick(ADJECTIVES)} {one} {verb[2]} {reflexive} again",
                f"many {many} {verb[0]} themselves at night",
                f"each {pick(ANIMALS)} {pick(INTRANSITIVES)} by the river",
                f"the {many} {verb[0]} the {pick(ADJECTIVES)} {pick(ANIMALS)}",
            ]
        )

    return f"{clause()}, {chance.choice(['and', 'but', 'while', 'because'])} {clause()}."
