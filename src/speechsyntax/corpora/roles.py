"""CHAT's speaker roles, other than the adult ones that are kept by default."""

CHILD_ROLES = (
    "Target_Child", "Child", "Brother", "Sister", "Sibling", "Boy", "Girl", "Playmate", "Teenager",
)  # fmt: skip
OTHER_ROLES = (
    "Unidentified", "Uncertain", "Other", "Environment", "Media", "LENA", "Text", "Participant",
    "Relative", "Friend", "Visitor", "Student", "Subject", "Informant", "Partner", "Male", "Female",
    "Group", "PlayRole", "Host", "Guest", "Leader", "Member", "Narrator", "Speaker", "Audience",
    "Family_Friend",
)  # fmt: skip
