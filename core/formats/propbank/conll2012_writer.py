"""Writes the first reading of each sentence in the twelve or more columns of CoNLL-2012."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from typing import TextIO

from thetamap.core.formats.keys import Key
from thetamap.core.records import Label, Predicate, Sentence, Span, replace

_TOKEN = re.compile(r"\w+(?:[-.,'’&/]\w+)*|\S")
_RESERVED = re.compile(r"[\s()*=:]")


def write(sentences: Iterable[Sentence], stream: TextIO) -> None:
    write_documents(sentences, stream, _lines)


def write_documents(
    sentences: Iterable[Sentence], stream: TextIO, lines: Callable[[str, Sentence], Iterable[str]]
) -> None:
    """`lines` makes those of a sentence, given its document's name."""
    for document, group in groupby(sentences, lambda sentence: sentence.document):
        name = re.sub(r"[\s#()]", "_", document) or "-"
        stream.write(f"#begin document ({name}); part 000\n")
        for sentence in group:
            stream.writelines(f"{line}\n" for line in lines(name, sentence))
        stream.write("#end document\n")


def written_verbs(sentence: Sentence) -> tuple[str, list[Predicate]]:
    """The first reading's verbs, and a text that they have offsets into."""
    text = sentence.text
    verbs = [verb for parse in sentence.parses[:1] for verb in parse.verbs]
    if not (text and all(verb.span and all(a.span for a in verb.arguments) for verb in verbs)):
        return _lemmas_as_words(verbs) if verbs else (text, verbs)
    return text, verbs


def _lines(name: str, sentence: Sentence) -> Iterator[str]:
    text, verbs = written_verbs(sentence)
    tokens = _tokenise(text, verbs)
    if not tokens:
        return
    verbs.sort(key=lambda verb: verb.span or (0, 0))
    lemmas = {covered(tokens, verb.span)[0]: "_".join(verb.lemma.split()) for verb in verbs}
    columns = [_column(verb, tokens) for verb in verbs]
    yield f"# sent_id = {' '.join(sentence.id.split())}"
    if sentence.document:
        yield f"# key = {Key(' '.join(sentence.document.splitlines()), sentence.position)}"
    if sentence.language != "en":
        yield f"# language = {sentence.language}"
    one_line = text.splitlines() == [text]
    yield f"# text = {text}" if one_line else f"# text_json = {json.dumps(text)}"
    yield "# source = model"
    for at, (start, end) in enumerate(tokens):
        word, lemma = text[start:end], lemmas.get(at) or "-"
        # To OntoNotes' readers, the tag XX says that there is no tree.
        fixed = [name, "0", str(at), word, "XX", "*", lemma, "-", "-", "-", "*"]
        yield "\t".join([*fixed, *(column[at] for column in columns), "-"])
    yield ""


def _lemmas_as_words(verbs: list[Predicate]) -> tuple[str, list[Predicate]]:
    """A stand-in text, with offsets into it, for an MRS that has none."""
    words = {(each.node or 0): each.filler for verb in verbs for each in verb.arguments}
    words |= {(verb.node or 0): verb.lemma for verb in verbs}
    text, at = "", {}
    for node in sorted(words):
        word = words[node] or "_"
        at[node] = len(text), len(text) + len(word)
        text += f"{word} "
    placed = [
        replace(
            verb,
            span=at[verb.node or 0],
            arguments=tuple(replace(a, head=None, span=at[a.node or 0]) for a in verb.arguments),
        )
        for verb in verbs
    ]
    return text.rstrip(), placed


def _tokenise(text: str, verbs: list[Predicate]) -> list[Span]:
    """Words and punctuation marks, cut further wherever a verb or a phrase begins or ends."""
    spans = [span for verb in verbs for span in (verb.span, *(a.span for a in verb.arguments))]
    cuts = {offset for span in spans if span for offset in span}
    return [
        token
        for start, end in (match.span() for match in _TOKEN.finditer(text))
        for token in pairwise([start, *sorted(cut for cut in cuts if start < cut < end), end])
    ]


def covered(tokens: list[Span], span: Span | None) -> Span:
    """The first token that a span touches, and the one after its last."""
    start, end = span or (0, 0)
    first = next((at for at, token in enumerate(tokens) if token[1] > start), len(tokens) - 1)
    return first, max(first + 1, sum(token[0] < end for token in tokens))


def _column(verb: Predicate, tokens: list[Span]) -> list[str]:
    brackets = [(*covered(tokens, verb.span), _joined("V", _marked(verb.verb_class)))]
    for argument in verb.arguments:
        if _marked(argument.propbank) or _marked(argument.role):
            first, end = covered(tokens, argument.span)
            crosses = any(a < first < b < end or first < a < end < b for a, b, _ in brackets)
            if crosses or not (argument.propbank.value or argument.role.value):
                # The head stands for a phrase that is no argument, and brackets cannot cross.
                first = covered(tokens, argument.head or argument.span)[0]
                end = first + 1
            label = _joined(_marked(argument.propbank) or "_", _marked(argument.role))
            brackets.append((first, end, label))
    cells = ["*"] * len(tokens)
    for first, end, label in sorted(brackets, key=lambda bracket: bracket[1]):
        cells[first] = f"({label}{cells[first]}"
        cells[end - 1] += ")"
    return cells


def _marked(label: Label) -> str:
    if not label.value:
        return "_:user" if label.source == "user" else ""
    value = _RESERVED.sub("_", label.value)
    return value if label.source == "model" else f"{value}:{label.source}"


def _joined(left: str, right: str) -> str:
    return f"{left}={right}" if right else left
