"""Which features each learner gets, and which a selection starts from and chooses among."""

import json
from pathlib import Path

from thetamap.core.ancora.features.pool import GROUPS, PUBLISHED, Task
from thetamap.core.errors import InputError
from thetamap.core.files import open_text, resource
from thetamap.core.learning.linear.svm import LinearDesign
from thetamap.core.learning.rows import atoms_of

FEATURES_VERSION = 1
TASKS: tuple[Task, ...] = ("role", "class")
_SELECTED = {"default": "spanish-features.json", "published": "spanish-features-published.json"}


def _names(text: str) -> tuple[str, ...]:
    return tuple(" ".join(name.split()) for name in text.split(","))


def _with(first: str, others: str) -> tuple[str, ...]:
    """The conjunction of one feature with each of the others."""
    return tuple(f"{first} + {name}" for name in _names(others))


_ROLE_FEATURES = (
    *_names(
        """category, marker, side, position, verb lemma, voice, complements, verb mood, auxiliaries,
        verb ending, clause function, head lemma, referent, head POS type, entity type, head number,
        head ending, head start, determiner, adjective, complement, complement type, has date,
        length, previous sibling, next sibling, set off, word 1 lemma, word 2 lemma, word 3 lemma,
        temporal adverb, locative adverb, usual class, usual class in this frame,
        usual subject role, usual role in this slot, usual role with this marker, head's usual role,
        subject lemma, subject type, object lemma, creg preposition,
        usual role in this slot + head's usual role, usual class in this frame + head POS type,
        enclitics, usual role as subject, usual class + usual role as subject,
        word 1 lemma + word 2 lemma"""
    ),
    *_with(
        "verb lemma",
        """voice, voice + complements, marker, referent, head POS type, side, creg preposition,
        object lemma, cc preposition, category, subject type, usual role as subject, markers,
        creg head, attribute type, subject lemma, marker + head POS type, marker + entity type,
        marker + head lemma, enclitics""",
    ),
    *_with(
        "marker",
        """referent, head POS type, entity type, determiner, head ending, side, usual class,
        usual class in this frame, head's usual role, usual role in this slot,
        usual role with this marker, complement, previous sibling, next sibling, has date,
        head lemma + determiner, verb lemma + head's usual role, complements, set off + side,
        usual class + head's usual role, known classes, word 2 lemma + word 3 lemma, adjective,
        head start, head number + determiner, length, head POS type + word 2 POS + word 3 POS,
        usual cc role""",
    ),
    *_with("voice", "complements, usual class, complements + usual class, known classes"),
)
_CLASS_CORE = (
    "verb lemma",
    *_with("verb lemma", "voice, has cd, creg preposition, object lemma, voice + complements"),
)
_CLASS_FEATURES = (
    *_CLASS_CORE,
    *_names(
        """voice, complements, verb mood, auxiliaries, clause function, subject type, object lemma,
        object type, creg preposition, cc preposition, usual class, usual class in this frame,
        usual subject role, usual cc role, what follows, has suj, suj side, enclitics, markers,
        usual role as subject, attribute type, subject lemma"""
    ),
    *_with(
        "verb lemma",
        """complements, has suj, has ci, suj side, subject lemma, subject type, object type,
        cc preposition, cc head, verb mood, what follows, following head, auxiliaries, governor,
        verb person, what follows + following type, what follows + following head,
        preposition 2 after verb, clause function, creg head, enclitics, markers, subject entity,
        object determiner, attribute type, attribute lemma, usual role as subject,
        object's usual role as subject, adjuncts' usual roles, voice + markers,
        voice + usual role as subject""",
    ),
    *_with(
        "voice",
        """complements, usual class, complements + usual class, creg preposition,
        complements + usual class in this frame, complements + cc preposition,
        complements + verb ending, known classes, complements + known classes,
        complements + usual role as subject, complements + markers,
        complements + has suj + verb mood""",
    ),
    *_with(
        "usual class",
        """cc preposition, creg preposition, subject type, usual class in this frame,
        usual role as subject, adjuncts' usual roles, object's usual role as subject""",
    ),
)

LINEAR: dict[Task, LinearDesign] = {
    "role": LinearDesign(_ROLE_FEATURES, cost=0.02, expert="function"),
    "class": LinearDesign(_CLASS_FEATURES + 2 * _CLASS_CORE, cost=0.02),
}

BASIC: dict[str, dict[Task, tuple[str, ...]]] = {
    "published": {
        "role": ("function", "category", "preposition", "verb lemma"),
        "class": ("pronominal", "passive", "has cd", "has atr", "has creg"),
    },
    "default": {
        "role": ("function", *_with("function", "marker, voice + has cd, verb lemma, head lemma")),
        "class": ("verb lemma", "verb lemma + voice", "voice + complements"),
    },
}
"""Where a selection starts, by the name of its pool."""

# IB1 weighs a feature the same in every instance, so what helps it with roles is a feature joined
# to the function: a verb says much of its subject's role, and little of an adjunct's.
_CONJOINED: dict[Task, tuple[str, ...]] = {
    "role": tuple(f"function + {name}" for name in _ROLE_FEATURES),
    "class": _CLASS_FEATURES,
}
_ADDED = tuple(name for name, group in GROUPS.items() if group in ("added", "habits"))


def pool(name: str, task: Task) -> tuple[str, ...]:
    """The features to choose among, in the order in which they are tried."""
    more = (*_CONJOINED[task], *_ADDED) if name == "default" else ()
    return tuple(dict.fromkeys((*BASIC[name][task], *more, *PUBLISHED[task])))


def read_features(source: str | Path) -> dict[Task, tuple[str, ...]]:
    """IB1's features: one of the shipped selections, or the file that a selection wrote."""
    path = resource(_SELECTED[str(source)]) if source in _SELECTED else Path(source)
    with open_text(path) as stream:
        text = stream.read(10**7)
    try:
        data = json.loads(text)
        if data["version"] > FEATURES_VERSION:
            raise InputError("this selection needs a newer version of thetamap", path)
        features = {task: tuple(data[task]["features"]) for task in TASKS}
        unknown = [
            name for each in features.values() for name in atoms_of(each) if name not in GROUPS
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("this is not a file that `thetamap train features` wrote", path) from None
    if unknown or not all(features.values()):
        cause = f"there is no feature named {unknown[0]!r}" if unknown else "a task has no features"
        raise InputError(cause, path)
    return features
