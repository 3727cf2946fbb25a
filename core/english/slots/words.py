"""From EPs back to the text: the word that heads a filler, and the phrase around it."""

import re
from bisect import bisect_left
from collections.abc import Collection
from itertools import pairwise

from thetamap.core.english.slots.tree import MrsTree
from thetamap.core.records import Span


def word_set(words: str) -> frozenset[str]:
    """An underscore stands for a space within an entry."""
    return frozenset(word.replace("_", " ") for word in words.split())


_PREPOSITIONS = word_set(
    "about across after against among as at between by for from in into like of on onto over "
    "through to toward towards under upon with"
)
_PARTICLES = word_set(
    "along apart around aside away back down forth forward off out over together up"
)
# With these verbs "on" and "in" are particles; with others ("rely on") they start a phrase.
_TAKE_ON_AND_IN = word_set(
    "bring carry cash draw fill hand haul lock pass pull put rake rein switch take throw try turn "
    "usher"
)
_CONTRACTED_NOT = re.compile(r"(?<=\w)(?:n['’]?t|not)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_FUNCTION_WORDS = re.compile(r"(?>(?:[^\W\d_]+(?:['’][^\W\d_]+)?[\s\"“‘]*)*)$")
_PAIRS = ("(", ")"), ("[", "]"), ("“", "”"), ("⌊", "⌋")
_LINKS = word_set("- -- – — : ;")
_GAP = 60
"""How far to look for the words without an EP that belong to a phrase."""


class MrsWords:
    """The EPs that stand for words, in the order of the text."""

    def __init__(self, tree: MrsTree, text: str) -> None:
        self.tree, self.text = tree, text
        spans = [self._within_text(ep.span) for ep in tree.eps]
        self.spans = spans = self._split_contractions(spans)
        # An abstract EP that spans other EPs stands for a construction, not for a word.
        distinct = sorted({span for span in spans if span}, key=lambda span: (span[0], -span[1]))
        phrasal = {a for a, b in pairwise(distinct) if b[1] <= a[1]}
        sharing: dict[Span, list[int]] = {}
        for node, (ep, span) in enumerate(zip(tree.eps, spans, strict=True)):
            if span and (span not in phrasal or ep.predicate.startswith("_") or ep.constant):
                sharing.setdefault(span, []).append(node)
        self._words = sorted(sharing.items())
        self._place = {node: at for at, (_, nodes) in enumerate(self._words) for node in nodes}

    def distance(self, node: int, span: Span | None) -> int:
        """In words with an EP, from a word to the near edge of a phrase; negative backwards."""
        own = self._place.get(node)
        if own is None or span is None:
            return 0
        first, end = (bisect_left(self._words, ((offset, 0), [])) for offset in span)
        return first - own if first > own else min(end - 1 - own, -1)

    def is_word(self, node: int) -> bool:
        return node in self._place

    def inside(self, span: Span | None) -> list[Span]:
        """The words with an EP in a phrase."""
        return [word for word, _ in self._words if span and span[0] <= word[0] < span[1]]

    def head(self, node: int, verb: int) -> int:
        """The EP of the word that heads the phrase of `node`."""
        main = self.tree.mains(node)[0]
        if self.tree.parts[main][1] == "p":
            governed = self.tree.argument(main, "ARG2")
            main = main if governed is None else self.tree.mains(governed)[0]
        if self.tree.is_under(verb, main) and main in self._place and main != verb:
            return main
        waiting = [node if main == verb else main]
        for candidate in waiting:
            if candidate in self._place and not self.tree.eps[candidate].is_quantifier:
                return candidate
            waiting += (c for c in self.tree.children[candidate] if not self.tree.is_under(verb, c))
        return waiting[0]

    def extent(
        self, tops: Collection[int], head: int, verb: int, others: Collection[int]
    ) -> Span | None:
        """The unbroken run of words around `head` that hang under `tops`.

        The branch that holds the verb is left out, and so are the verb's `others` fillers.
        """
        tree = self.tree
        start = end = self._place.get(head)
        if start is None or end is None:
            return None
        cut = [other for other in others if not tree.is_under(head, other)]
        if not tree.is_under(head, verb):
            branch = verb
            while (above := tree.parent[branch]) is not None and not tree.is_under(head, above):
                branch = above
            cut.append(branch)

        def belongs(at: int) -> bool:
            nodes = self._words[at][1]
            return verb not in nodes and any(
                tree.is_under(node, top) and not any(tree.is_under(node, c) for c in cut)
                for node in nodes
                for top in tops
            )

        cut = [node for node in cut if any(tree.is_under(node, top) for top in tops)]
        while start > 0 and belongs(start - 1):
            start -= 1
        while end + 1 < len(self._words) and belongs(end + 1):
            end += 1
        # A conjunction or a dash at the edge joins the phrase to something outside it.
        while end > self._place[head] and self._is_link(end):
            end -= 1
        return self._words[start][0][0], self._particle_end(start, end)

    def lead_in(self, span: Span, verb: int, clause: bool) -> str:
        """The words without an EP that open a phrase: "to", "that", a selected preposition."""
        at = bisect_left(self._words, ((span[0], 0), []))
        floor = max(span[0] - _GAP, self._words[at - 1][0][1] if at else 0)
        words = _FUNCTION_WORDS.search(self.text, floor, span[0])
        found = list(_WORD.finditer(self.text, words.start(), span[0])) if words else []
        lemma, _, sense = self.tree.parts[verb]
        particles = _PARTICLES | {"on", "in"} if lemma in _TAKE_ON_AND_IN else _PARTICLES
        if found and found[0][0].lower() in particles and found[0][0].lower() in sense.split("-"):
            del found[0]
        if not clause:
            follows_verb = span > (self.spans[verb] or (0, 0))
            found = [
                word for word in found[-1:] if follows_verb and word[0].lower() in _PREPOSITIONS
            ]
        return self.text[found[0].start() : span[0]] if found else ""

    def balanced(self, span: Span) -> Span:
        """The span with the quotes and brackets that it opens or closes."""
        start, end = span
        for opening, closing in _PAIRS:
            surplus = self.text.count(opening, start, end) - self.text.count(closing, start, end)
            if surplus > 0:
                end = self._reach_right(end, closing)
            elif surplus < 0:
                start = self._reach_left(start, opening)
        if self.text.count('"', start, end) % 2:
            opened_before = self._reach_left(start, '"')
            start, end = (
                (opened_before, end)
                if opened_before < start
                else (start, self._reach_right(end, '"'))
            )
        return start, end

    def _reach_right(self, end: int, mark: str) -> int:
        at = self.text.find(mark, end, end + 3)
        return at + 1 if at >= 0 and not _WORD.search(self.text, end, at) else end

    def _reach_left(self, start: int, mark: str) -> int:
        at = self.text.rfind(mark, max(0, start - 2), start)
        return at if at >= 0 and not re.search(r"[\w\s]", self.text[at:start]) else start

    def _is_link(self, at: int) -> bool:
        span, nodes = self._words[at]
        is_mark = self.text[span[0] : span[1]] in _LINKS
        return is_mark or all(map(self.tree.is_conjunction, nodes))

    def _particle_end(self, start: int, end: int) -> int:
        """Where the words end, taking in a final particle, as in "to give it up"."""
        stop = self._words[end][0][1]
        limit = self._words[end + 1][0][0] if end + 1 < len(self._words) else len(self.text)
        following = _WORD.search(self.text, stop, limit)
        if following and self.text[stop : following.start()].isspace():
            for _, nodes in self._words[start : end + 1]:
                for _, part_of_speech, sense in (self.tree.parts[node] for node in nodes):
                    if part_of_speech == "v" and following[0].lower() == sense and sense != "to":
                        return following.end()
        return stop

    def _split_contractions(self, spans: list[Span | None]) -> list[Span | None]:
        """The grammar gives both EPs of "can't" the whole word. PropBank has "ca" and "n't"."""
        for node, ep in enumerate(self.tree.eps):
            whole = spans[node] if ep.predicate == "neg" else None
            if whole and (found := _CONTRACTED_NOT.search(self.text, *whole)):
                spans = [(whole[0], found.start()) if each == whole else each for each in spans]
                spans[node] = found.span()
        return spans

    def _within_text(self, span: Span | None) -> Span | None:
        """Offsets past the end of the text belong to some other version of it."""
        if span and self.text and span[1] > len(self.text):
            return (span[0], len(self.text)) if span[0] < len(self.text) else None
        return span
