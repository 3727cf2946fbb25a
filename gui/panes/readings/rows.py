"""The rows of the Readings pane."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest

from thetamap.core.pipeline import readings
from thetamap.core.pipeline.readings import Decision
from thetamap.core.records import Argument, Label, Parse, Predicate, Sentence
from thetamap.gui.panes.heading import PARSERS
from thetamap.gui.state.labels import main_label
from thetamap.gui.state.passage import Passage
from thetamap.gui.widgets import theme
from thetamap.gui.widgets.runs import SPACE, Run, muted, percent
from thetamap.gui.widgets.table import Cell, Column, TableRow, cell

RANKED = (
    Column("Rank", 6.5),
    Column("No.", 6.5),
    Column("Parser", 7.5),
    Column("Nets", 7),
    Column("Class and roles", 50, 1),
)
PAIRED = (Column("", 30, 1), Column("", 30, 1))
DECISIONS = (Column("Decide", 10), Column("", 20, 1), Column("In", 4))
ReadingAndVerb = tuple[int, int | None]
"""A reading, and a verb in it."""


def ranked_rows(
    sentence: Sentence, groups: Sequence[Sequence[int]]
) -> Iterator[TableRow[ReadingAndVerb]]:
    """A row for each verb of each group. What differs from the first group is highlighted."""
    ranks = {reading: rank for rank, reading in enumerate(readings.ranking(sentence), 1)}
    for number, group in enumerate(groups):
        parse, first = sentence.parses[group[0]], sentence.parses[groups[0][0]]
        differing = readings.differences(parse, first)[0]
        background = "band" if number % 2 else None
        scores = "\n".join(_scores(sentence, each, ranks[each]) for each in group)
        more = muted(f" +{len(group) - 1}" if group[1:] else "", "small")
        head: tuple[Cell, ...] = (
            cell(
                Run(str(ranks[group[0]]), "strong"),
                tip="By the parser’s score and the networks’ evidence",
            ),
            cell(str(group[0] + 1), more, Run(" ✓" * parse.chosen, "strong", "good"), tip=scores),
            cell(muted(_figure(parse.score), "small"), tip=scores),
            cell(muted(_figure(parse.evidence), "small"), tip=scores),
        )
        if not parse.predicates:
            yield TableRow((group[0], None), (*head, cell(muted("no verb", "italic"))), background)
        for at, verb in enumerate(parse.predicates):
            roles: list[Run] = []
            for place, argument in enumerate(verb.arguments):
                word = _head_word(sentence, argument)
                roles += [*_role(argument, (at, place) in differing, word), Run("    ")]
            for argument in _missing_arguments(verb, first):
                word = _head_word(sentence, argument)
                roles += [Run(f"without {word}", "italic", "muted", highlighted=True), Run("    ")]
            tip = "\n".join(
                f"{each.slot} {each.filler}: {main_label(each).value or '–'}"
                for each in verb.arguments
            )
            labels = Cell(tuple(_class(verb, (at, None) in differing)), tip, below=tuple(roles))
            yield TableRow((group[0], at), (*head, labels), background)
            head = (Cell(),) * len(head)


def paired_rows(sentence: Sentence, one: int, other: int) -> Iterator[TableRow[None]]:
    """Two readings verb by verb and slot by slot, with their differences highlighted."""
    passages = Passage(sentence, one), Passage(sentence, other)
    differing = readings.differences(passages[0].parse, passages[1].parse)
    sides = [dict(_lines(*each)) for each in zip(passages, differing, strict=True)]
    for key in sorted(sides[0].keys() | sides[1].keys()):
        # A slot that only one of the two has is a difference, even if its role is the same.
        slot = Run(key[2], "small", "muted", highlighted=not all(key in side for side in sides))
        start = (Run("   "), slot, Run("  ")) if key[2] else ()
        cells = tuple(
            cell(*start, *side[key]) if key in side else cell(Run("   –", colour="faint"))
            for side in sides
        )
        yield TableRow(None, cells, "band" if key[1] < 0 else None)
    own = [_links(passage) for passage in passages]
    only = [[link for link in links if link not in others] for links, others in (own, own[::-1])]
    if any(only):
        yield TableRow(None, (cell(Run("Only in this MRS", "tag", "muted")),) * 2, "band")
    for pair in zip_longest(*only, fillvalue=""):
        yield TableRow(None, tuple(cell("   ", Run(link, "mono")) for link in pair))


def decision_rows(
    answers: Mapping[Decision, bool], still_open: Sequence[Decision], left: Collection[int]
) -> Iterator[TableRow[Decision]]:
    for decision in (*answers, *still_open):
        answer = answers.get(decision)
        yes = Run("yes", "tag", "good" if answer else "muted", chip=True, link="yes")
        no = Run("no", "tag", "bad" if answer is False else "muted", chip=True, link="no")
        text = Run(decision.text, "text" if answer is None else "strong")
        count = muted(str(len(decision.readings.intersection(left))) * (answer is None), "small")
        cells = (
            cell(yes, SPACE, no, tip="Enter: yes, no, undecided"),
            cell(text),
            cell(count, tip="Readings"),
        )
        yield TableRow(decision, cells, None if answer is None else "band")


def _lines(
    passage: Passage, differing: Collection[readings.LabelPosition]
) -> Iterator[tuple[tuple[int, int, str], list[Run]]]:
    for at, verb in enumerate(passage.verbs):
        start = verb.span[0] if verb.span else at
        yield (start, -1, ""), _class(verb, (at, None) in differing)
        for place, each in enumerate(verb.arguments):
            words = passage.words(passage.span_of(each)) or each.filler
            role = _role(each, (at, place) in differing, words)
            yield (start, each.head[0] if each.head else place, each.slot), role


def _links(passage: Passage) -> list[str]:
    owners = {ep.variable: ep for ep in passage.eps if not ep.is_quantifier}
    return [
        f"{ep.predicate} {role} {owners[value].constant or owners[value].predicate}"
        for ep in passage.eps
        for role, value in ep.arguments.items()
        if role != "ARG0" and value in owners
    ]


def _class(verb: Predicate, differs: bool) -> list[Run]:
    name = Run(verb.verb_class.value or "no class", highlighted=differs)
    return [Run(f"{verb.lemma}  ", "strong"), name, _certainty(verb.verb_class)]


def _missing_arguments(verb: Predicate, other: Parse) -> list[Argument]:
    """The labelled arguments that another reading gives the same verb, and this one does not."""
    heads = {each.head for each in verb.arguments}
    twins = (each for each in other.predicates if each.span and each.span == verb.span)
    return [
        a for twin in twins for a in twin.arguments if main_label(a).value and a.head not in heads
    ]


def _head_word(sentence: Sentence, argument: Argument) -> str:
    word = sentence.text[slice(*argument.head)] if argument.head else ""
    return word or argument.filler.removeprefix("_").partition("_")[0]


def _role(argument: Argument, differs: bool, words: str) -> list[Run]:
    label = main_label(argument)
    name = Run(label.value or "–", "tag", theme.label_colour(label.value))
    return [Run(words, highlighted=differs), Run(" " * (1 + differs)), name, _certainty(label)]


def _certainty(label: Label) -> Run:
    text = percent(label.probability) if label.source == "model" else label.source or ""
    return muted(f" {text}", "small")


def _figure(score: float | None) -> str:
    return "–" if score is None else f"{score:.2f}".replace("-", "−")


def _scores(sentence: Sentence, reading: int, rank: int) -> str:
    parse = sentence.parses[reading]
    return (
        f"Reading {reading + 1}, rank {rank}: {PARSERS.get(parse.source, parse.source)} "
        f"{_figure(parse.score)}, networks {_figure(parse.evidence)}, "
        f"combined {_figure(readings.combined_score(parse))}"
    )
