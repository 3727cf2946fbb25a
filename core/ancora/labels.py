"""A number and a role as the one label that the learners give, such as "ARG0 agt"."""

from functools import cache

from thetamap.core.records import NO_LABEL

NONE = "NONE"
"""The label of a sibling that has no role."""
# The 43 roles that a lexicon says a verb allows or not: all but the rarest of AnCora 3.0.
COMMON_ROLES = tuple(
    f"{number} {role}".strip()
    for number, roles in {
        "ARG0": "agt cau exp src",
        "ARG1": "ext loc pat src tem tmp",
        "ARG2": "atr ben cot efi ein exp ext ins loc ori tem",
        "ARG3": "atr ben ein exp fin ins loc ori",
        "ARG4": "des efi",
        "ARGM": "adv atr cau des ext fin ins loc mnr ori tmp",
        "ARGL": "",
    }.items()
    for role in roles.split() or [""]
)


def joined(number: str | None, role: str | None) -> str:
    """
    >>> joined("ARG0", "agt"), joined("ARGL", None), joined(None, None)
    ('ARG0 agt', 'ARGL', 'NONE')
    """
    return f"{number} {role or ''}".strip() if number else NONE


@cache
def split(label: str) -> tuple[str, str]:
    if label == NONE:
        return NO_LABEL, NO_LABEL
    number, _, role = label.partition(" ")
    return number, role
