"""The immutable records that every part of thetamap passes to the next.

Projects store them by field name, so renaming a field needs a project migration.
Make a changed copy with `replace`.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, Literal, Self

from msgspec.structs import replace as replace

from thetamap.core.syntax import Record, Syntax

Span = tuple[int, int]
"""Code points of a sentence's text, end exclusive."""


def starts_in(word: Span | None, spans: Iterable[Span]) -> bool:
    return word is not None and any(start <= word[0] < end for start, end in spans)


def overlap(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one[0] < other[1] and other[0] < one[1])


Source = Literal["model", "gold", "user"]
Language = Literal["en", "es", "ca"]
Status = Literal["new", "accepted", "flagged", "rejected"]

NO_LABEL = ""
"""The opinion that there is no label, as opposed to None, which is no opinion."""

ADDED = "added"
"""The slot of an argument that a person added, if the grammar has no name for it."""


class Label(Record, frozen=True):
    """Prediction, annotation and a person's decision, side by side.

    >>> label = Label(model="Theme", probability=0.7, user="Patient")
    >>> label.value, label.source
    ('Patient', 'user')
    """

    model: str | None = None
    probability: float | None = None
    """Of the model's opinion."""
    gold: str | None = None
    user: str | None = None

    @property
    def source(self) -> Source | None:
        """Whose opinion counts: the person's, then the annotation's."""
        if self.user is not None:
            return "user"
        if self.gold is not None:
            return "gold"
        return None if self.model is None else "model"

    @property
    def value(self) -> str | None:
        if self.user is not None:
            return self.user or None
        return (self.model if self.gold is None else self.gold) or None


_UNLABELLED = Label()


class Labelled(Record, frozen=True):
    """A verb or an argument. It has a label on each layer, by the layer's name in its scheme.

    >>> verb = Predicate("melt").with_label("aspect", Label(user="telic"))
    >>> verb.label("aspect").value, verb.label("class") is verb.verb_class, list(verb.labels())
    ('telic', True, ['class', 'aspect'])
    """

    FIELDS: ClassVar[dict[str, str]]
    """The layers that have a field of their own. The others are kept in `other_labels`."""

    if TYPE_CHECKING:  # As a field here, it would come before those that subclasses require.

        @property
        def other_labels(self) -> tuple[tuple[str, Label], ...]: ...

    def label(self, layer: str) -> Label:
        if field := self.FIELDS.get(layer):
            own: Label = getattr(self, field)
            return own
        return self.labels().get(layer, _UNLABELLED)

    def labels(self) -> dict[str, Label]:
        own = {layer: getattr(self, field) for layer, field in self.FIELDS.items()}
        return own | dict(self.other_labels)

    def with_label(self, layer: str, label: Label) -> Self:
        if field := self.FIELDS.get(layer):
            return replace(self, **{field: label})
        others = (self.labels() | {layer: label}).items()
        kept = (each for each in others if each[0] not in self.FIELDS and each[1] != _UNLABELLED)
        return replace(self, other_labels=tuple(sorted(kept)))

    def map_labels(self, change: Callable[[str, Label], Label]) -> Self:
        """With ``change(layer, label)`` in the place of each label."""
        changed = self
        for layer, field in self.FIELDS.items():
            if (new := change(layer, old := getattr(self, field))) is not old:
                changed = replace(changed, **{field: new})
        for layer, old in self.other_labels:
            changed = changed.with_label(layer, change(layer, old))
        return changed


class Argument(Labelled, frozen=True):
    """A filled slot of a predicate."""

    FIELDS: ClassVar = {"propbank": "propbank", "role": "role"}

    slot: str
    """ARG1 to ARG4, a modifier's predicate, "subject" if `understood`, or a syntactic function."""
    filler: str = ""
    """The predicate (English) or lemma of the word that heads the filler."""
    head: Span | None = None
    span: Span | None = None
    propbank: Label = Label()
    role: Label = Label()
    node: int | None = None
    """The head's position among the parse's EPs, or among its tokens."""
    via: int | None = None
    """The position of the modifier's own EP; None for ARG1 to ARG4."""
    feature: str = ""
    """What the model saw of the filler, in a word or two."""
    note: str = ""
    """Why the slot could not be aligned with the annotation."""
    understood: bool = False
    """Whether it is a subject that the grammar leaves open, as in "she rose to leave"."""
    added: bool = False
    """Whether a person added it."""
    other_labels: tuple[tuple[str, Label], ...] = ()


class Predicate(Labelled, frozen=True):
    """A verb in one reading, with its class and its arguments."""

    FIELDS: ClassVar = {"class": "verb_class"}

    lemma: str
    span: Span | None = None
    name: str = ""
    """The SEM-I predicate, such as ``_break_v_cause``."""
    node: int | None = None
    """Its position among the parse's EPs, or among its tokens."""
    verb_class: Label = Label()
    arguments: tuple[Argument, ...] = ()
    successor: str | None = None
    """The VerbNet 3.4 class that takes the place of `verb_class`, if there is just one."""
    backoff: str = ""
    """What training never saw, if the labels rest on a more general answer."""
    status: Status = "new"
    """A person's verdict; "rejected" means that the word is not a predicate."""
    comment: str = ""
    removed: tuple[Argument, ...] = ()
    """The arguments that a person took away."""
    other_labels: tuple[tuple[str, Label], ...] = ()
    observed: tuple[str, ...] = ()
    """The layers whose annotated label the model was given, and so did not predict."""


class Parse(Record, frozen=True):
    """One reading of a sentence."""

    source: str
    """What made it: builtin, ace, profile, file or treebank."""
    score: float | None = None
    mrs: str | None = None
    """In SimpleMRS, whatever the format of the input."""
    syntax: Syntax | None = None
    """What Spanish and Catalan have in place of `mrs`."""
    derivation: str | None = None
    predicates: tuple[Predicate, ...] = ()
    well_formed: bool = True
    evidence: float | None = None
    """How well the verbs' networks like this reading, as a log score."""
    chosen: bool = False
    """Whether a person chose this reading, which then comes first."""

    @property
    def verbs(self) -> list[Predicate]:
        """The predicates, less those that a person rejected."""
        return [each for each in self.predicates if each.status != "rejected"]


class AnnotatedSpan(Record, frozen=True):
    """An argument as a corpus annotates it: in words, not yet tied to a slot."""

    spans: tuple[Span, ...]
    """More than one if the argument is discontinuous."""
    propbank: str | None = None
    role: str | None = None
    source: Source = "gold"
    role_source: Source | None = None
    """Who gave the role, if not whoever gave the PropBank label."""

    @property
    def sources(self) -> tuple[Source, Source]:
        """Of the PropBank label and of the role."""
        return self.source, self.role_source or self.source


class Proposition(Record, frozen=True):
    """A verb as a corpus annotates it. A label that is None is missing, not absent."""

    lemma: str
    span: Span
    roleset: str | None = None
    verb_class: str | None = None
    arguments: tuple[AnnotatedSpan, ...] = ()
    source: Source = "gold"


class Sentence(Record, frozen=True):
    """One input item with its readings, best first.

    With no parses and no error, it is text that waits for the parser.
    """

    id: str
    text: str = ""
    language: Language = "en"
    document: str = ""
    """The name of the file or profile. With `position` it identifies the sentence."""
    position: int = 0
    parses: tuple[Parse, ...] = ()
    annotation: tuple[Proposition, ...] = ()
    error: str | None = None
    unread: Syntax | None = None
    """What a column format had and no parse holds, so that it can be written back."""
    metadata: tuple[tuple[str, str], ...] = ()
    """The other cells of its row in a table of sentences, under their columns' names."""


def with_first_reading(sentence: Sentence, **changes: object) -> Sentence:
    return replace(sentence, parses=(replace(sentence.parses[0], **changes), *sentence.parses[1:]))
