"""The schemes by which speakers are labelled, in terms of CHAT's roles."""

import re

from speechsyntax.corpora.roles import ROLES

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


def role_of(label: str) -> str:
    """Empty if no scheme has the label."""
    label = label.casefold()
    coded = (role for pattern, role in SCHEMES.items() if re.fullmatch(pattern, label))
    return ROLES.get(label) or next(coded, "")
