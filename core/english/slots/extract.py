"""Each verb of an MRS with its slots: its own arguments, and its modifiers."""

from collections import defaultdict

from msgspec import Struct

from thetamap.core.english.slots.control import controllers, raised
from thetamap.core.english.slots.tree import MrsTree
from thetamap.core.english.slots.words import MrsWords
from thetamap.core.graph import Graph
from thetamap.core.parsing.builtin.morphology import unlisted_verb, written_verb
from thetamap.core.parsing.predicates import COLON, prefix_of
from thetamap.core.records import Span, overlap

OWN_SLOTS = ("ARG1", "ARG2", "ARG3", "ARG4")
_NOT_MODIFIERS = frozenset(
    ("parg_d", "focus_d", "topic_d", "id", "appos", "nominalization", "eventuality", "unknown")
)


class Slot(Struct, gc=False):
    name: str
    """ARG1 to ARG4, or the modifier's predicate."""
    top: int
    """The EP that the verb or the modifier points at."""
    node: int
    """The EP of the word that heads the filler."""
    via: int | None
    """The modifier's own EP."""
    head: Span | None = None
    span: Span | None = None
    marker: str = ""
    """The words that open the phrase: a preposition, "that", "to"."""
    path: str = ""
    """For a subject that the grammar leaves open, how this guess at it is tied to the verb."""


class Verb(Struct, gc=False):
    lemma: str
    node: int
    span: Span | None
    passive: bool
    slots: list[Slot]
    words: MrsWords
    """The parse that it stands in."""

    @property
    def tree(self) -> MrsTree:
        return self.words.tree

    @property
    def name(self) -> str:
        return self.tree.eps[self.node].predicate

    @property
    def sense(self) -> str:
        return self.tree.parts[self.node][2]


def extract(graph: Graph, text: str) -> list[Verb]:
    """The verbs in the order of the text, each with its ARGn first, then its modifiers."""
    tree = MrsTree(graph)
    nodes = [n for n, ep in enumerate(graph.eps) if tree.is_verb(n) and ep.predicate != COLON]
    if not nodes:
        return []
    words = MrsWords(tree, text)
    modifiers = _modifiers(tree)
    verbs = []
    for node in sorted(nodes, key=lambda node: words.spans[node] or (0, 0)):
        lemma = _prefixes(words, node, modifiers[node]) + _lemma(tree, node)
        if span := words.spans[node]:
            lemma = written_verb(text[span[0] : span[1]].lower(), lemma)
        others = [each for each in modifiers[node] if not prefix_of(graph.eps[each].predicate)]
        passive = graph.eps[node].variable in tree.passives
        slots = _slots(words, node, passive, others)
        verbs.append(Verb(lemma, node, words.spans[node], passive, slots, words))
    return verbs


def slot_at(words: MrsWords, verb: int, name: str, top: int, via: int | None = None) -> Slot:
    """The slot of a verb that an EP fills, still without its phrase."""
    node = words.head(top, verb)
    return Slot(name, top, node, via, words.spans[node])


def add_phrase(words: MrsWords, verb: int, slot: Slot, siblings: list[Slot]) -> None:
    """Find the words that a linguist would bracket as the filler."""
    tree = words.tree
    tops = [slot.top] if slot.via is None else [slot.top, slot.via]
    others = [other.top if other.via is None else other.via for other in siblings if not other.path]
    if slot.via is not None and (modified := tree.argument(slot.via, "ARG1")) is not None:
        others.append(modified)
    span = words.extent(tops, slot.node, verb, others)
    if span and slot.via is not None and (tree.parts[slot.via][1] or slot.via == slot.top):
        slot.marker = tree.parts[slot.via][0].replace("+", " ") if slot.via != slot.top else ""
    elif span:
        lead_in = words.lead_in(span, verb, clause=not tree.is_entity(slot.top))
        slot.marker = " ".join(lead_in.lower().split()).strip('"“‘ ')
        span = span[0] - len(lead_in), span[1]
    if span and not overlap(wider := words.balanced(span), words.spans[verb]):
        span = wider
    slot.span = span or slot.head


def _slots(words: MrsWords, verb: int, passive: bool, modifiers: list[int]) -> list[Slot]:
    tree = words.tree
    slots = []
    for name in OWN_SLOTS:
        top = tree.argument(verb, name)
        if top is not None and top != verb and not _is_unspoken(tree, top):
            slots.append(slot_at(words, verb, name, top))
    for via in sorted(modifiers, key=lambda node: words.spans[node] or (0, 0)):
        top = tree.argument(via, "ARG2")
        if top is None or top == verb or tree.parts[via][1] in ("a", "v"):
            top = via
        slots.append(slot_at(words, verb, tree.eps[via].predicate, top, via))
    slots += _understood_subjects(words, verb, passive, slots)
    own_span = words.spans[verb]
    slots = [slot for slot in slots if not overlap(slot.head, own_span) and slot.node != verb]
    for slot in slots:
        add_phrase(words, verb, slot, slots)
    return slots


def _understood_subjects(
    words: MrsWords, verb: int, passive: bool, slots: list[Slot]
) -> list[Slot]:
    """Guesses at who leaves in "She rose to leave", or begins in "She began to sing".

    The model keeps one at most.
    """
    tree = words.tree
    name = "ARG2" if passive else "ARG1"
    subject = tree.argument(verb, name)
    has_noun = subject is not None and tree.is_entity(subject)
    found = [
        (top, "ARG2" if has_noun else name, f"{slot.name} raised")
        for slot in slots
        if slot.via is None and (top := raised(tree, slot.top)) is not None
    ]
    # Not `tree.tense`: in an MRS without properties, every verb would pass for an infinitive.
    untensed = tree.graph.properties(tree.eps[verb].variable).get("TENSE") == "untensed"
    if untensed and not has_noun and not found:
        found = [(top, name, path) for top, path in controllers(tree, verb)]
    guesses = []
    taken = {slot.top for slot in slots}
    for top, role, path in found:
        if top not in taken and not _is_unspoken(tree, top):
            taken.add(top)
            guesses.append(slot_at(words, verb, role, top))
            guesses[-1].path = path
    return guesses


def _modifiers(tree: MrsTree) -> dict[int, list[int]]:
    """What takes each verb's event as ARG1, or scopes over it, even from above a modal."""
    found = defaultdict(list)
    for node, ep in enumerate(tree.eps):
        variable = ep.arguments.get("ARG1")
        if not variable or variable.startswith("x") or ep.predicate in _NOT_MODIFIERS:
            continue
        if tree.is_verb(node) or tree.is_conjunction(node) or tree.is_entity(node):
            continue
        target = tree.target(variable)
        if target is None or target == node or tree.is_entity(target):
            continue
        if variable.startswith("h") and not tree.is_operator(node):
            continue
        # "Very" in "very probably went" grades the adverb and says nothing of the going.
        grades = tree.parts[node][1] in ("x", "") and not tree.is_operator(node)
        if grades and tree.is_operator(target) and tree.parts[target][1] != "v":
            continue
        for main in dict.fromkeys(tree.mains(target)):
            found[main].append(node)
    return found


def _lemma(tree: MrsTree, node: int) -> str:
    lemma, part_of_speech, _ = tree.parts[node]
    if part_of_speech == "u":
        form, _, tag = lemma.rpartition("/")
        return unlisted_verb(form, tag)
    return lemma.replace("+", "_")


def _prefixes(words: MrsWords, verb: int, modifiers: list[int]) -> str:
    """The grammar takes "reopen" apart into *open* and *re-*.

    A prefix belongs to the word that it stands in, and only without spans to what it modifies.
    """
    span, eps = words.spans[verb], words.tree.eps
    if span is None:
        return "".join(prefix_of(eps[node].predicate) for node in modifiers)
    nodes = [node for node, own in enumerate(words.spans) if own == span and node != verb]
    for node in modifiers:
        own = words.spans[node]
        if own is None or (own != span and own[0] <= span[0] <= own[1]):
            nodes.append(node)
    written = words.text[span[0] : span[1]].lower()
    return "".join(sorted((prefix_of(eps[n].predicate, written) for n in nodes), key=written.find))


def _is_unspoken(tree: MrsTree, node: int) -> bool:
    """The subject of an imperative has an EP but no word."""
    ep = tree.eps[node]
    if ep.predicate != "pron":
        return False
    properties = tree.graph.properties(ep.variable)
    return properties.get("PT") == "zero" or properties.get("PRONTYPE") == "zero_pron"
