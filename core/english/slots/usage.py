"""A verb in use, described in plain strings: all that any model gets to see of a parse."""

from functools import lru_cache

from msgspec import Struct

from thetamap.core.english.slots.extract import Slot, Verb
from thetamap.core.english.slots.tree import MrsTree
from thetamap.core.lexicon import wordnet
from thetamap.core.tokens import plain

_KINDS = {
    **dict.fromkeys(("named", "named_n"), "name"),
    **dict.fromkeys(("card", "ord", "fraction", "times", "plus", "interval"), "quantity"),
    **dict.fromkeys(("mofy", "dofw", "dofm", "yofc", "season", "holiday", "time_n"), "time"),
    **dict.fromkeys(("basic_numbered_hour", "numbered_hour", "year_range", "_year_n_1"), "time"),
    **dict.fromkeys(("generic_entity", "part_of", "thing"), "thing"),
    "_dollar_n_1": "money",
    "_percent_n_of": "percent",
    "person": "person",
    "recip_pro": "reflexive",
    "place_n": "location",
}
_GENRE_MARKERS = frozenset(("named", "card", "compound", "appos", "dofw", "mofy", "yofc", "pron"))
"""The abstract predicates that say something of a sentence's genre."""
PRONOUNS = frozenset(("personal pronoun", "it", "they", "reflexive"))


class Filler(Struct, gc=False):
    slot: str
    own: bool
    """Whether the slot is one of ARG1 to ARG4."""
    category: str
    """NP, PP, ADJ or ADV; or a clause: S, WH, INF, ING."""
    marker: str
    predicate: str
    lemma: str
    kind: str
    """A noun's WordNet field, or "name", a kind of pronoun, "verb", "adjective"…"""
    other_kind: str
    """The field of the noun's second sense."""
    hypernyms: tuple[str, ...]
    plural: bool
    distance: int
    """In words from the verb to the near edge of the phrase; negative before the verb."""
    length: int
    edges: tuple[str, str, str]
    """The character before the phrase, its first word and its last."""
    attachment: str
    """How the filler hangs together with the verb: as its dependent, its host, or shared."""
    dependents: tuple[str, ...]
    understood: bool
    """Whether it is only a guess at a subject that the grammar leaves open."""
    path: str
    """The predicates that lead from the verb to such a guess."""

    @property
    def marked_slot(self) -> str:
        """With a question mark if it is a guess, so that guesses are counted apart."""
        return f"{self.slot}?" if self.understood else self.slot

    @property
    def feature(self) -> str:
        return f"{self.marker} {self.kind}" if self.own and self.category == "PP" else self.kind


class Usage(Struct, gc=False):
    lemma: str
    name: str
    """The SEM-I predicate."""
    sense: str
    valency: str
    """The slots that the grammar fills, and the voice: "ARG1 ARG2", "ARG2 passive"."""
    form: str
    governor: str
    fillers: list[Filler]
    context: tuple[str, ...]
    """The predicates of the sentence's content words."""


def describe(verbs: list[Verb]) -> list[Usage]:
    """The usage of each verb of one parse."""
    if not verbs:
        return []
    tree = verbs[0].tree
    context = tuple(
        dict.fromkeys(
            ep.predicate
            for ep, (_, part_of_speech, _) in zip(tree.eps, tree.parts, strict=True)
            if part_of_speech in ("n", "v", "a") or ep.predicate in _GENRE_MARKERS
        )
    )
    return [_usage(verb, context) for verb in verbs]


def _usage(verb: Verb, context: tuple[str, ...]) -> Usage:
    tree = verb.tree
    filled = [slot.name for slot in verb.slots if slot.via is None and not slot.path]
    form = _form(tree, verb.node)
    # Gerunds, infinitives and imperatives have a subject, though it has no words.
    unspoken = form != "S" or tree.argument(verb.node, "ARG1") is not None
    if "ARG1" not in filled and not verb.passive and unspoken:
        filled.insert(0, "(ARG1)")
    valency = " ".join([*filled, "passive"] if verb.passive else filled)
    above = tree.parent[verb.node]
    governor = "" if above is None else tree.eps[above].predicate
    if above is not None and tree.parts[above][1] == "n":
        before = (verb.span or (0, 0)) < (verb.words.spans[above] or (0, 0))
        governor = "the next noun" if before else "a noun"
    fillers = [_filler(verb, slot) for slot in verb.slots]
    return Usage(verb.lemma, verb.name, verb.sense, valency, form, governor, fillers, context)


def _filler(verb: Verb, slot: Slot) -> Filler:
    tree, words = verb.tree, verb.words
    predicate = tree.eps[slot.node].predicate
    lemma, part_of_speech, _ = tree.parts[slot.node]
    properties = tree.graph.properties(tree.eps[slot.node].variable)
    if part_of_speech == "u":
        lemma, _, tag = lemma.rpartition("/")
        part_of_speech = {"n": "n", "v": "v", "f": "n"}.get(tag[:1], "a")
    kind, other_kind, hypernyms = _noun(lemma) if part_of_speech == "n" else ("", "", ())
    if predicate == "pron":
        kind = _pronoun(properties)
    elif predicate in _KINDS or not kind:
        kind = _KINDS.get(predicate) or _WORD_CLASSES.get(part_of_speech, "other")
    category, marker = _category(tree, slot)
    start, end = slot.span or (0, 0)
    phrase = plain(words.text[start:end]).lower().split() or [""]
    edges = plain(words.text[max(0, start - 2) : start]).strip()[-1:], phrase[0], phrase[-1]
    anchor = slot.top if slot.via is None else slot.via
    attachment = "host" if tree.is_under(verb.node, anchor) else "shared"
    if tree.parent[anchor] == verb.node:
        attachment = "dependent"
    return Filler(
        slot.name,
        slot.via is None,
        category,
        marker,
        predicate,
        " ".join((tree.eps[slot.node].constant or lemma).lower().split()),
        kind,
        other_kind,
        hypernyms,
        properties.get("NUM") == "pl" or tree.is_conjunction(slot.top),
        words.distance(verb.node, slot.span),
        len(phrase),
        ("" if edges[0].isalnum() else edges[0], edges[1], edges[2]),
        attachment,
        tuple(tree.eps[child].predicate for child in tree.children[slot.node][:4]),
        bool(slot.path),
        slot.path,
    )


_WORD_CLASSES = {"v": "verb", "a": "adjective", "p": "preposition", "n": "noun"}


def _category(tree: MrsTree, slot: Slot) -> tuple[str, str]:
    """The kind of phrase, and the word that marks it."""
    main = tree.mains(slot.top)[0]
    lemma, part_of_speech, _ = tree.parts[main]
    marker = slot.marker.partition(" ")[0] if slot.via is None else slot.marker
    if slot.via == slot.top:
        return ("PP", lemma) if part_of_speech == "p" else ("ADV", "")
    if tree.is_entity(main):
        return "PP" if marker else "NP", marker
    form = _form(tree, slot.top if tree.parts[slot.top][1] == "v" else main)
    if tree.is_verb(main) or tree.tense(main) != "untensed" or tree.parts[slot.top][1] == "v":
        return form, marker
    return ("PP", lemma.replace("+", " ")) if part_of_speech == "p" else ("ADJ", marker)


def _form(tree: MrsTree, node: int) -> str:
    properties = tree.graph.properties(tree.eps[node].variable)
    if properties.get("SF") == "ques":
        return "WH"
    if properties.get("TENSE") != "untensed":
        return "S"
    return "ING" if properties.get("PROG") == "+" else "INF"


def _pronoun(properties: dict[str, str]) -> str:
    if "refl" in (properties.get("PT"), properties.get("PRONTYPE")):
        return "reflexive"
    if properties.get("GEND") == "n":
        return "it"
    third_plural = properties.get("PERS") == "3" and properties.get("NUM") == "pl"
    return "they" if third_plural else "personal pronoun"


@lru_cache(maxsize=20_000)
def _noun(lemma: str) -> tuple[str, str, tuple[str, ...]]:
    """The fields of the first two senses, and some hypernyms of the first."""
    lexicon = wordnet.load()
    senses = lexicon.senses(lemma)
    if not senses:
        return "", "", ()
    path = lexicon.path(senses[0])
    fields = [lexicon.field(sense) for sense in senses[:2]]
    # WordNet keeps the words at the head of each field in a field of their own.
    first = path[-1] if fields[0] == "tops" else fields[0]
    return first, fields[-1], tuple(path[3:9:2])
