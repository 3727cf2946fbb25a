"""What is known of each verb, and the features that say so.

A training instance sees the lexicon without its own document, as a new document would: so a
feature never gives away the instance's own label.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView, function_of
from thetamap.core.ancora.labels import COMMON_ROLES, joined
from thetamap.core.formats.treebanks.verb_lexicon import VerbFrame
from thetamap.core.syntax import Sibling

Fact = tuple[str, str]
"""A context, such as ``role abrir suj``, and a label that was seen in it."""

ALLOWS = tuple(f"allows {role}" for role in COMMON_ROLES)
VERB_HABITS = (
    *("usual class", "usual class in this frame", "usual subject role", "usual cc role"),
    *("usual role as subject", "object's usual role as subject", "adjuncts' usual roles"),
    "known classes",
)
SIBLING_HABITS = ("usual role in this slot", "usual role with this marker", "head's usual role")
"""A habit is a feature whose value is the label that training saw most often in a context."""
_VOICES = {
    "passive": ("passive", "se-passive", "participle"),
    "anticausative": ("pronominal", "active"),
    "resultative": ("participle",),
    "impersonal": ("impersonal",),
}


def class_contexts(verb: str, frame: str) -> tuple[str, str]:
    return f"class\t{verb}", f"frame\t{verb}\t{frame}"


def role_contexts(verb: str, function: str, voice: str, marker: str) -> tuple[str, str, str]:
    slot = f"{verb}\t{function}"
    return (
        f"roles\t{verb}",
        f"slot\t{slot}\t{_slot_voice(function, voice)}",
        f"marker\t{slot}\t{marker}",
    )


def _slot_voice(function: str, voice: str) -> str:
    return voice if function == "suj" else ""


def _frame(voice: str, functions: Container[str | None]) -> str:
    return " ".join(
        [voice, *(each for each in ("cd", "creg", "atr", "cpred") if each in functions)]
    )


def _head_context(view: ClauseView, sibling: Sibling) -> str:
    return f"head\t{view.words.lemma(sibling.head)}"


def _subject_context(view: ClauseView, head: int | None) -> str:
    """The roles that a noun has as a subject show whether it names someone who can act."""
    return f"subject\t{view.words.lemma(view.referent(head))}"


def class_facts(view: ClauseView, label: str) -> Iterator[Fact]:
    return (
        (context, label) for context in class_contexts(view.lemma, _frame(view.voice, view.present))
    )


def role_facts(view: ClauseView, sibling: Sibling, label: str) -> Iterator[Fact]:
    function = function_of(sibling)
    for context in role_contexts(view.lemma, function, view.voice, view.marker(sibling)):
        yield context, label
    if function == "cc":
        yield _head_context(view, sibling), label
    elif function == "suj" and sibling.span:
        yield _subject_context(view, sibling.head), label


def frame_facts(frame: VerbFrame) -> Iterator[Fact]:
    """What a frame of an AnCora-Verb lexicon says, in the terms of a corpus."""
    functions = {each.function for each in frame.arguments}
    for voice in _VOICES.get(frame.diathesis, ("active",)):
        if frame.verb_class:
            for context in class_contexts(frame.lemma, _frame(voice, functions)):
                yield context, frame.verb_class
        for each in frame.arguments:
            for marker in each.prepositions or [ABSENT]:
                for context in role_contexts(frame.lemma, each.function, voice, marker):
                    yield context, joined(each.number, each.role)


class Lexicon:
    def __init__(
        self, counts: Mapping[str, Mapping[str, int]], hidden: Mapping[Fact, int] | None = None
    ) -> None:
        self.counts, self._hidden = counts, hidden or {}
        self.allowed = lru_cache(4096)(self._allowed)

    @classmethod
    def of(cls, facts: Iterable[Fact]) -> "Lexicon":
        counts: dict[str, dict[str, int]] = {}
        for (context, label), count in sorted(Counter(facts).items()):
            counts.setdefault(context, {})[label] = count
        return cls(counts)

    def without(self, facts: Iterable[Fact]) -> "Lexicon":
        return Lexicon(self.counts, Counter(facts))

    def seen(self, context: str) -> dict[str, int]:
        counts = self.counts.get(context, {}).items()
        left = ((label, count - self._hidden.get((context, label), 0)) for label, count in counts)
        return {label: count for label, count in left if count > 0}

    def knows(self, verb: str) -> bool:
        return f"roles\t{verb}" in self.counts or f"class\t{verb}" in self.counts

    def marks(self, verb: str, function: str, marker: str) -> int:
        """How often that preposition or conjunction opened such a sibling of the verb."""
        return sum(self.seen(role_contexts(verb, function, "", marker)[2]).values())

    def frames(self, verb: str) -> list[tuple[str, int]]:
        """The verb's classes and then its roles, each with its count, commonest first."""
        contexts = (f"class\t{verb}", f"roles\t{verb}")
        return [pair for context in contexts for pair in Counter(self.seen(context)).most_common()]

    def _allowed(self, verb: str) -> Sequence[str]:
        seen = self.seen(f"roles\t{verb}")
        return ["yes" if role in seen else "no" for role in COMMON_ROLES]

    def verb_habits(self, view: ClauseView) -> Sequence[str]:
        of_verb = class_contexts(view.lemma, _frame(view.voice, view.present))
        contexts = (
            *of_verb,
            *(role_contexts(view.lemma, each, view.voice, "")[1] for each in ("suj", "cc")),
            *(_subject_context(view, view.head_of(each)) for each in ("suj", "cd")),
        )
        adjuncts = (each for each in view.siblings if function_of(each) in ("cc", "creg"))
        # A role is the last three letters of a label.
        roles = {self.usual(_head_context(view, each))[-3:] for each in adjuncts}
        return [
            *map(self.usual, contexts),
            " ".join(sorted(roles - {ABSENT, "tmp", "adv"})) or ABSENT,
            " ".join(self.seen(of_verb[0])) or ABSENT,
        ]

    def sibling_habits(self, view: ClauseView, sibling: Sibling) -> Sequence[str]:
        contexts = role_contexts(view.lemma, function_of(sibling), view.voice, view.marker(sibling))
        return [*map(self.usual, (*contexts[1:], _head_context(view, sibling)))]

    def usual(self, context: str) -> str:
        seen = self.seen(context)
        return max(seen, key=seen.__getitem__) if seen else ABSENT
