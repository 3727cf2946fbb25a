"""What each annotator said about one verb, as marks on our own wording of the sentence."""

from collections.abc import Iterator
from typing import NamedTuple

from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.sharing.consensus import Panel
from thetamap.core.project.sharing.judgements import ARGUMENT, NO, PREDICATE, SPAN, YES, Item
from thetamap.core.records import Span
from thetamap.core.schemes import Owner
from thetamap.gui.state.labels import MAIN_LAYERS
from thetamap.gui.state.passage import Passage
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.runs import Run


class MarkedPhrase(NamedTuple):
    span: Span | None
    tag: tuple[Run, ...]
    colour: str
    """Of its underline. It has none if the person says that there is nothing here."""
    differs: bool
    """Whether they disagree about the words themselves, and not just about a label."""

    @property
    def width(self) -> float:
        return sum(run.width for run in self.tag)


class AnalysisRow(NamedTuple):
    annotator: str
    time: str
    comment: str
    marks: list[MarkedPhrase]


def rows(panel: Panel, passage: Passage, key: str) -> Iterator[AnalysisRow]:
    everything = panel.all_said(key)
    for who, analysis in enumerate(panel.analyses):
        said = panel.said(who, key)
        # Their own span if they have one, and otherwise somebody else's.
        about = {each.argument_key: each for each in (*everything, *said)}
        marks = (_mark(panel, who, passage, each) for each in about.values() if each.argument)
        found = [_mark(panel, who, passage, each, True) for each in (said or everything)[:1]]
        if panel.people[who].value(Item(key, "", PREDICATE)) == YES:
            found += marks
        time = max((each.time or "" for each in said), default="")
        comment = next((each.value or "" for each in said if each.field == "comment"), "")
        yield AnalysisRow(analysis.annotator, time, comment, list(filter(None, found)))


def _mark(
    panel: Panel, who: int, passage: Passage, edit: Edit, is_verb: bool = False
) -> MarkedPhrase | None:
    thing, value = edit.verb if is_verb else edit.argument, panel.people[who].value
    assert thing
    whether = Item(
        edit.verb_key, "" if is_verb else edit.argument_key, PREDICATE if is_verb else ARGUMENT
    )
    span, is_disputed = passage.span_of(thing), whether in panel.disputed
    if value(whether) == NO and (is_disputed or is_verb):
        text = "not a predicate" if is_verb else "no argument"
        return MarkedPhrase(span, (Run(text, "small", highlighted=is_disputed),), "", is_disputed)
    if value(whether) is None and is_verb:
        return MarkedPhrase(span, (Run("not judged", "small", "muted"),), "", False)
    if value(whether) != YES:
        return None
    owner: Owner = "verb" if is_verb else "argument"
    tag: list[Run] = []
    colour = "text"
    for layer in sorted(passage.scheme.on(owner), key=lambda e: e.name == MAIN_LAYERS[owner]):
        given = value(item := whether._replace(layer=layer.name))
        if given or (given is not None and item in panel.disputed):
            colour = theme.label_colour(given, layer) if given and not is_verb else colour
            text = given or f"no {layer.title}"
            tag += [Run("  ", "tag"), Run(text, "tag", colour, highlighted=item in panel.disputed)]
    differs = is_disputed or whether._replace(layer=SPAN) in panel.disputed
    return MarkedPhrase(span, tuple(tag[1:]), colour, differs)
