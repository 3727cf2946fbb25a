"""Several people's analyses of one sentence: where they differ, and the edits where they agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from thetamap.core.formats.keys import argument_keys, find, keys
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.editing.overlay import lay_over
from thetamap.core.project.editing.stripping import undecided_reading
from thetamap.core.project.sharing.comparing import adopted
from thetamap.core.project.sharing.judgements import (
    ARGUMENT,
    NO,
    PREDICATE,
    SPAN,
    YES,
    Item,
    Judgements,
)
from thetamap.core.project.storage.analyses import CollectedAnalysis
from thetamap.core.records import Predicate, Sentence, replace


def is_left_out(analysis: CollectedAnalysis) -> bool:
    return any(each.field == "sentence" for each in analysis.edits)


def verbs_of(sentence: Sentence) -> tuple[Predicate, ...]:
    return sentence.parses[0].predicates if sentence.parses else ()


def joint(made: Sequence[Edit]) -> Edit:
    """The first of these edits, in the names of all their authors."""
    authors = ", ".join(dict.fromkeys(each.author for each in made))
    return replace(made[0], author=authors, time=max(each.time or "" for each in made))


def choice_of(analysis: CollectedAnalysis, ours: Sentence) -> Edit | None:
    """Chooses their reading, and brings none of their labels with it."""
    theirs = analysis.sentence
    if not theirs.parses:
        return None
    bare = undecided_reading(theirs.parses[0])
    times = (each.time for each in analysis.edits if each.reading)
    edit = Edit("reading", "chosen", reading=bare, text=theirs.text, author=analysis.annotator)
    return adopted(replace(edit, time=next(times, None)), ours)


class Panel:
    """Keys and offsets are those of our wording. Whoever left the sentence out has no say."""

    def __init__(self, ours: Sentence, analyses: Sequence[CollectedAnalysis]) -> None:
        self.analyses = [each for each in analyses if not is_left_out(each)]
        self.people = [Judgements(each.sentence, ours.text) for each in self.analyses]
        self.items = list(dict.fromkeys(item for each in self.people for item in each.given))
        self.disputed = [item for item in self.items if len(self._values(item)) > 1]
        self._ours = ours

    @cached_property
    def _made(self) -> list[list[Edit]]:
        """Each person's decisions about verbs, as far as our wording has their words."""
        made = ((adopted(e, self._ours) for e in each.edits if e.verb) for each in self.analyses)
        return [list(filter(None, each)) for each in made]

    def said(self, who: int, verb: str) -> list[Edit]:
        """One person's decisions about a verb."""
        return [each for each in self._made[who] if each.verb_key == verb]

    def all_said(self, verb: str) -> list[Edit]:
        return [each for who in range(len(self.people)) for each in self.said(who, verb)]

    def agreed(self, item: Item) -> str | None:
        values = self._values(item)
        return values.pop() if len(values) == 1 else None

    def verb_keys(self, base: Sentence) -> list[str]:
        """Of the verbs that anybody has decided on, and of those that only `base` has."""
        theirs = list(dict.fromkeys(each.verb_key for made in self._made for each in made))
        met = {find(verbs_of(base), key) for key in theirs}
        return theirs + [key for at, key in enumerate(keys(verbs_of(base))) if at not in met]

    def labels(self, base: Sentence, key: str) -> list[Edit]:
        """What gives a verb of `base` all the labels, arguments and spans that are agreed."""
        if self.agreed(Item(key, "", PREDICATE)) != YES:
            return []
        at = find(verbs_of(base), key)
        known = () if at is None else (*verbs_of(base)[at].arguments, *verbs_of(base)[at].removed)
        groups: dict[tuple[str, str, str], list[Edit]] = defaultdict(list)
        for edit in self.all_said(key):
            presence = Item(key, edit.argument_key, ARGUMENT)
            is_lacking = edit.argument and find(known, edit.argument_key) is None
            if not (
                edit.field in ("status", "comment")
                or Item(*edit.target) in self.disputed
                or presence in self.disputed
                or (is_lacking and self.agreed(presence) != YES)
            ):
                groups[edit.target].append(edit)
        made = list(map(joint, groups.values()))
        return [*made, *self._structure(lay_over(base, made), key)]

    def verdict(self, base: Sentence, key: str) -> Iterator[Edit]:
        """A verb's status, if nothing about it is disputed, and everybody's flags and comments."""
        said, at = self.all_said(key), find(verbs_of(base), key)
        is_predicate = self.agreed(whether := Item(key, "", PREDICATE))
        if at is None and is_predicate != YES:
            return
        if comments := [each for each in said if each.field == "comment"]:
            text = " · ".join(f"{each.author}: {each.value}" for each in comments)
            yield replace(joint(comments), value=text)
        statuses = [each for each in said if each.field == "status"]
        if flags := [each for each in statuses if each.value == "flagged"]:
            yield joint(flags)
        elif statuses and all(item.verb != key for item in self.disputed):
            yield joint(statuses)
        elif is_predicate == NO and at is not None:
            made = edits.make(base, 0, verbs_of(base)[at], None, "status", "rejected")
            yield self._signed(made, whether)

    def _structure(self, after: Sentence, key: str) -> Iterator[Edit]:
        """Where their readings have other arguments than ours, or give them other words."""
        if (at := find(verbs_of(after), key)) is None:
            return
        verb = verbs_of(after)[at]
        known = verb.arguments + verb.removed
        theirs = {find(known, e.argument_key): e for e in self.all_said(key) if e.argument}
        for slot, (argument, own_key) in enumerate(zip(known, argument_keys(verb), strict=True)):
            edit = theirs.get(slot)
            item = Item(key, edit.argument_key if edit else own_key, ARGUMENT)
            is_removed = slot >= len(verb.arguments)
            about = self._signed(edits.make(after, 0, verb, argument, "argument", None), item)
            if self.agreed(item) == NO and not is_removed:
                if edit is None or any(each.value for each in argument.labels().values()):
                    yield replace(about, value="removed")
            elif self.agreed(item) == YES:
                if is_removed:
                    yield replace(about, value="added")
                words = self.agreed(item._replace(layer=SPAN))
                spans = (e.argument.span for e in self.all_said(key) if e.argument)
                span = next((s for s in spans if s and after.text[slice(*s)] == words), None)
                if about.argument and span and words != after.text[slice(*argument.span or (0, 0))]:
                    aligned = replace(about.argument, span=span)
                    yield replace(about, field="alignment", value="aligned", argument=aligned)

    def _signed(self, edit: Edit, item: Item) -> Edit:
        """For what people have said only by accepting a verb or a sentence without it."""
        pairs = zip(self.analyses, self.people, strict=True)
        voices = [
            replace(edit, author=analysis.annotator, time=each.time)
            for analysis, person in pairs
            if person.value(item) is not None
            for each in analysis.edits
        ]
        return joint(voices) if voices else edit

    def _values(self, item: Item) -> set[str]:
        return {value for each in self.people if (value := each.value(item)) is not None}
