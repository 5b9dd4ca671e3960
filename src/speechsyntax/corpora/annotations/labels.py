"""The schemes by which speakers and addressees are labelled, in terms of CHAT's roles."""

import re
from collections.abc import Iterable

from speechsyntax.corpora.roles import ROLES
from speechsyntax.settings.schema import Speech

ANY_SPEECH = "speech"  # the Voice Type Classifier lays it over its other labels
SCHEMES = {
    # ACLEW, by sex, age and number
    r"[fmu]a\d+": "Adult",
    r"[fmu]c\d+": "Child",
    r"[fmu]u\d+": "Uncertain",
    r"ee\d+": "Media",
    # The Voice Type Classifier and ChildProject. They differ on which child CHI is.
    "fem|mal": "Adult",
    "kchi": "Target_Child",
    "chi|och": "Child",
    f"na|{ANY_SPEECH}": "Unidentified",
    # CHAT's usual codes
    "mot": "Mother",
    "fat": "Father",
    "grm": "Grandmother",
    "grf": "Grandfather",
    "adu": "Adult",
    "inv": "Investigator",
    "bro": "Brother",
    "sis": "Sister",
    "sib": "Sibling",
}
RECORDED_CHILD, CHILD, OTHERS = "T", "C", ("A", "O", "P")
ADDRESSEES = {"CHILD": CHILD, "CDS": CHILD, "ADULT": "A", "ADS": "A", "PET": "P", "OTHER": "O"}


def role_of(label: str) -> str:
    """Empty if no scheme has the label."""
    label = label.casefold()
    coded = (role for pattern, role in SCHEMES.items() if re.fullmatch(pattern, label))
    return ROLES.get(label) or next(coded, "")


def addressee_codes(cell: str) -> set[str]:
    codes = {code.strip().upper() for code in cell.split(",")} - {""}
    return {ADDRESSEES.get(code, code) for code in codes}


def addressees_for(speech: Speech | None, cells: Iterable[str]) -> tuple[str, ...]:
    """Those to keep, given all that a corpus has. With none, any is kept."""
    used = {code for cell in cells for code in addressee_codes(cell)}
    if not used or speech not in ("child-directed", "overheard"):
        return ()
    # Where the recorded child has a code of its own, C is another child.
    own_child = RECORDED_CHILD if RECORDED_CHILD in used else CHILD
    if speech == "child-directed":
        return (own_child,)
    return tuple(code for code in (*OTHERS, CHILD) if code != own_child)
