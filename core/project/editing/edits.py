"""A person's decisions, each made from the sentence as that person saw it.

These functions change nothing: they return a `Step` for `Project.apply`. An edit in any
reading but the first also chooses that reading, since only the first is exported.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from thetamap.core.errors import InputError
from thetamap.core.formats.keys import argument_keys, keys
from thetamap.core.pipeline.engine import labeller_class
from thetamap.core.project.places import Place
from thetamap.core.records import (
    ADDED,
    NO_LABEL,
    AnnotatedSpan,
    Argument,
    Label,
    Parse,
    Predicate,
    Sentence,
    Span,
    Status,
    replace,
)
from thetamap.core.schemes import layer_called

LEFT_OUT = "left out of the data set"
"""The `error` of a sentence that a person has removed. It is then shown with no reading."""
_VERDICTS = {"accepted": "Accept", "flagged": "Flag", "rejected": "Reject", "new": "Reopen"}


class Edit(Struct, frozen=True, omit_defaults=True):
    """One entry of the log. It has a copy of what it is about, in case a re-parse loses that."""

    field: str
    """A layer's name, or status, comment, argument, alignment, reading or sentence."""
    value: str | None = None
    """None withdraws the decision. For "argument" it is "added" or "removed"."""
    document: str = ""
    position: int = 0
    verb_key: str = ""
    argument_key: str = ""
    verb: Predicate | None = None
    argument: Argument | None = None
    reading: Parse | None = None
    text: str = ""
    """The wording of the sentence that the offsets count."""
    author: str = ""
    """Empty for whoever takes the step."""
    time: str | None = None
    """In ISO 8601. None is the time of its step, and "" an unknown one."""
    agreed: bool = False
    """Whether collecting made it, so that collecting again may take it back."""

    @property
    def target(self) -> tuple[str, str, str]:
        """A later edit with the same target takes this one's place."""
        return self.verb_key, self.argument_key, self.field

    @property
    def is_decision(self) -> bool:
        """As opposed to the withdrawal of one."""
        return self.value not in (None, {"status": "new", "comment": ""}.get(self.field))


class Step(NamedTuple):
    """Edits that are made, and undone, together."""

    description: str
    edits: tuple[Edit, ...] = ()
    layout: int | None = None
    """The project's layout when the sentences were read. By default, when any last was."""
    table: str = ""
    """The digest of a table, if this step takes all that was changed in it."""
    author: str = ""
    """Who takes it. In a project that was handed out, that is its annotator."""

    @property
    def size(self) -> int:
        """In sentences."""
        return len({(edit.document, edit.position) for edit in self.edits})


def label_of(verb: Predicate, argument: Argument | None, layer: str) -> Label:
    return (_carrier(argument, layer) or verb).label(layer)


def _carrier(argument: Argument | None, name: str) -> Argument | None:
    """The argument if the layer is one of arguments, and None if it is the verb's."""
    if (layer := layer_called(name)).on == "verb":
        return None
    if argument is None:
        raise InputError(f"select an argument to give it a {layer.title}")
    return argument


def set_label(sentence: Sentence, place: Place, layer: str, value: str | None) -> Step:
    """`NO_LABEL` decides that there is none; None hands the label back to the model."""
    verb, argument = _items(sentence, place)
    if label_of(verb, argument, layer).user == value and not place.reading:
        return Step("")
    argument = _carrier(argument, layer)
    edit = make(sentence, place.reading, verb, argument, layer, value)
    what = f"{layer_called(layer).title} of “{words(sentence, argument or verb)}”"
    description = f"Reset {what}" if value is None else f"Set {what} to {value or 'none'}"
    return _step(description, sentence, place, [edit])


def accept_label(sentence: Sentence, place: Place, layer: str) -> Step:
    """Make one label the person's, as it is shown."""
    value = label_of(*_items(sentence, place), layer).value
    return set_label(sentence, place, layer, value or NO_LABEL)


def set_status(sentence: Sentence, place: Place, status: Status) -> Step:
    """Accepting makes the labels shown the person's. A place with no verb means all its verbs."""
    if place.verb is None:
        verbs = sentence.parses[place.reading].verbs if sentence.parses else []
        what = f"sentence {sentence.id}"
    else:
        verbs = [_items(sentence, place)[0]]
        what = f"“{words(sentence, verbs[0])}”"
    made = []
    for verb in verbs:
        if verb.status != status:
            made.append(make(sentence, place.reading, verb, None, "status", status))
        for argument, layer, label in labels(verb) if status == "accepted" else ():
            if label.source in ("model", "gold"):
                value = label.value or NO_LABEL
                made.append(make(sentence, place.reading, verb, argument, layer, value))
    return _step(f"{_VERDICTS[status]} {what}", sentence, place, made)


def comment(sentence: Sentence, place: Place, text: str) -> Step:
    verb, _ = _items(sentence, place)
    if text == verb.comment:
        return Step("")
    edit = make(sentence, place.reading, verb, None, "comment", text)
    return _step(f"Comment on “{words(sentence, verb)}”", sentence, place, [edit])


def add_argument(sentence: Sentence, place: Place, argument: Argument) -> Step:
    """Add an argument, or bring back the removed one that has the same head."""
    verb, _ = _items(sentence, place._replace(argument=None))
    name = words(sentence, argument)
    if keys([argument]) == keys([verb]):
        raise InputError("a verb cannot be its own argument")
    same = [each for each in verb.removed if keys([each]) == keys([argument])]
    if same:
        argument = argument if argument in same else same[0]
    elif any(keys([each]) == keys([argument]) for each in verb.arguments):
        raise InputError(f"“{name}” has the same head as another argument of “{verb.lemma}”")
    edit = make(sentence, place.reading, verb, argument, "argument", "added")
    return _step(f"Add “{name}” to “{words(sentence, verb)}”", sentence, place, [edit])


def argument_at(sentence: Sentence, place: Place, node: int) -> Argument:
    """An unlabelled argument for the phrase that an EP or a token heads."""

    verb, _ = _items(sentence, place._replace(argument=None))
    return labeller_class(sentence.language).argument_at(sentence, place.reading, verb, node)


def argument_from_words(sentence: Sentence, place: Place, span: Span) -> Argument:
    """An unlabelled argument for the selected words, headed by the node that heads them."""

    selected = sentence.text[slice(*span)]
    if not selected.strip():
        raise InputError("select the words of the argument first")
    start = span[0] + len(selected) - len(selected.lstrip())
    span = start, start + len(selected.strip())
    node = labeller_class(sentence.language).head_node(sentence, place.reading, span)
    if node is not None:
        return replace(argument_at(sentence, place, node), span=span)
    first = selected.split()[0]
    return Argument(ADDED, first.lower(), (start, start + len(first)), span)


def remove_argument(sentence: Sentence, place: Place) -> Step:
    verb, argument = _argument(sentence, place)
    edit = make(sentence, place.reading, verb, argument, "argument", "removed")
    return _step(f"Remove “{words(sentence, argument)}”", sentence, place, [edit])


def annotated_spans(sentence: Sentence, place: Place) -> tuple[AnnotatedSpan, ...]:
    """The arguments that the annotation gives this verb, less elided ones, which have no words."""
    start, end = _items(sentence, place)[0].span or (0, 0)
    here = (each for each in sentence.annotation if each.span[0] < end and start < each.span[1])
    return tuple(span for proposition in here for span in proposition.arguments if span.spans)


def realign(sentence: Sentence, place: Place, annotated: AnnotatedSpan) -> Step:
    """Give a slot the words and the labels of an annotated span."""
    verb, argument = _argument(sentence, place)
    head = argument.head[0] if argument.head else -1
    span = next((each for each in annotated.spans if each[0] <= head < each[1]), annotated.spans[0])
    propbank, role = Label(gold=annotated.propbank), Label(gold=annotated.role)
    aligned = replace(argument, span=span, propbank=propbank, role=role)
    edit = make(sentence, place.reading, verb, argument, "alignment", "aligned")
    made = [
        replace(edit, argument=aligned),
        replace(edit, field="propbank", value=annotated.propbank),
        replace(edit, field="role", value=annotated.role),
    ]
    return _step(f"Align {argument.slot} with “{words(sentence, aligned)}”", sentence, place, made)


def choose_reading(sentence: Sentence, reading: int | None) -> Step:
    """None hands the choice back to the parser."""
    about = _about_sentence(sentence, "reading", None)
    if reading is None:
        chosen = any(parse.chosen for parse in sentence.parses)
        return Step(f"Reset the reading of sentence {sentence.id}", (about,) if chosen else ())
    edit = replace(about, value="chosen", reading=sentence.parses[reading])
    description = f"Choose a reading of sentence {sentence.id}"
    return Step(description, () if sentence.parses[reading].chosen else (edit,))


def leave_out(sentence: Sentence, out: bool = True) -> Step:
    """Keep a sentence out of searches, exports and training, or bring it back with its edits."""
    edit = _about_sentence(sentence, "sentence", "removed" if out else None)
    return Step(f"{'Leave out' if out else 'Bring back'} sentence {sentence.id}", (edit,))


def decisions(sentence: Sentence) -> Iterator[Edit]:
    """The edits that would give the first reading all that a person has decided in it."""
    for parse in sentence.parses[:1]:
        if parse.chosen:
            yield replace(_about_sentence(sentence, "reading", "chosen"), reading=parse)
        for verb in parse.predicates:
            if verb.status != "new":
                yield make(sentence, 0, verb, None, "status", verb.status)
            if verb.comment:
                yield make(sentence, 0, verb, None, "comment", verb.comment)
            for each in verb.arguments:
                if each.added:
                    yield make(sentence, 0, verb, each, "argument", "added")
            for each in verb.removed:
                yield make(sentence, 0, verb, each, "argument", "removed")
            for argument, layer, label in labels(verb):
                if label.user is not None:
                    yield make(sentence, 0, verb, argument, layer, label.user)


def labels(verb: Predicate) -> Iterator[tuple[Argument | None, str, Label]]:
    """Every label of a verb, with the argument that it is on."""
    for argument in (None, *verb.arguments):
        for layer, label in (argument or verb).labels().items():
            yield argument, layer, label


def words(sentence: Sentence, item: Predicate | Argument | None) -> str:
    """A verb's word or an argument's phrase, or its predicate if the sentence has no text."""
    if item is None:
        return ""
    written = sentence.text[slice(*item.span)] if item.span else ""
    return " ".join(written.split()) or (item.lemma if isinstance(item, Predicate) else item.filler)


def make(
    sentence: Sentence,
    reading: int,
    verb: Predicate,
    argument: Argument | None,
    field: str,
    value: str | None,
) -> Edit:
    """An edit about a verb of this sentence, or about an argument that it has or is to get."""
    verbs = sentence.parses[reading].predicates
    argument_key = ""
    if argument:
        known = verb.arguments + verb.removed
        at = _position(argument, known)
        argument_key = keys([argument])[0] if at is None else argument_keys(verb)[at]
        argument = argument.map_labels(lambda _, label: replace(label, user=None))
    bare = Predicate(verb.lemma, verb.span, verb.name, verb.node)
    where = sentence.document, sentence.position, keys(verbs)[verbs.index(verb)], argument_key
    return Edit(field, value, *where, bare, argument, text=sentence.text)


def _about_sentence(sentence: Sentence, field: str, value: str | None) -> Edit:
    return Edit(field, value, sentence.document, sentence.position, text=sentence.text)


def _position(argument: Argument, known: tuple[Argument, ...]) -> int | None:
    """Of two arguments that are alike in everything, the very one that was meant."""
    alike = (at for at, each in enumerate(known) if each == argument)
    return min(alike, key=lambda at: known[at] is not argument, default=None)


def _step(description: str, sentence: Sentence, place: Place, made: Iterable[Edit]) -> Step:
    choice = choose_reading(sentence, place.reading).edits if place.reading else ()
    return Step(description, (*choice, *made))


def _items(sentence: Sentence, place: Place) -> tuple[Predicate, Argument | None]:
    verb, argument = place.items(sentence)
    if verb is None:
        raise InputError("select a verb first")
    return verb, argument


def _argument(sentence: Sentence, place: Place) -> tuple[Predicate, Argument]:
    verb, argument = _items(sentence, place)
    if argument is None:
        raise InputError("select an argument first")
    return verb, argument
