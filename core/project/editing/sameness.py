"""Which sentences of two versions of a document are the same sentence.

This is the one answer for relabelling, for tables and for colleagues' files. As in a patience
diff, sentences that occur once anchor the two versions, and the stretches between them are
aligned in turn. Where that leaves any doubt, a sentence gets no counterpart.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from thetamap.core.project.editing.wording import ALIKE, Rewording, fold

Version = Mapping[int, str]
"""Texts by their positions. The old version may lack some, as a table of search hits does."""
_Pair = tuple[int, int]
_Stretch = tuple[_Pair, _Pair | None, list[int], list[int]]
"""The pair before it, the pair after it if there is one, and its old and new positions."""

_COMMON = 20
"""A word in more of a stretch's sentences than this does not help to find a reworded one."""


def align(old: Version, new: Version, rewording: bool = True) -> dict[int, int]:
    """The new position of each old sentence that is still there, perhaps with slight `rewording`.

    >>> old = dict(enumerate(["He left.", "It rained.", "He left.", "She has a hamer."]))
    >>> align(old, dict(enumerate(["Dawn came.", "It rained.", "He left.", "She has a hammer."])))
    {1: 1, 2: 2, 3: 3}
    """
    ours, theirs = ({at: fold(text) for at, text in each.items()} for each in (old, new))
    pairs: dict[int, int] = {}
    pending: list[_Stretch] = [((-1, -1), None, sorted(old), sorted(new))]
    unsettled: list[_Stretch] = []
    while pending:
        stretch = pending.pop()
        if anchors := _anchors(stretch, ours, theirs):
            pairs.update(anchors)
            pending += _between(stretch, anchors)
        else:
            unsettled.append(stretch)
    taken = set(pairs.values())
    leftovers = [at for at in sorted(old) if at not in pairs], sorted(new.keys() - taken)
    for moved, to in _equally_often(*leftovers, ours, theirs):
        pairs.update(zip(moved, to, strict=True))
    taken = set(pairs.values())
    for stretch in filter(_is_whole, unsettled if rewording else ()):
        left = {at: old[at] for at in stretch[2] if at not in pairs}
        pairs.update(_reworded(left, {at: new[at] for at in stretch[3] if at not in taken}))
    return dict(sorted(pairs.items()))


def _anchors(stretch: _Stretch, ours: Version, theirs: Version) -> list[_Pair]:
    """Equal sentences that are surely the same, in the order of both versions."""
    before, after, old, new = stretch
    groups = list(_equally_often(old, new, ours, theirs))
    if groups := [each for each in groups if len(each[0]) == 1] or groups:
        return _longest_rising(sorted(pair for each in groups for pair in zip(*each, strict=True)))
    # What is left is repeated more often in one version. Those next to an anchor belong to it.
    free = set(new)
    for anchor, positions in ((before, old), (after, old[::-1])):
        run = []
        for at in positions if anchor else ():
            assert anchor
            other = at + anchor[1] - anchor[0]
            if other not in free or theirs[other] != ours[at]:
                break
            run.append((at, other))
        if run:
            return sorted(run)
    return []


def _equally_often(
    old: Iterable[int], new: Iterable[int], ours: Version, theirs: Version
) -> Iterator[tuple[list[int], list[int]]]:
    """The positions of each text that both have the same number of times."""
    places: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, (positions, texts) in enumerate(((old, ours), (new, theirs))):
        for at in positions:
            places[texts[at]][side].append(at)
    return (each for each in places.values() if len(each[0]) == len(each[1]))


def _longest_rising(pairs: list[_Pair]) -> list[_Pair]:
    """As many of the pairs as can be had without two that cross."""
    ends: list[int] = []
    last: list[int] = []
    previous = []
    for at, (_, position) in enumerate(pairs):
        length = bisect_left(ends, position)
        ends[length : length + 1], last[length : length + 1] = [position], [at]
        previous.append(last[length - 1] if length else -1)
    chain, at = [], last[-1]
    while at >= 0:
        chain.append(pairs[at])
        at = previous[at]
    return chain[::-1]


def _between(stretch: _Stretch, anchors: list[_Pair]) -> Iterator[_Stretch]:
    before, after, old, new = stretch

    def inside(positions: list[int], low: _Pair, high: _Pair | None, side: int) -> list[int]:
        end = bisect_left(positions, high[side]) if high else len(positions)
        return positions[bisect_left(positions, low[side] + 1) : end]

    for low, high in [*pairwise([before, *anchors]), (anchors[-1], after)]:
        if (ours := inside(old, low, high, 0)) and (theirs := inside(new, low, high, 1)):
            yield low, high, ours, theirs


def _is_whole(stretch: _Stretch) -> bool:
    """Otherwise a sentence that is alike may be a neighbour that the old version leaves out."""
    before, after, old, new = stretch
    if not old or not new:
        return False
    end = after or (old[-1] + 1, new[-1] + 1)
    return end[0] - before[0] in (len(old) + 1, end[1] - before[1])


def _reworded(old: Version, new: Version) -> dict[int, int]:
    """The sentences that are each other's closest, and are close."""
    old, new = _unrepeated(old), _unrepeated(new)
    having: dict[str, list[int]] = defaultdict(list)
    for at, text in new.items():
        for word in set(fold(text).split()):
            having[word].append(at)
    scored = []
    for at, text in old.items():
        rarest = sorted((having[word] for word in set(fold(text).split()) & having.keys()), key=len)
        candidates = {other for each in rarest[:3] if len(each) <= _COMMON for other in each}
        for other in new if len(new) == 1 else candidates:
            if _may_be_alike(text, new[other]):
                scored.append((-Rewording(text, new[other]).likeness, at, other))
    pairs: dict[int, int] = {}
    taken = set()
    for score, at, other in sorted(scored):
        if -score >= ALIKE and at not in pairs and other not in taken:
            pairs[at] = other
            taken.add(other)
    return pairs


def _unrepeated(version: Version) -> Version:
    counts = Counter(map(fold, version.values()))
    return {at: text for at, text in version.items() if counts[fold(text)] == 1}


def _may_be_alike(old: str, new: str) -> bool:
    """A quick test, which spares most pairs the comparison of their words one by one."""
    ours, theirs = set(fold(old).split()), set(fold(new).split())
    return len(ours ^ theirs) <= max(6, len(ours & theirs))
