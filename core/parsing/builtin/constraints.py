"""What the SEM-I allows a predicate, and what MRS allows scopes."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from thetamap.core.graph import split_predicate
from thetamap.core.parsing.builtin.inventory import Scores
from thetamap.core.parsing.builtin.nodes import DisjointSets
from thetamap.core.parsing.predicates import COLON

NEVER = -1e4
_OPEN_ROLES, _OPEN_VERB_ROLES = "ARG1:u? ARG2:u?", "ARG1:p ARG2:p? ARG3:x?"
"""Of a word that the SEM-I lacks."""
_SHARING = ("id", "refl_mod", "compound")
"""These point at a noun that has its place in the sentence already."""
TYPES = "xei"
"""Of the nodes that links point at: entities, events, and either."""
_CHANNELS = (("ARG1", "ARG"), ("ARG2",), ("ARG3",), ("ARG4",), ("MOD",), ("topic", "focus"))
_RARE, _UNUSUAL = -5.0, -1.0


def is_verb(predicate: str) -> bool:
    return "_v_" in predicate or "/vb" in predicate


def is_main_verb(predicate: str) -> bool:
    """Whether it is a verb that gets labels."""
    return is_verb(predicate) and not predicate.endswith("modal") and predicate != COLON


def may_share(one: str, other: str) -> bool:
    """Whether two predicates may both take a noun that follows them: "read and signed it"."""
    return one in _SHARING or other in _SHARING or (is_verb(one) and is_verb(other))


class Valence(NamedTuple):
    """Log scores, at best 0, for what a predicate takes."""

    labels: Scores
    """By channel, the target's place in `TYPES`, and label."""
    gaps: Scores
    """By channel, for taking nothing."""
    targets: Scores
    """By channel and the target's place in `TYPES`, for the best label."""


class Valences:
    """Works out each predicate's valence once."""

    def __init__(self, labels: Sequence[str], roles: Mapping[str, str]) -> None:
        self._labels, self._roles = tuple(labels), roles
        self.of = lru_cache(20_000)(self._valence)

    def _valence(self, predicate: str, needs_subject: bool) -> Valence:
        lemma, part_of_speech, sense = split_predicate(predicate)
        roles = self._roles.get(predicate, _OPEN_ROLES)
        if part_of_speech == "u" and is_verb(predicate):
            roles, part_of_speech = _OPEN_VERB_ROLES, "v"
        labels = _allowed_labels(self._labels, roles)
        # Where a preposition has these senses, they are the ones that modify events.
        if part_of_speech == "p" and f"_{lemma}_p_state" in self._roles:
            labels = labels.copy()
            if sense in ("state", "dir"):
                labels[0, TYPES.index("x")] += _RARE
            elif sense in ("loc", ""):
                labels[0, TYPES.index("e")] += 2 * _UNUSUAL
        return Valence(labels, _gaps(roles, part_of_speech, needs_subject), labels.max(2))


@cache
def _allowed_labels(labels: tuple[str, ...], roles: str) -> Scores:
    types = dict(role.split(":") for role in f"{roles} MOD:u topic:u focus:u".split())

    def fits(label: str, channel: tuple[str, ...], target: str) -> bool:
        role, _, post = label.partition("/")
        if post.startswith("H"):
            wanted = "" if target == "x" else "uph"
        else:
            wanted = {"x": "uipx", "e": "uie", "i": "uipxe"}[target]
        return role in channel and any(kind in wanted for kind in types.get(role, ""))

    table = [
        [[fits(label, channel, target) for label in labels] for target in TYPES]
        for channel in _CHANNELS
    ]
    return np.where(table, 0, NEVER).astype(np.float32)


@cache
def _gaps(roles: str, part_of_speech: str, needs_subject: bool) -> Scores:
    """The SEM-I lists roles that the grammar often leaves unfilled, such as a gerund's object."""
    required = dict(role.split(":") for role in roles.split() if not role.endswith("?"))
    is_relation = "ARG2" in required and part_of_speech not in ("v", "n", "a")
    gaps = np.zeros(len(_CHANNELS), np.float32)
    for channel, (role, *_) in enumerate(_CHANNELS):
        if role not in required or (part_of_speech, role) == ("c", "ARG1"):  # "But it rained."
            continue
        if is_relation or (required[role] == "h" and part_of_speech in ("v", "")):
            gaps[channel] = _RARE
        elif part_of_speech == "v":
            gaps[channel] = _UNUSUAL if channel else _RARE * needs_subject
    return gaps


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
        self._groups = DisjointSets(size)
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
