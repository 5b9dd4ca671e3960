"""Sets of pairs, and simulated models whose true accuracy is known."""

import random as chance
from functools import lru_cache
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse, special
from sounds import write_rows

from speechsyntax.evaluation.accuracy import Design
from speechsyntax.stimuli.gold import SYNTACTIC


def write_gold(path, pairs, voices="B", items=None):
    """`pairs` are (phenomenon, good, bad)."""
    rows = [
        (number, f"{text.replace(' ', '_')}_{voice}", voice, phenomenon, correct, text)
        for number, (phenomenon, good, bad) in enumerate(pairs)
        for voice in voices
        for correct, text in ((1, good), (0, bad))
    ]
    if items is None:
        write_rows(path, [SYNTACTIC, *rows])
    else:
        write_rows(path, [(*SYNTACTIC, "item"), *((*row, items[row[0]]) for row in rows)])
    return path


def design_of(folder, pairs, voices="B", items=None):
    return Design(write_gold(folder / "gold.csv", [("t", *pair) for pair in pairs], voices, items))


def crossed(good, bad, *sizes):
    return [(good.format(*own), bad.format(*own)) for own in product(*map(range, sizes))]


def order(adjectives, nouns):
    return crossed("el a{0} n{1}", "el n{1} a{0}", adjectives, nouns)


def agreement(nouns, verbs):
    singular = crossed("de n{0} v{1}t", "de n{0} v{1}en", nouns, verbs)
    return singular + crossed("de n{0}s v{1}en", "de n{0}s v{1}t", nouns, verbs)


def free_sentences(count):
    """As a linguist writes them: no template, and a few words that recur."""
    random, pairs = chance.Random(0), []
    for _ in range(count):
        words = random.choices(range(2000), 1 / np.arange(1, 2001), k=random.randint(4, 9))
        words = [f"w{word}" for word in words]
        place = random.randrange(len(words))
        good, bad = ([*words[:place], f"x{random.randrange(10**6)}", *words[place:]] for _ in "gb")
        pairs.append((" ".join(good), " ".join(bad)))
    return pairs


LAB_SETS = {
    "2 × 12 words": order(2, 12),
    "4 × 4 words": order(4, 4),
    "4 × 10 words": order(4, 10),
    "6 × 6 words": order(6, 6),
    "40 of 10 × 10 words": chance.Random(0).sample(order(10, 10), 40),
    "agreement, 8 × 8": agreement(8, 8),
    "one form, 8 × 5": crossed("de n{0} v{1}t", "de n{0} v{1}en", 8, 5),
    "animacy, 8 × 8": crossed("the a{0} laughs", "the b{1} laughs", 8, 8),
    "4 items in 6 conditions": crossed("a{0} b{0} c{0} x{1}", "a{0} b{0} c{0} y{1}", 4, 6),
    "10 items": crossed("n{0} v{0}t", "n{0} v{0}en", 10),
    "24 items": crossed("n{0} v{0}t", "n{0} v{0}en", 24),
    "24 items, each thrice": crossed("n{0} v{0}t", "n{0} v{0}en", 24) * 3,
    "60 free sentences": free_sentences(60),
    "30 × 2 words": order(30, 2),
    "40 × 1 words": order(40, 1),
    "2 items in 12 conditions": crossed("a{0} b{0} c{0} x{1}", "a{0} b{0} c{0} y{1}", 2, 12),
    "one word in most pairs": [
        (f"n{n * (n > 79)} x{n}", f"n{n * (n > 79)} y{n}") for n in range(99)
    ],
}


# No other words could take their place, so the truth is the accuracy given their effects.
TEMPLATE_WORDS = {"the", "el", "de", "laughs", "each", "many", "himself", "herself", "themselves"}


class Listener:
    """Each word in each position has an effect, and each clip has noise, all N(0, 1).

    With `liking`, each word of a pair also helps or harms the grammatical sentence by so much.
    `strength` is the spread of the words' effects, and `fixed` the words that have no substitute.
    """

    def __init__(self, design, liking=0.0, strength=1.0, fixed=TEMPLATE_WORDS):
        rows, columns, signs, kinds, named = _effects_in(design)
        weights = signs * np.array([strength, liking, 1])[kinds]
        self.design, self.effects = design, sparse.csr_array((weights, (rows, columns)))
        self.is_fixed = np.array([name[-1] in fixed for name in named])
        self.spread = np.sqrt(self.effects**2 @ ~self.is_fixed)
        self.whole_spread = np.sqrt((self.effects**2).sum(axis=1))

    def run(self, random, accuracy=0.5):
        """The outcome of each trial, and its probability. `accuracy` may differ by trial."""
        drawn = random.normal(size=self.effects.shape[1])
        fixed = self.effects @ (drawn * self.is_fixed)
        # Over all runs, the probability is then `accuracy`.
        lead = special.ndtri(accuracy) * self.whole_spread
        wins = 1.0 * (self.effects @ drawn + lead > 0)
        return wins, special.ndtr((fixed + lead) / self.spread)


@lru_cache(maxsize=1)  # several listeners in turn hear one design
def _effects_in(design):
    """For each effect on a trial: its row, column, sign and kind. Then each column's name."""
    trials = design.gold.trials
    good, bad = (texts.str.lower().str.split() for texts in (trials.good_text, trials.bad_text))
    effects = [
        [
            *((("at", *own), 1) for own in enumerate(right)),
            *((("at", *own), -1) for own in enumerate(wrong)),
            *((("liked", word), 1) for word in dict.fromkeys(right)),
            (("clip", clips[0]), 1),
            (("clip", clips[1]), -1),
        ]
        for right, wrong, *clips in zip(good, bad, trials.good, trials.bad, strict=True)
    ]
    rows = np.repeat(np.arange(len(effects)), list(map(len, effects)))
    names, signs = zip(*(effect for own in effects for effect in own), strict=True)
    columns, named = pd.factorize(pd.Series(names))
    kinds = np.array([("at", "liked", "clip").index(name[0]) for name in named])
    return rows, columns, np.array(signs), kinds[columns], list(named)


def larger_set(dev, pairs=8640):
    """As BabySLM's test set is made: whole 2 × 2 sets of dev's templates, filled with its words."""
    random, found = chance.Random(0), []
    for phenomenon, own in dev.trials.groupby("phenomenon"):
        good, bad = own.good_text.str.split(), own.bad_text.str.split()
        words = [sorted(set(place)) for place in zip(*good, strict=True)]
        if phenomenon.endswith("order"):
            sets = [[(f"The {a} {b}", f"The {b} {a}")] for a, b in product(*words[1:])]
        else:
            sets = _agreement_sets(words, list(zip(good, bad, strict=True)))
        wanted = round(pairs * len(own) / len(dev.trials))
        random.shuffle(sets)
        found += [(phenomenon, *pair) for whole in sets for pair in whole][:wanted]
    return found


def _agreement_sets(words, pairs):
    swaps = {}
    for good, bad in pairs:
        ((place, right, wrong),) = [
            (place, *own)
            for place, own in enumerate(zip(good, bad, strict=True))
            if len({*own}) > 1
        ]
        swaps.setdefault(place, set()).add((right, wrong))
    (first, firsts), (second, seconds) = sorted(swaps.items())
    grammatical = {(good[first], good[second]) for good, _ in pairs}
    agreeing = [
        (a, b)
        for a, b in product(sorted(firsts), sorted(seconds))
        if a[0] < a[1] and {(a[0], b[0]), (a[1], b[1])} <= grammatical
    ]
    others = [[""] if place in swaps else own for place, own in enumerate(words)]

    def said(frame, one, other):
        return " ".join({first: one, second: other}.get(p, word) for p, word in enumerate(frame))

    return [
        [
            (said(frame, a[side], b[side]), wrong)
            for side in (0, 1)
            for wrong in (said(frame, a[1 - side], b[side]), said(frame, a[side], b[1 - side]))
        ]
        for (a, b), frame in product(agreeing, product(*others))
    ]


KINDS = ("order", "replaced", "in place", "counterbalanced")
LAYOUTS = ("crossed", "drawn", "skewed", "nested")


def random_design(random, kind, layout, has_item):
    """Pairs with 1 to 60 words in each of two or three slots; their items; and their frame.

    The kind says what tells a pair's sentences apart. The slots that do not only vary by pair.
    """
    # Small slots are the hard ones, so they are drawn more often.
    sizes = 1 + (60 * random.random(random.integers(2, 4)) ** 2).astype(int)
    most = random.integers(20, 400)
    if layout == "crossed":
        cells = random.permutation(sizes.prod())[: 2 * most]
        chosen = np.transpose(np.unravel_index(cells, sizes))
    elif layout == "nested":
        chosen = np.arange(sizes.max())[:, None] % sizes
    else:
        odds = [1 / np.arange(1, size + 1) ** (1.5 * (layout == "skewed")) for size in sizes]
        chosen = np.transpose([random.choice(len(p), most, p=p / p.sum()) for p in odds])
    templates = {
        "order": [("the a{0} b{1}", "the b{1} a{0}")],
        "replaced": [("the a{0} b{1}t", "the a{0} b{1}en")],
        "in place": [("the a{0} b{1} x{pair}", "the a{0} b{1} y{pair}")],
        "counterbalanced": [
            ("the a{0} b{1}t", "the a{0} b{1}en"),
            ("the a{0}s b{1}en", "the a{0}s b{1}t"),
        ],
    }[kind]
    third = " c{2}" * (len(sizes) == 3)
    pairs = [
        tuple((text + third).format(*words, pair=number) for text in template)
        for number, words in enumerate(chosen)
        for template in templates
    ]
    items = np.repeat(chosen[:, 0], len(templates)) if has_item else None
    # The frame: a slot's only word, unless it moves or is replaced one way.
    staying = {"order": "c", "replaced": "ac", "in place": "abc", "counterbalanced": "bc"}[kind]
    alone = [
        f"{slot}{words[0]}{ending}"
        for slot, words in zip("abc", chosen.T, strict=False)
        for ending in ("", "t", "en")
        if slot in staying and len(set(words)) == 1
    ]
    return pairs, items, {"the", *alone}
