"""Which features each task may use, and rows of their values."""

from collections.abc import Sequence
from typing import Literal

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView
from thetamap.core.ancora.features.extractors import EXTRACTORS, Extractor
from thetamap.core.ancora.features.lexicon import ALLOWS, SIBLING_HABITS, VERB_HABITS, Lexicon
from thetamap.core.errors import InputError
from thetamap.core.learning.rows import FeatureRow, parts_of
from thetamap.core.syntax import Sibling

Task = Literal["role", "class"]
GROUPS = {
    **{name: each.group for each in EXTRACTORS for name in each.names},
    **dict.fromkeys(ALLOWS, "lexicon"),
    **dict.fromkeys(VERB_HABITS + SIBLING_HABITS, "habits"),
}
"""Each feature's group. "added" and "habits" are not in the paper."""

_NOT_FOR_CLASSES = {
    "verb form",
    "verb lemma",
    "position",
    "function",
    "preposition",
    "named entity",
}
_PAPER = [name for name, group in GROUPS.items() if group not in ("added", "habits")]
PUBLISHED: dict[Task, tuple[str, ...]] = {
    "role": tuple(name for name in _PAPER if GROUPS[name] != "frame"),
    "class": tuple(
        name
        for name in _PAPER
        if name not in _NOT_FOR_CLASSES and not name.startswith(("sibling ", "POS "))
    ),
}


def groups_of(feature: str) -> list[str]:
    return list(dict.fromkeys(GROUPS[part] for part in parts_of(feature)))


def describing_sibling(view: ClauseView) -> Sibling | None:
    """The sibling whose features describe a verb. Of all siblings, the subject scores best."""
    return view.first_with.get("suj")


class RowMaker:
    """Runs just the extractors that these features need."""

    def __init__(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in GROUPS]:
            raise InputError(f"there is no feature named {unknown[0]!r}")
        self.names, wanted = tuple(names), set(names)
        needed = [each for each in EXTRACTORS if not wanted.isdisjoint(each.names)]
        self._clause = [each for each in needed if each.per_clause]
        self._sibling = [each for each in needed if not each.per_clause]
        self._allows = not wanted.isdisjoint(ALLOWS)
        self._habits = not wanted.isdisjoint(VERB_HABITS + SIBLING_HABITS)
        order = [
            *_names(self._clause),
            *ALLOWS * self._allows,
            *VERB_HABITS * self._habits,
            *_names(self._sibling),
            *SIBLING_HABITS * self._habits,
        ]
        self._width, self._places = len(order), [order.index(name) for name in names]

    def rows(
        self, view: ClauseView, siblings: Sequence[Sibling | None], lexicon: Lexicon
    ) -> list[FeatureRow]:
        shared: list[str] = []
        for each in self._clause:
            shared += each.extract(view, _NO_SIBLING)
        if self._allows:
            shared += lexicon.allowed(view.lemma)
        if self._habits:
            shared += lexicon.verb_habits(view)
        return [self._row(shared.copy(), view, sibling, lexicon) for sibling in siblings]

    def _row(
        self, values: list[str], view: ClauseView, sibling: Sibling | None, lexicon: Lexicon
    ) -> FeatureRow:
        if sibling is None:
            values += [ABSENT] * (self._width - len(values))
        else:
            for each in self._sibling:
                values += each.extract(view, sibling)
            if self._habits:
                values += lexicon.sibling_habits(view, sibling)
        return tuple(map(values.__getitem__, self._places))


_NO_SIBLING = Sibling("", "", 0, 0, 0, 0)


def _names(extractors: Sequence[Extractor]) -> list[str]:
    return [name for each in extractors for name in each.names]
