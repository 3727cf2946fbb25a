"""Arguments that a person points out, by their words or by their EP."""

from thetamap.core.english.slots.extract import Slot, add_phrase, slot_at
from thetamap.core.english.slots.tree import MrsTree
from thetamap.core.english.slots.words import MrsWords
from thetamap.core.errors import InputError
from thetamap.core.graph import read_mrs
from thetamap.core.records import ADDED, Argument, Predicate, Sentence, Span, overlap

UNDERSTOOD = "subject"
"""The slot of a subject that the MRS does not give the verb. It is none of the SEM-I's."""


def argument_of(words: MrsWords, slot: Slot) -> Argument:
    """The record of a slot, still without labels."""
    filler = words.tree.eps[slot.node].predicate
    return Argument(
        UNDERSTOOD if slot.path else slot.name,
        filler,
        slot.head,
        slot.span,
        node=slot.node,
        via=slot.via,
        understood=bool(slot.path),
    )


def argument_at(sentence: Sentence, reading: int, predicate: Predicate, node: int) -> Argument:
    """The argument that an EP heads, with its phrase."""
    words = _words(sentence, reading)
    if predicate.node is None or node == predicate.node:
        raise InputError("a verb cannot be its own argument")
    return argument_of(words, added_slot(words, predicate.node, node))


def added_slot(words: MrsWords, verb: int, node: int) -> Slot:
    tree = words.tree
    if tree.eps[node].is_quantifier and (noun := tree.argument(node, "ARG0")) is not None:
        node = noun
    governed = tree.argument(node, "ARG2") if tree.parts[node][1] == "p" else None
    if governed is None:
        slot = slot_at(words, verb, ADDED, node)
    else:
        slot = slot_at(words, verb, tree.eps[node].predicate, governed, node)
    add_phrase(words, verb, slot, [])
    return slot


def head_node(sentence: Sentence, reading: int, span: Span) -> int | None:
    """The EP that heads some words: the one with most of the others under it."""
    if not sentence.parses[reading].mrs:
        return None
    words = _words(sentence, reading)
    inside = [
        node for node, own in enumerate(words.spans) if overlap(own, span) and words.is_word(node)
    ]
    return max(
        inside, key=lambda node: sum(words.tree.is_under(n, node) for n in inside), default=None
    )


def _words(sentence: Sentence, reading: int) -> MrsWords:
    return MrsWords(MrsTree(read_mrs(sentence.parses[reading].mrs or "")), sentence.text)
