"""CHAT's speaker roles. The adult ones are the default of a setting."""

from speechsyntax.config.schema import ADULT_ROLES

CHILD_ROLES = (
    "Target_Child", "Child", "Brother", "Sister", "Sibling", "Boy", "Girl", "Playmate", "Teenager",
)  # fmt: skip
OTHER_ROLES = (
    "Unidentified", "Uncertain", "Other", "Environment", "Media", "LENA", "Text", "Participant",
    "Relative", "Friend", "Visitor", "Student", "Subject", "Informant", "Partner", "Male", "Female",
    "Group", "PlayRole", "Host", "Guest", "Leader", "Member", "Narrator", "Speaker", "Audience",
    "Family_Friend",
)  # fmt: skip
ROLES = {role.casefold(): role for role in (*ADULT_ROLES, *CHILD_ROLES, *OTHER_ROLES)}


def not_a_role(role: str) -> str:
    return f"{role} is not a role. Write Adult, Child, Other, or one of CHAT's, such as Mother."
