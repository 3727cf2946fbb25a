"""The pool of features: Morante and van den Bosch's in their groups, and some added ones.

Each extractor gives the values of several features. Those of the lexicon are in `lexicon`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from thetamap.core.ancora.features.clause_view import ABSENT, ClauseView, function_of
from thetamap.core.syntax import Sibling

Extract = Callable[[ClauseView, Sibling], Sequence[str]]


@dataclass(frozen=True)
class Extractor:
    group: str
    names: tuple[str, ...]
    extract: Extract
    per_clause: bool
    """Its values are the same for all siblings of a clause."""


EXTRACTORS: list[Extractor] = []

_COMPLEMENTS = ("suj", "cag", "cd", "ci", "atr", "cpred", "creg")
_CAUSATIVES = frozenset(["hacer", "fer", "causar"])
_TEMPORAL = """hoy ayer anteayer anoche mañana ahora antes después luego entonces siempre nunca
    jamás ya todavía aún pronto tarde temprano mientras cuando recientemente actualmente
    anteriormente posteriormente finalmente inmediatamente últimamente avui ahir demà ara abans
    després llavors aleshores sempre mai ja encara aviat tard mentre quan recentment actualment
    anteriorment posteriorment finalment immediatament darrerament"""
_LOCATIVE = """aquí allí allá acá ahí cerca lejos dentro fuera arriba abajo delante detrás atrás
    encima debajo enfrente alrededor adelante donde dónde ací allà prop lluny dins fora dalt baix
    amunt avall davant darrere enrere damunt sota endavant on"""
_TEMPORAL_ADVERBS, _LOCATIVE_ADVERBS = frozenset(_TEMPORAL.split()), frozenset(_LOCATIVE.split())
_LONGEST_SEQUENCE = 12


def extractor(group: str, *names: str, per_clause: bool = False) -> Callable[[Extract], Extract]:
    def register(extract: Extract) -> Extract:
        EXTRACTORS.append(Extractor(group, names, extract, per_clause))
        return extract

    return register


def _flag(value: object) -> str:
    return "yes" if value else "no"


@extractor(
    "verb",
    *("verb form", "verb lemma", "causative", "pronominal", "impersonal", "passive"),
    per_clause=True,
)
def _verb(view: ClauseView, _: Sibling) -> Sequence[str]:
    return (
        view.words.form(view.verb),
        view.lemma,
        _flag(_CAUSATIVES.intersection([view.lemma, *view.auxiliaries])),
        _flag(view.pronominal),
        _flag(view.voice == "impersonal"),
        _flag(view.voice in ("passive", "se-passive", "participle")),
    )


@extractor("sibling", "category", "function", "preposition", "side", "next side", "position")
def _sibling(view: ClauseView, sibling: Sibling) -> Sequence[str]:
    place = view.places.get(sibling.top)
    return (
        sibling.category,
        function_of(sibling),
        view.words.preposition(sibling),
        view.side(sibling) if sibling.span else ABSENT,
        ABSENT if place is None else view.side(view.sibling(place + 1)),
        ABSENT if place is None else str(place + 1),
    )


@extractor("sibling", *(f"word {at} {what}" for what in ("lemma", "POS") for at in (1, 2, 3)))
def _first_words(view: ClauseView, sibling: Sibling) -> Sequence[str]:
    words = view.words.starting(sibling, sibling.first, 3)
    return (*map(view.words.lemma, words), *map(view.words.pos, words))


@extractor(
    "content word",
    *("head word", "head lemma", "head POS", "head POS type", "head gender", "named entity"),
    *("temporal adverb", "locative adverb", "POS 2 after head", "POS 3 after head"),
)
def _content_word(view: ClauseView, sibling: Sibling) -> Sequence[str]:
    words, head = view.words, sibling.head
    kind, adverb = words.kind(head), words.lemma(head) if words.pos(head) in "rp" else ""
    return (
        words.form(head),
        words.lemma(head),
        words.pos(head),
        kind,
        words.attribute(head, "gen").replace("c", ABSENT),
        _flag(kind == "n.proper" or words.pos(head) in "wz"),
        _flag(adverb in _TEMPORAL_ADVERBS),
        _flag(adverb in _LOCATIVE_ADVERBS),
        *map(words.pos, words.starting(sibling, head + 2, 2)),
    )


@extractor(
    "clause",
    *("cc count", *(f"{function} side" for function in _COMPLEMENTS), "se", "sibling count"),
    per_clause=True,
)
def _clause(view: ClauseView, _: Sibling) -> Sequence[str]:
    return (
        str(view.functions.count("cc")),
        *(view.side(view.first_with.get(function)) for function in _COMPLEMENTS),
        _flag(view.pronominal or any(each.category == "morfema" for each in view.siblings)),
        str(len(view.siblings)),
    )


_LATE = ("function", "category", "preposition", "word 1", "word 2", "word 3", "word 4")


@extractor("clause", *(f"sibling {at} {what}" for at in (8, 9) for what in _LATE), per_clause=True)
def _late_siblings(view: ClauseView, _: Sibling) -> Sequence[str]:
    values: list[str] = []
    for sibling in view.siblings[7:9]:
        values += function_of(sibling), sibling.category, view.words.preposition(sibling)
        values += map(view.words.form, view.words.starting(sibling, sibling.first, 4))
    return values + [ABSENT] * (2 * len(_LATE) - len(values))


@extractor(
    "frame",
    *("categories", "functions", *(f"has {function}" for function in (*_COMPLEMENTS, "cc"))),
    *("preposition 1 after verb", "preposition 2 after verb"),
    per_clause=True,
)
def _frame(view: ClauseView, _: Sibling) -> Sequence[str]:
    return (
        " ".join(each.category for each in view.siblings[:_LONGEST_SEQUENCE]) or ABSENT,
        " ".join(view.functions[:_LONGEST_SEQUENCE]) or ABSENT,
        *(_flag(function in view.present) for function in (*_COMPLEMENTS, "cc")),
        *map(view.words.preposition, [*view.after[:2], None, None][:2]),
    )


@extractor(
    "added",
    *("voice", "complements", "verb mood", "verb person", "auxiliaries", "verb ending"),
    *("clause function", "governor", "subject lemma", "subject type", "object lemma"),
    *("object type", "creg preposition", "cc preposition", "cc head", "creg head", "enclitics"),
    *("markers", "subject entity", "object determiner", "attribute type", "attribute lemma"),
    *("what follows", "following head", "following type"),
    per_clause=True,
)
def _added_clause(view: ClauseView, _: Sibling) -> Sequence[str]:
    words, verb = view.words, view.words.tokens[view.verb]
    subject, thing = view.head_of("suj"), view.head_of("cd")
    adjunct = next((each for each in view.after if function_of(each) == "cc"), None)
    attribute = view.first_with.get("atr") or view.first_with.get("cpred")
    following = view.after[0] if view.after else None
    markers = {view.marker(each) for each in view.after if each.function != "suj"}
    return (
        view.voice,
        " ".join(each for each in _COMPLEMENTS[1:] if each in view.present) or ABSENT,
        words.kind(view.clause.group[0]),
        words.attribute(view.clause.group[0], "person"),
        " ".join(view.auxiliaries[-3:]) or ABSENT,
        view.lemma[-4:],
        verb.relation,
        words.lemma(verb.head),
        words.lemma(view.referent(subject)),
        words.kind(view.referent(subject)),
        words.lemma(view.referent(thing)),
        words.kind(thing),
        words.preposition(view.first_with.get("creg")),
        view.marker(adjunct) if adjunct else ABSENT,
        words.lemma(adjunct.head if adjunct else None),
        words.lemma(view.head_of("creg")),
        " ".join(view.enclitics) or ABSENT,
        " ".join(sorted(markers - {ABSENT})[:3]) or ABSENT,
        words.attribute(view.referent(subject), "ne"),
        ABSENT if thing is None else _determiner(view, thing),
        f"{view.marker(attribute)} {words.kind(attribute.head)}" if attribute else ABSENT,
        words.lemma(attribute.head if attribute else None),
        _function_and_marker(view, following),
        words.lemma(following.head if following else None),
        words.kind(following.head if following else None),
    )


@extractor(
    "added",
    *("marker", "referent", "entity type", "head number", "head ending", "head start"),
    *("determiner", "adjective", "complement", "complement type", "has date", "length"),
    *("previous sibling", "next sibling", "set off"),
)
def _added_sibling(view: ClauseView, sibling: Sibling) -> Sequence[str]:
    words, head = view.words, sibling.head
    referent = view.referent(head)
    complement = words.dependent(head, "s")
    complement = None if complement is None else words.dependent(complement, "nwzvp")
    place = view.places.get(sibling.top, -2)
    return (
        view.marker(sibling),
        words.lemma(referent),
        words.attribute(referent, "ne"),
        words.attribute(head, "num").replace("c", ABSENT),
        words.lemma(head)[-3:],
        words.lemma(head).partition("_")[0][:5],
        _determiner(view, head),
        words.lemma(words.dependent(head, "ar")),
        words.lemma(complement),
        words.kind(complement),
        _flag("w" in map(words.pos, words.starting(sibling, sibling.first, 6))),
        str((sibling.last - sibling.first + 1).bit_length()),
        _function_and_marker(view, view.sibling(place - 1)),
        _function_and_marker(view, view.sibling(place + 1)),
        _flag(sibling.first == 0 or words.pos(sibling.first - 1) == "f"),
    )


def _determiner(view: ClauseView, head: int) -> str:
    determiner = view.words.dependent(head, "dz")
    numeric = view.words.kind(determiner) == "d.numeral" or view.words.pos(determiner) == "z"
    return "number" if numeric else view.words.lemma(determiner)


def _function_and_marker(view: ClauseView, sibling: Sibling | None) -> str:
    return f"{function_of(sibling)} {view.marker(sibling)}" if sibling else ABSENT
