"""What one person has said about a sentence, as items that can be set beside another's."""

from typing import NamedTuple

from thetamap.core.formats.keys import argument_keys, keys
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.following import follow_key
from thetamap.core.project.editing.wording import rewording
from thetamap.core.records import NO_LABEL, Argument, Predicate, Sentence

PREDICATE, ARGUMENT, SPAN = "predicate", "argument", "span"
YES, NO = "yes", "no"


class Item(NamedTuple):
    """Something to be judged. The keys are those of `formats.keys`."""

    verb: str
    argument: str
    layer: str
    """A label layer, or whether the word is a predicate or an argument, or an argument's span."""


class Judgement(NamedTuple):
    value: str
    lemma: str
    words: str
    verb: int
    argument: int | None
    """Positions in the person's own record of the sentence."""


class Judgements:
    """`text` is the wording whose offsets the items are known by."""

    def __init__(self, sentence: Sentence, text: str) -> None:
        self.given: dict[Item, Judgement] = {}
        self._sentence, self._text = sentence, text
        self._verdicts: dict[str, tuple[int, Predicate]] = {}
        verbs = sentence.parses[0].predicates if sentence.parses else ()
        self._is_finished = bool(verbs) and all(v.status in ("accepted", "rejected") for v in verbs)
        for at, (verb, key) in enumerate(zip(verbs, keys(verbs), strict=True)):
            if (shared := follow_key(key, sentence.text, text)) is not None:
                self._verdicts[shared] = at, verb
                self._judge_verb(at, verb, shared)

    def value(self, item: Item) -> str | None:
        """To accept a verb or a sentence is also to say that it has nothing more."""
        if item in self.given:
            return self.given[item].value
        _, verb = self._verdicts.get(item.verb, (0, None))
        if item.layer == PREDICATE and verb is None and self._is_finished:
            return NO
        return NO if item.layer == ARGUMENT and verb and verb.status == "accepted" else None

    def place(self, item: Item) -> tuple[int | None, int | None]:
        """The positions of its verb and its argument here, as far as they are there."""
        argument = self.given[item].argument if item in self.given else None
        return self._verdicts.get(item.verb, (None,))[0], argument

    def _judge_verb(self, at: int, verb: Predicate, key: str) -> None:
        def note(layer: str, value: str) -> None:
            self.given[Item(key, "", layer)] = Judgement(value, verb.lemma, "", at, None)

        if verb.status == "rejected":
            note(PREDICATE, NO)
            return
        for layer, label in verb.labels().items():
            if label.user is not None:
                note(layer, label.user)
        known = zip((*verb.arguments, *verb.removed), argument_keys(verb), strict=True)
        for number, (argument, own_key) in enumerate(known):
            if (shared := follow_key(own_key, self._sentence.text, self._text)) is not None:
                place = number if number < len(verb.arguments) else None
                about = verb.lemma, edits.words(self._sentence, argument), at, place
                for layer, value in self._of_argument(verb, argument, place is None).items():
                    self.given[Item(key, shared, layer)] = Judgement(value, *about)
        if verb.status == "accepted" or any(item.verb == key for item in self.given):
            note(PREDICATE, YES)

    def _of_argument(self, verb: Predicate, argument: Argument, removed: bool) -> dict[str, str]:
        if removed:
            return {ARGUMENT: NO}
        labels = argument.labels()
        values = {layer: each.user for layer, each in labels.items() if each.user is not None}
        is_seen = argument.added or verb.status == "accepted"
        if argument.added or any(values.values()):
            values[ARGUMENT] = YES
            if is_seen and argument.span:
                values[SPAN] = self._phrase(argument)
        elif is_seen or (set(values.values()) == {NO_LABEL} and len(values) == len(labels)):
            values[ARGUMENT] = NO  # A slot of the grammar that has no label is no argument.
        return values

    def _phrase(self, argument: Argument) -> str:
        own, span = self._sentence.text, argument.span or (0, 0)
        start, end = span if own == self._text else rewording(own, self._text).phrase(span) or span
        return self._text[start:end]
