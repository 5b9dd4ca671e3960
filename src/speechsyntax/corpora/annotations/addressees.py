"""To whom an utterance is spoken, in ACLEW's codes, and so which kind of speech it is."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from speechsyntax.config.errors import UserError, some_of
from speechsyntax.config.schema import Corpus
from speechsyntax.corpora.segments import subcorpus_of

RECORDED_CHILD, CHILD, OTHERS = "T", "C", ("A", "O", "P")
IN_WORDS = {"CHILD": CHILD, "CDS": CHILD, "ADULT": "A", "ADS": "A", "PET": "P", "OTHER": "O"}
EVERY_ADDRESSEE = {"ALL"}


def addressee_codes(cell: str) -> set[str]:
    codes = {code.strip().upper() for code in cell.split(",")} - {""}
    return {IN_WORDS.get(code, code) for code in codes}


def are_addressees(cells: Iterable[str]) -> bool:
    """Whether a column reads like ACLEW's codes, for a child and for an adult."""
    codes = addressee_codes(",".join(cells))
    has_both = "A" in codes and bool(codes & {RECORDED_CHILD, CHILD})
    return has_both and codes <= {RECORDED_CHILD, CHILD, *OTHERS, "B", "U", "NA"}


def picks_addressees(corpus: Corpus) -> bool:
    if corpus.addressees:
        return addressee_codes(",".join(corpus.addressees)) != EVERY_ADDRESSEE
    return corpus.speech in ("child-directed", "overheard")


def with_addressees(corpus: Corpus, root: Path, cells: Mapping[str, Iterable[str]]) -> Corpus:
    """With the codes that make its kind of speech. `cells` has those written in each file."""
    if not picks_addressees(corpus):
        return replace(corpus, addressees=())
    if corpus.addressees or not cells:
        return corpus
    used = {file: addressee_codes(",".join(written)) for file, written in cells.items()}
    if not any(used.values()):
        note = f"no addressee is annotated, so all adults' speech is taken as {corpus.speech}"
        print(f"{root}: {note}.", file=sys.stderr)
        return corpus
    own_child = _code_of_the_recorded_child(root, used)
    others = tuple(code for code in (*OTHERS, CHILD) if code != own_child)
    return replace(corpus, addressees=others if corpus.speech == "overheard" else (own_child,))


def _code_of_the_recorded_child(root: Path, used: Mapping[str, set[str]]) -> str:
    """T where the corpus uses it, since C is then another child. Otherwise C."""
    with_t = [file for file, codes in used.items() if RECORDED_CHILD in codes]
    if not with_t:
        return CHILD
    without = [file for file, codes in used.items() if codes & {CHILD, RECORDED_CHILD} == {CHILD}]
    by_folder: dict[str, set[str]] = defaultdict(set)
    for file in (*with_t, *without):
        by_folder[subcorpus_of(file)] |= used[file]
    if len(without) > len(with_t) or any(RECORDED_CHILD not in seen for seen in by_folder.values()):
        raise UserError(
            f"{root}: the addressee C may be the recorded child or another, since T is used in "
            f"{some_of(with_t, 3)} but not in {some_of(without, 3)}. List the codes to keep, as in "
            "`addressees: [T]` or `addressees: [T, C]`, or make two corpora."
        )
    return RECORDED_CHILD
