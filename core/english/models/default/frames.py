"""How well a verb's slots fit the frames of a VerbNet class, and which roles that gives them."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from thetamap.core.english.slots.usage import Usage
from thetamap.core.english.slots.words import word_set
from thetamap.core.lexicon import verbnet
from thetamap.core.lexicon.verbnet import Constituent, Frame

_PLACE = word_set(
    "in on at under over near beside behind above below inside outside around by upon against "
    "among between beneath within along throughout underneath in_front_of next_to here there"
)
_SOURCE = word_set("from out_of off off_of out away")
_GOAL = word_set("to toward towards for at")
_INTO = word_set("into onto")
_ROUTE = word_set("across along around down over past round through up back")
_PREPOSITIONS = {
    "loc": _PLACE,
    "src": _SOURCE,
    "dest_dir": _GOAL,
    "dest_conf": _INTO,
    "dest": _GOAL | _INTO,
    "dir": _ROUTE,
    "path": _SOURCE | _GOAL | _INTO | _ROUTE,
    "spatial": _PLACE | _SOURCE | _GOAL | _INTO | _ROUTE,
}
_PEOPLE = word_set("person personal_pronoun name they reflexive group")
_THINGS = word_set("artifact object food plant body substance")
_TOOLS = word_set("artifact object body substance")
_KINDS = {
    "animate": _PEOPLE | {"animal"},
    "human": _PEOPLE,
    "int_control": _PEOPLE | {"animal", "phenomenon"},
    "organization": word_set("group name they"),
    "concrete": _PEOPLE | _THINGS | {"animal", "location"},
    "solid": _THINGS,
    "location": word_set("location artifact object body name"),
    "body_part": word_set("body"),
    "comestible": word_set("food plant substance"),
    "substance": word_set("substance food body"),
    "communication": word_set("communication cognition"),
    "abstract": word_set("act attribute cognition communication event feeling relation state"),
    "currency": word_set("money possession quantity"),
    "time": word_set("time"),
    "sound": word_set("event communication"),
    "animal": word_set("animal"),
    "force": word_set("phenomenon"),
    "refl": word_set("reflexive"),
    **dict.fromkeys(
        word_set("machine vehicle garment elongated pointy nonrigid"), word_set("artifact")
    ),
}
_VAGUE = word_set("it thing noun other verb adjective preposition")
_SPARE_PHRASE = "leaves a PP over"
_CLAUSES = (
    ("WH", re.compile(r"\+(wh|how)")),
    ("ING", re.compile(r"\+\w*ing")),
    ("INF", re.compile(r"\+\w*(inf|to_?be|for_comp|small_clause)")),
    ("S", re.compile(r"\+(that_comp|quotation|sentential)")),
    ("ADV", re.compile(r"\+adv_loc")),
)


class ClausePart(NamedTuple):
    """What frames can tell apart in a filler."""

    own: bool
    category: str
    marker: str
    kind: str
    other_kind: str
    plural: bool


class Shape(NamedTuple):
    """A clause as it would stand in the active voice."""

    subject: ClausePart | None
    complements: tuple[ClausePart, ...]
    passive: bool


class Fit(NamedTuple):
    """The frame of a class that fits a clause best."""

    cost: float
    pattern: str
    roles: tuple[str | None, ...]
    """Of the subject, then of each complement."""
    remarks: tuple[str, ...]

    @property
    def is_sound(self) -> bool:
        """Whether the clause has what the frame wants, whatever adjuncts it has besides."""
        return self.cost - self.remarks.count(_SPARE_PHRASE) < 1.1


class _Place(NamedTuple):
    role: str | None
    category: str
    prepositions: frozenset[str]
    named: bool
    """Whether the frame spells its prepositions out."""
    kinds: frozenset[str]
    plural: bool


def shape_of(usage: Usage) -> tuple[Shape, list[int | None]]:
    """The clause's shape, and for each filler its place in `Fit.roles`, if it has one."""
    subject, complements = None, []
    for number, filler in enumerate(usage.fillers):
        if filler.understood:
            continue
        if filler.slot == "ARG1" and (filler.category in ("NP", "PP") or filler.distance <= 0):
            subject = number
        elif filler.own or (filler.distance >= 0 and _may_be_complement(usage, number)):
            complements.append(number)
    complements.sort(key=lambda number: usage.fillers[number].distance)
    places: list[int | None] = [None] * len(usage.fillers)
    for place, chosen in enumerate([subject, *complements]):
        if chosen is not None:
            places[chosen] = place
    for number, filler in enumerate(usage.fillers):
        if filler.understood and filler.slot == "ARG1":
            places[number] = 0
    phrases = [
        ClausePart(f.own, f.category, f.marker, f.kind, f.other_kind, f.plural)
        for f in usage.fillers
    ]
    first = None if subject is None else phrases[subject]
    passive = usage.valency.endswith("passive")
    return Shape(first, tuple(phrases[number] for number in complements), passive), places


def _may_be_complement(usage: Usage, number: int) -> bool:
    filler = usage.fillers[number]
    if filler.kind == "time" or filler.slot.endswith(("modal", "neg", "_temp")):
        return False
    return filler.category in ("NP", "PP", "ADV") or "_p" in filler.slot or filler.slot == "subord"


@lru_cache(maxsize=20_000)
def best_fit(class_id: str, shape: Shape) -> Fit:
    """Of frames that fit about equally, the first: VerbNet lists the basic ones first."""
    fits = [_fit(pattern, places, shape) for pattern, places in _frames(class_id)]
    least = min((fit.cost for fit in fits), default=0)
    nothing = Fit(9, "", (None,) * (1 + len(shape.complements)), ())
    return next((fit for fit in fits if fit.cost < least + 0.15), nothing)


def _fit(pattern: str, places: tuple[_Place, ...], shape: Shape) -> Fit:
    cost, remarks = 0.0, []
    roles = [places[0].role]
    pairs = [("subject", places[0], shape.subject)] if shape.subject else []
    free = list(places[1:])
    for phrase in shape.complements:
        place = next((each for each in free if _takes(each, phrase)), None)
        if place is None and phrase.own:
            place = next((each for each in free if _resembles(each, phrase)), None)
            cost += 1.5 if place else 3
            remarks.append(f"{'nearly has' if place else 'has no'} place for the {phrase.category}")
        elif place is None and phrase.category == "PP":
            cost += 1
            remarks.append(_SPARE_PHRASE)
        elif place and phrase.category != "NP":
            cost -= 0.2 * place.named
            how = "names the preposition of" if place.named else "has a place for"
            remarks.append(f"{how} the {phrase.category}")
        roles.append(place and place.role)
        if place:
            free.remove(place)
            pairs.append(("object" if phrase.category == "NP" else "complement", place, phrase))
    for place in free:
        cost += 1.2 if place.prepositions else 2
        remarks.append(f"wants a further {place.category}")
    for function, place, phrase in pairs:
        if place.plural and not phrase.plural and phrase.kind != "group":
            cost += 0.8
            remarks.append(f"wants a plural {function}")
        if place.kinds and phrase.kind not in _VAGUE:
            suits = phrase.kind in place.kinds or phrase.other_kind in place.kinds
            cost += -0.1 if suits else 0.7
            narrow = "" if "person" in place.kinds else "narrow "
            remarks.append(
                f"has a {narrow}restriction that the {function} {'meets' if suits else 'fails'}"
            )
    return Fit(cost, pattern, tuple(roles), tuple(remarks))


def _takes(place: _Place, phrase: ClausePart) -> bool:
    if place.prepositions:
        return phrase.marker in place.prepositions and (
            place.category == phrase.category
            or (place.category == "PP" and phrase.category == "ADJ")
        )
    if place.category == "ADV":
        return phrase.category == "ADV" or (phrase.category == "PP" and bool(place.role))
    if place.category == "ADJ" and not phrase.own:
        return phrase.category == "ADJ"
    return place.category == phrase.category and (phrase.own or phrase.category == "NP")


def _resembles(place: _Place, phrase: ClausePart) -> bool:
    if place.prepositions:
        return phrase.marker in place.prepositions or phrase.category == "PP"
    clauses = ("S", "WH", "INF", "ING", "ADJ")
    return phrase.category != "NP" or place.category not in clauses


@cache
def _frames(class_id: str) -> tuple[tuple[str, tuple[_Place, ...]], ...]:
    known = verbnet.load().classes.get(class_id)
    if not known:
        return ()
    patterns: dict[tuple[_Place, ...], str] = {}
    for frame in known.frames:
        patterns.setdefault(_places(frame, known.roles), frame.pattern)
    return tuple((pattern, places) for places, pattern in patterns.items() if places)


def _places(frame: Frame, roles: dict[str, str]) -> tuple[_Place, ...]:
    """The subject, then the complements. Frames with "there" or an inversion add nothing."""
    parts = frame.constituents
    verb = next((at for at, part in enumerate(parts) if part.category == "VERB"), 0)
    if not verb or parts[0].category == "PREP" or parts[0].value == "there":
        return ()
    places: list[_Place] = []
    marker: Constituent | None = None
    for part in parts[verb - 1 :]:
        if part.category in ("PREP", "LEX") and places:
            marker = part
        elif part.category != "VERB":
            places.append(_place(part, marker, roles))
            marker = None
    if "ADJ" in frame.pattern:
        bare = [at for at, place in enumerate(places) if at and place.category == "NP"]
        if bare and places[bare[-1]].role in ("Result", "Attribute", "Predicate", "Value"):
            places[bare[-1]] = places[bare[-1]]._replace(category="ADJ")
    return tuple(places)


def _place(part: Constituent, marker: Constituent | None, roles: dict[str, str]) -> _Place:
    prepositions: frozenset[str] = frozenset()
    if marker:
        prepositions = word_set(marker.value)
        for sign, name in ((each[0], each[1:]) for each in sorted(marker.restrictions)):
            group = _PREPOSITIONS.get(name, frozenset())
            prepositions = (
                prepositions | group
                if sign == "+"
                else (prepositions or _PREPOSITIONS["spatial"]) - group
            )
        prepositions = prepositions or _PREPOSITIONS["spatial"]
        if not marker.value:
            prepositions = _prepositions_for_role(prepositions, part.value, roles) or prepositions
    limits = " ".join(part.restrictions)
    plain = part.category if part.category != "NP" else "PP" if marker else "NP"
    category = next((name for name, pattern in _CLAUSES if pattern.search(limits)), plain)
    wanted = re.findall(r"\+(\w+)", limits) or re.findall(r"\+(\w+)", roles.get(part.value, ""))
    kinds = frozenset().union(*(_KINDS.get(name, ()) for name in wanted))
    if part.value == "Instrument" and kinds:
        kinds = _TOOLS
    role = part.value if part.value in roles else None
    return _Place(
        role, category, prepositions, bool(marker and marker.value), kinds, "+plural" in limits
    )


def _prepositions_for_role(
    prepositions: frozenset[str], role: str, roles: dict[str, str]
) -> frozenset[str]:
    """Frames give a source, a route and a goal all the same prepositions of path."""
    if role in ("Initial_Location", "Source"):
        return prepositions & _SOURCE
    if role == "Trajectory":
        return prepositions & _ROUTE
    if role in ("Destination", "Goal"):
        return prepositions - _SOURCE - (_ROUTE if "Trajectory" in roles else frozenset())
    return prepositions
