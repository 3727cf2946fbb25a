"""Labelled sentences as a table for the terminal, printed as they come."""

from collections.abc import Iterable, Iterator
from itertools import chain
from textwrap import shorten

import click

from thetamap.core.cli._shared import printable
from thetamap.core.records import Label, Predicate, Sentence
from thetamap.core.schemes import layer_names

_FILLER_WIDTH = 44


def print_sentences(sentences: Iterable[Sentence]) -> None:
    for sentence in sentences:
        click.echo("\n".join(_lines(sentence)) + "\n")


def _lines(sentence: Sentence) -> Iterator[str]:
    yield click.style(printable(f"{sentence.id}  {sentence.text}"), bold=True)
    if sentence.error:
        yield click.style(f"  {printable(sentence.error)}", fg="red")
    for number, parse in enumerate(sentence.parses, 1):
        if len(sentence.parses) > 1 or not parse.well_formed:
            remark = "" if parse.well_formed else ", ill-formed"
            yield click.style(f"  reading {number} ({parse.source}{remark})", dim=True)
        if not parse.verbs:
            yield click.style("  no verb", dim=True)
        rows = [_rows(sentence, verb) for verb in parse.verbs]
        widths = [max(map(len, column)) for column in zip(*chain(*rows), strict=True)]
        for verb, own in zip(parse.verbs, rows, strict=True):
            labels = "  ".join(_shown(verb.label(layer)) for layer in layer_names(sentence, "verb"))
            heading = click.style(printable(f"  {verb.lemma}  {labels}"), "cyan")
            yield heading + click.style(f"  ({verb.backoff})" if verb.backoff else "", dim=True)
            yield from ("    " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in own)


def _rows(sentence: Sentence, verb: Predicate) -> list[list[str]]:
    rows = []
    for each in verb.arguments:
        phrase = (sentence.text[slice(*each.span)] if each.span else "") or each.filler
        filler = shorten(phrase, _FILLER_WIDTH, placeholder="…")
        labels = (_shown(each.label(layer)) for layer in layer_names(sentence, "argument"))
        rows.append([*map(printable, (each.slot, filler, *labels))])
    return rows


def _shown(label: Label) -> str:
    if not label.value:
        return "–"
    certain = label.source != "model" or label.probability is None
    return f"{label.value} {f'({label.source})' if certain else f'{label.probability:.2f}'}"
