"""Examples as arrays of inputs and targets.

Corpora label different layers, so most targets are sets: the answers that the annotation allows.
An empty set teaches nothing.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from thetamap.core.english.reader.inventory import (
    BEGIN,
    CLASS,
    CONTINUE,
    INSIDE,
    ROLESET,
    SENSE,
    Lookup,
    ReaderInventory,
    SenseOption,
    traits,
)
from thetamap.core.english.reader.training.examples import Example
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedVerb
from thetamap.core.lexicon import propbank
from thetamap.core.lexicon.classes import name_of
from thetamap.core.parsing.builtin.inventory import Encoder, numbered, padded
from thetamap.core.parsing.training.batches import IGNORED
from thetamap.core.records import NO_LABEL
from thetamap.core.tokens import TextToken, covered

ReaderArrays = dict[str, NDArray[Any]]
_PIECES, _POOL = 560, 3000
_UNLINKED_WEIGHTS = {
    (ROLESET, True): 1,
    (ROLESET, False): 0.4,
    (SENSE, True): 0.2,
    (SENSE, False): 0,
}
"""How far a missing link means no class, by kind and for multiwords or not. VerbNet does not list
even the commonest senses of "have" and "know"."""
_SEMLINK_SHARE = 0.2
"""SemLink's classes are skewed, so they narrow a roleset's only now and then."""
_MODIFIER_ROLES = {"ARGM-LOC": "Location", "ARGM-TMP": "Time", "ARGM-MNR": "Manner"}
_BANK_ROLES = {"Source": ("Source", "Initial_Location"), "Goal": ("Goal", "Destination")}
_BANK_ROLES |= {"Destination": _BANK_ROLES["Goal"]}
_BANK_WEIGHT = 4.0
"""Roles that people gave to a sentence count for more than those that follow from a link."""
_FILL = {"is_verb": IGNORED, "kinds": -1, "tags": IGNORED, "heads": IGNORED}


class ReaderBatcher:
    def __init__(self, inventory: ReaderInventory) -> None:
        self._encoder = Encoder(inventory.words)
        self._lookup = Lookup(inventory.entries, inventory.forms)
        self._labels, self._roles = numbered(inventory.labels), numbered(inventory.roles)

    def plan(
        self, sources: Mapping[str, Sequence[Example]], repeats: Mapping[str, float]
    ) -> Iterator[list[Example]]:
        """Batches of like length without end. A source comes in proportion to its `repeats`."""
        chance = random.Random(0)
        names = [name for name in sources if sources[name]]
        streams = [_shuffled(sources[name], chance) for name in names]
        weights = [len(sources[name]) * repeats.get(name, 1) for name in names]
        while True:
            pool = [next(stream) for stream in chance.choices(streams, weights, k=_POOL)]
            sized = [(len(self._encoder.pieces(each.tokens)[0]), each) for each in pool]
            batches: list[list[Example]] = [[]]
            for size, example in sorted(sized, key=lambda pair: pair[0]):
                if len(batches[-1]) * size >= _PIECES:
                    batches.append([])
                batches[-1].append(example)
            chance.shuffle(batches)
            yield from batches

    def batch(self, examples: Sequence[Example], chance: random.Random) -> ReaderArrays:
        columns = defaultdict(list)
        for number, example in enumerate(examples):
            example = example._replace(tokens=_as_typed(example, chance))
            encoded = self._encoder.encode(example.tokens)
            is_verb = np.zeros(len(encoded.starts), np.int64)
            is_verb[[0, *(at + 1 for at in example.undecided if at < len(example.tokens))]] = (
                IGNORED
            )
            is_verb[[at + 1 for at in example.verbs]] = 1
            rows: list[ReaderArrays] = [
                {n: getattr(encoded, n) for n in ("pieces", "starts", "features")}
            ]
            rows.append({"is_verb": is_verb})
            for at, verb in example.verbs.items():
                rows.append({"verbs": np.array([number, at + 1])})
                rows += [self._senses(example, at, chance), self._arguments(example.tokens, verb)]
            for row in rows:
                for name, array in row.items():
                    columns[name].append(array)
        return {name: padded(arrays, _FILL.get(name, 0)) for name, arrays in columns.items()}

    def _senses(self, example: Example, at: int, chance: random.Random) -> ReaderArrays:
        verb = example.verbs[at]
        choices, _, anchors = self._lookup.candidates(example.words, at)
        options, own_traits = choices.options, choices.traits.copy()
        right = np.array([bool(o.name) and o.name in (verb.roleset, verb.sense) for o in options])
        for n in np.flatnonzero(right):  # The counts that new text meets do not include it.
            own_traits[n] = traits(options[n], example.words[at], max(options[n].count - 1, 0))
        annotated = next((options[n] for n in np.flatnonzero(right)), None)
        names, weight = _allowed_classes(verb, annotated, options, chance)
        right |= [o.kind == CLASS and name_of(o.name) in names for o in options]
        if verb.roleset and not annotated:
            right[0] = True
        return {
            "kinds": choices.kinds,
            "rows": choices.rows,
            "traits": own_traits,
            "support": choices.support,
            "anchors": anchors,
            "hints": padded([np.array(option.hints or (0,)) for option in options]),
            "right": right,
            "weights": np.array([1.0, 1.0, weight], np.float32),
        }

    def _arguments(self, tokens: list[TextToken], verb: AnnotatedVerb) -> ReaderArrays:
        size = len(tokens) + 1
        tags, heads = np.full((2, size), IGNORED)
        roles = np.zeros((size, len(self._roles)), bool)
        weights, filled = np.zeros((2, size), np.float32)
        if verb.roleset and verb.fillers is not None:
            tags[1:] = 0
        for filler in verb.fillers or ():
            parts = [[at + 1 for at in covered(tokens, span)] for span in filler.spans]
            parts = [part for part in parts if part]
            inside = [row for part in parts for row in part]
            if not inside:
                continue
            if filler.propbank:
                label = self._labels.get(filler.propbank)
                for part in parts:
                    opening = BEGIN if part is parts[0] else CONTINUE
                    tags[part] = IGNORED if label is None else 1 + 3 * label + INSIDE
                    tags[part[0]] = IGNORED if label is None else 1 + 3 * label + opening
                if head := filler.head and covered(tokens, filler.head):
                    heads[inside] = 0
                    heads[head[-1] + 1] = 1
                weights[inside] = 1 / len(inside)
            else:
                weights[inside] = _BANK_WEIGHT / len(inside)
                if len(inside) == 1:
                    heads[inside] = filled[inside] = 1
            for role in _allowed_roles(verb, filler):
                if role in self._roles:
                    roles[inside, self._roles[role]] = True
        found = {"tags": tags, "heads": heads, "roles": roles}
        return found | {"role_weights": weights, "filled": filled}


def _allowed_classes(
    verb: AnnotatedVerb,
    annotated: SenseOption | None,
    options: Sequence[SenseOption],
    chance: random.Random,
) -> tuple[set[str], float]:
    """The names of the classes that the annotation allows, and how far it is to be trusted."""
    linked = set(annotated.classes if annotated else ())
    if verb.verb_class:
        name = name_of(verb.verb_class)
        if not linked or (name in linked and chance.random() < _SEMLINK_SHARE):
            return {name}, 1.0
    if linked or not annotated:
        roleset = propbank.load().rolesets.get(verb.roleset or "")
        return linked.union(map(name_of, roleset.earlier_links if linked and roleset else ())), 1.0
    # The links are incomplete: it may be in a class of its verb that no other sense has claimed.
    related = [option for option in options if option.lemma == annotated.lemma]
    own = {name_of(option.name) for option in related if option.kind == CLASS}
    claimed = {name for o in related if o.kind == annotated.kind for name in o.classes}
    return {NO_LABEL, *(own - claimed)}, _UNLINKED_WEIGHTS[annotated.kind, "_" in annotated.lemma]


def _allowed_roles(verb: AnnotatedVerb, filler: AnnotatedFiller) -> set[str]:
    if not filler.propbank:
        return set(_BANK_ROLES.get(filler.role or "", (filler.role or "",)))
    links = propbank.load().links(verb.roleset)
    own = [roles for c, roles in links.items() if name_of(c) == name_of(verb.verb_class or "")]
    linked = {roles[filler.propbank] for roles in own or links.values() if filler.propbank in roles}
    return linked or {filler.role or _MODIFIER_ROLES.get(filler.propbank, "")}


def _shuffled(examples: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    for _ in count():
        yield from chance.sample(examples, len(examples))


def _as_typed(example: Example, chance: random.Random) -> list[TextToken]:
    """Now and then, as if typed in a hurry."""
    tokens = example.tokens
    if chance.random() < 0.06:
        tokens = [token._replace(form=token.form.lower()) for token in tokens]
    spare = len(tokens) > 1 and tokens[-1].form == "." and len(tokens) - 1 not in example.verbs
    return tokens[:-1] if spare and chance.random() < 0.08 else tokens
