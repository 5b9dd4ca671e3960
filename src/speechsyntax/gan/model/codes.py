"""The codes of training, the codes of the sweep, and how a code is written."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations, product

import numpy as np

from speechsyntax.config.schema import Code

MAX_PATTERNS = 63
Vector = tuple[float, ...]
# Every code that the paper reports, by the kind and size of the model's code.
PAPER_CODES: dict[Code, list[Vector]] = {
    Code("one-hot", 5): [
        (5, 0, 0, 0, 0), (0, 5, 0, 0, 0), (0, 0, 5, 0, 0), (0, -2, -2, -2, 0),
        (-3, -2, -3, -2, 2), (-50, -50, 0, -50, 0), (-50, -50, -50, 0, 0),
        (-3, -1, -1, -1, -1), (0, 0, -40, 0, 0),
    ],
    Code("one-hot", 6): [(15, 0, 0, 0, 0, 0)],
    Code("binary", 3): [(-1, 4, 4), (0, 50, -50)],
}  # fmt: skip
PURITY_SIZE = 5.0  # the paper reads a code's word at five times its training value


def training_codes(code: Code) -> np.ndarray:
    """One-hot vectors; for fiwGAN, also those with two bits set."""
    unit = np.eye(code.code_size, dtype=np.float32)
    doubles = [a + b for a, b in combinations(unit, 2)] if code.code == "binary" else []
    return np.stack([*unit, *doubles])


def code_draws(code: Code) -> np.ndarray:
    """The equally likely draws of a code in training."""
    if not code.draw_with_replacement:
        return training_codes(code)
    unit = np.eye(code.code_size, dtype=np.float32)
    return np.stack([np.maximum(a, b) for a, b in product(unit, repeat=2)])


def sweep_codes(
    code: Code, sizes: Sequence[float], extra: Iterable[Sequence[float]]
) -> dict[Vector, bool]:
    """Each code of the sweep, and whether it is on the grid: patterns × sizes × signs."""
    trained = [tuple(row) for row in training_codes(code).tolist()]
    patterns = set(trained)
    if 2**code.code_size - 1 <= MAX_PATTERNS:
        patterns |= set(product((0.0, 1.0), repeat=code.code_size)) - {(0.0,) * code.code_size}
    random = np.random.default_rng(0)
    while len(patterns) < min(MAX_PATTERNS, 2**code.code_size - 1):
        drawn = random.integers(2, size=code.code_size)
        patterns |= {tuple(drawn.astype(float).tolist())} if drawn.any() else set()

    def scaled(vector: Sequence[float], factor: float = 1.0) -> Vector:
        # Rounded as it is written, and never minus zero, so that a code has one name.
        return tuple(float(f"{factor * entry:g}") + 0.0 for entry in vector)

    ordered = sorted(patterns, key=lambda pattern: (sum(pattern), pattern[::-1]))
    codes = {scaled(p, sign * size): True for size in sizes for sign in (1, -1) for p in ordered}
    others = [scaled(vector, size) for size in (1, PURITY_SIZE) for vector in trained]
    others += [
        scaled(vector) for vector in (*PAPER_CODES.get(Code(code.code, code.code_size), []), *extra)
    ]
    return codes | {vector: False for vector in others if vector not in codes}


def code_text(vector: Iterable[float]) -> str:
    # The brackets keep a spreadsheet from reading a leading minus as a formula.
    return "[" + " ".join(f"{entry + 0.0:g}" for entry in vector) + "]"


def parse_code(text: str) -> Vector:
    entries = re.split(r"[\s,;]+", text.replace("−", "-").strip("[]() "))
    return tuple(float(entry) for entry in entries)
