"""What the SEM-I allows a predicate, and what MRS allows scopes."""

from functools import cache

import numpy as np

from thetamap.core.parsing.model import Scores
from thetamap.core.parsing.nodes import Groups

NEVER = -1e4
OPEN_ROLES = "ARG1:u? ARG2:u?"
"""The roles of a word that the SEM-I lacks."""
_CHANNELS = (("ARG1", "ARG"), ("ARG2",), ("ARG3",), ("ARG4",), ("MOD",), ("topic", "focus"))


@cache
def allowed_labels(labels: tuple[str, ...], roles: str) -> Scores:
    """By channel and label, 0 or `NEVER`, for a predicate with these roles in the SEM-I."""
    types = dict(role.split(":") for role in f"{roles} MOD:u topic:u focus:u".split())

    def fits(label: str, channel: tuple[str, ...]) -> bool:
        role, _, post = label.partition("/")
        wanted = "uph" if post.startswith("H") else "upixe"
        return role in channel and any(kind in wanted for kind in types.get(role, ""))

    table = [[fits(label, channel) for label in labels] for channel in _CHANNELS]
    return np.where(table, 0, NEVER).astype(np.float32)


@cache
def required_roles(roles: str) -> tuple[tuple[str, str], ...]:
    """The roles that an EP shows even without a filler, with a type that needs no quantifier.

    >>> required_roles("ARG1:x ARG2:hx ARG3:x?")
    (('ARG1', 'i'), ('ARG2', 'u'))
    """
    pairs = (role.split(":") for role in roles.split() if not role.endswith("?"))
    return tuple((role, "i" if set(kinds) <= set("exi") else "u") for role, kinds in pairs)


class ScopeTree:
    """Scopes, each under at most one hole, without cycles."""

    def __init__(self, size: int) -> None:
        self._groups = Groups(size)
        self._parents: dict[int, int] = {}

    def add(self, row: int, target: int, label: str) -> bool:
        """Add a link if the result is still a tree."""
        if label.endswith(("/NEQ", "/")):
            return True
        ours, theirs = self._groups.find(row), self._groups.find(target)
        if not label.endswith("/EQ"):
            if theirs in self._parents or self._is_under(ours, theirs):
                return False
            self._parents[theirs] = ours
        elif ours != theirs:
            both = ours in self._parents and theirs in self._parents
            if both or self._is_under(ours, theirs) or self._is_under(theirs, ours):
                return False
            self._groups.join(ours, theirs)
            if ours in self._parents:
                self._parents[theirs] = self._parents.pop(ours)
        return True

    def _is_under(self, scope: int, other: int) -> bool:
        while scope != other:
            if scope not in self._parents:
                return False
            scope = self._groups.find(self._parents[scope])
        return True
