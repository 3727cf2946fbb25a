"""What goes into an English model and what comes out, whichever model it is."""

from collections.abc import Iterable, Sequence
from functools import cache

from msgspec import Struct

from thetamap.core.english.slots.usage import Usage
from thetamap.core.learning.arrays import Floats
from thetamap.core.lexicon import verbnet
from thetamap.core.records import NO_LABEL
from thetamap.core.schemes.propbank import NUMBERED

PLACE_AND_MANNER = tuple(
    f"ARGM-{name}" for name in ("LOC", "DIR", "GOL", "MNR", "COM", "EXT", "PRD")
)
_OTHER = ("TMP", "MOD", "NEG", "ADV", "DIS", "PRP", "CAU", "ADJ", "REC", "PRR")
PROPBANK = (*NUMBERED, *PLACE_AND_MANNER, *(f"ARGM-{name}" for name in _OTHER), NO_LABEL)
NONE = "none"
"""How the nodes of a network spell `NO_LABEL`."""


def as_labels(states: Iterable[str]) -> list[str]:
    return [NO_LABEL if state == NONE else state for state in states]


@cache
def role_labels() -> tuple[str, ...]:
    return (*verbnet.load().role_names, NO_LABEL)


class Instance(Struct, gc=False):
    """A usage with whatever is known of its labels. None is missing data; `NO_LABEL` is not."""

    usage: Usage
    verb_class: str | None
    propbank: list[str | None]
    roles: list[str | None]
    roleset: str | None = None
    document: str = ""
    corrected: bool = False
    """Whether a person decided on it."""
    assumed: frozenset[int] = frozenset()
    """The fillers to which a person gave just a role. Their PropBank label is the model's own."""
    class_assumed: bool = False
    """Whether the class, too, only stood beside a role that a person gave."""

    @classmethod
    def unlabelled(cls, usage: Usage) -> "Instance":
        return cls(usage, None, [None] * len(usage.fillers), [None] * len(usage.fillers))


Distribution = tuple[Sequence[str], Floats]
"""Labels, and the probability of each."""


class Belief(Struct, gc=False):
    """The posteriors for one verb."""

    classes: Distribution
    propbank: list[Distribution]
    roles: list[Distribution]
    backoff: str = ""
    """What training never saw."""
    evidence: float = 0.0
    """How well the reading suits the verb, as a log score."""


def best(
    distribution: Distribution, among: set[str] | None = None
) -> tuple[str | None, float | None]:
    """The likeliest label and its probability; no opinion if the model has no such labels."""
    labels, probabilities = distribution
    if not len(labels):
        return None, None
    at = int(probabilities.argmax())
    if among and labels[at] not in among:
        at = max(range(len(labels)), key=lambda n: (labels[n] in among, probabilities[n]))
    return labels[at], round(float(probabilities[at]), 4)


def possible_roles(belief: Belief) -> set[str] | None:
    """Those of the likeliest class, if VerbNet has it."""
    known = verbnet.load().classes.get(best(belief.classes)[0] or "")
    return {NO_LABEL, *known.roles} if known else None


def labelled(instance: Instance, belief: Belief) -> Instance:
    """With the likeliest labels."""
    propbank = [best(each)[0] for each in belief.propbank]
    roles = [best(each, possible_roles(belief))[0] for each in belief.roles]
    return Instance(instance.usage, best(belief.classes)[0], propbank, roles)
