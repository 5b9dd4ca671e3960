"""CHAT's roles for speakers, and which of them a label such as MOT or FA1 stands for."""

import re
from collections.abc import Iterable

from speechsyntax.config.schema import ADULT_ROLES, Corpus, Trimming

CHILD_ROLES = (
    "Target_Child", "Child", "Brother", "Sister", "Sibling", "Boy", "Girl", "Playmate", "Teenager",
)  # fmt: skip
NOBODYS_ROLES = ("Unidentified", "Uncertain", "Other", "Environment", "Media", "LENA")
# A tier with one of these names may well hold an adult's speech.
UNCLEAR_ROLES = (
    "Text", "Participant", "Relative", "Friend", "Visitor", "Student", "Subject", "Informant",
    "Partner", "Male", "Female", "Group", "PlayRole", "Host", "Guest", "Leader", "Member",
    "Narrator", "Speaker", "Audience", "Family_Friend",
)  # fmt: skip
CLEAR_ROLES = {role.casefold(): role for role in (*ADULT_ROLES, *CHILD_ROLES, *NOBODYS_ROLES)}
ROLES = CLEAR_ROLES | {role.casefold(): role for role in UNCLEAR_ROLES}
ANY_SPEECH = "speech"  # the Voice Type Classifier lays it over its other labels
UNLABELLED = "unlabelled"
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


def roles_of(labels: Iterable[str], corpus: Corpus) -> dict[str, str]:
    """Empty for an unknown label. One that is listed among the kept roles is its own role."""
    speakers = {label.casefold(): role.casefold() for label, role in corpus.speakers.items()}
    kept = kept_roles(corpus.trimming)

    def role_of(label: str) -> str:
        name = label.casefold()
        if stated := speakers.get(name or UNLABELLED):
            return ROLES.get(stated, stated)
        coded = (role for pattern, role in SCHEMES.items() if re.fullmatch(pattern, name))
        listed = ROLES.get(name, label) if name in kept else ""
        return CLEAR_ROLES.get(name) or next(coded, listed)

    return {label: role_of(label) for label in labels}


def wanted_labels(roles: dict[str, str], trimming: Trimming) -> set[str]:
    kept = kept_roles(trimming)
    return {label for label, role in roles.items() if {role.casefold(), label.casefold()} & kept}


def kept_roles(trimming: Trimming) -> set[str]:
    return {role.casefold() for role in trimming.roles}


def child_roles(trimming: Trimming) -> set[str]:
    return {role.casefold() for role in CHILD_ROLES} - kept_roles(trimming)


def not_a_role(role: str) -> str:
    return f"{role} is not a role. Write Adult, Child, Other, or one of CHAT's, such as Mother."
