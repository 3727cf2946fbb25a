"""The example sentences of PropBank's frames, WordNet and VerbNet, as annotated text."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from thetamap.core.formats.corpora.annotated import (
    AnnotatedFiller,
    AnnotatedText,
    AnnotatedVerb,
    detokenise,
)
from thetamap.core.lexicon import classes, wordnet
from thetamap.core.lexicon.compile import sources
from thetamap.core.lexicon.propbank import AUXILIARIES
from thetamap.core.records import Span
from thetamap.core.tokens import tokenize

_TRACE = re.compile(r"\[?\*.*|\[?0\]?(-\d)?")
_WEB_TREEBANK = re.compile(r"(?i)\bewt|google|web ?treebank")


def frame_examples(frames: Path) -> Iterator[AnnotatedText]:
    """Those of verbs, less any that say that they are from the web treebank, which has a test."""
    for roleset in sources.rolesets(frames):
        for example in roleset.iter("example"):
            if roleset.get("id") in AUXILIARIES or _WEB_TREEBANK.search(example.get("src", "")):
                continue
            if found := _frame_example(roleset, example):
                yield found


def _frame_example(roleset: Element, example: Element) -> AnnotatedText | None:
    words = example.findtext("text", "").split()
    kept = [at for at, word in enumerate(words) if not _TRACE.fullmatch(word)]
    text, offsets = detokenise([words[at] for at in kept], [words[at] == "-" for at in kept])
    places = dict(zip(kept, offsets, strict=True))
    locations = " ".join(rel.get("relloc", "") for rel in example.iter("rel"))
    for at in sorted(places.keys() & map(int, re.findall(r"\d+", locations))):
        if lemma := _verb_alias(words[at].lower(), roleset, example):
            fillers = _fillers(example, places)
            return AnnotatedText(
                text, (AnnotatedVerb(lemma, places[at], roleset.get("id"), fillers=fillers),)
            )
    return None


def _verb_alias(word: str, roleset: Element, example: Element) -> str | None:
    """The alias that the word is a form of, unless it may be a noun or an adjective here."""
    name = example.get("name", "")
    if re.search(r"-[nj]\b", name) or "nombank" in example.get("src", "").lower():
        return None
    aliases = [((a.text or "").strip().lower(), a.get("pos")) for a in roleset.iter("alias")]
    others = {alias for alias, kind in aliases if kind in ("n", "j")}
    if others & {word, word.removesuffix("s")} and not re.search(r"-v\b|transitive", name):
        return None
    lemmas = wordnet.load().verb_lemmas(word)
    verbs = (alias for alias, kind in aliases if kind in ("v", "m"))
    return next((alias for alias in verbs if alias.partition("_")[0] in lemmas), None)


def _fillers(example: Element, places: dict[int, Span]) -> tuple[AnnotatedFiller, ...] | None:
    """None if an argument has no words, since its antecedent is then not marked."""
    found: list[AnnotatedFiller] = []
    located = []
    for argument in example.iter("arg"):
        start, end = argument.get("start", ""), argument.get("end", "")
        if not (start.isdigit() and end.isdigit()):
            return None
        inside = [place for at, place in places.items() if int(start) <= at <= int(end)]
        if not inside:
            return None
        located.append(((inside[0][0], inside[-1][1]), argument.get("type", "").upper()))
    for span, written in sorted(located):
        label = written.removeprefix("C-").replace("PNC", "PRP")
        earlier = [n for n, each in enumerate(found) if each.propbank == label]
        if earlier and (written.startswith("C-") or label[3:].isdigit()):
            found[earlier[-1]] = AnnotatedFiller((*found[earlier[-1]].spans, span), label)
        elif label.startswith("ARG"):
            found.append(AnnotatedFiller((span,), label))
    return tuple(found)


def wordnet_examples(reader: Any) -> Iterator[AnnotatedText]:
    """`reader` is nltk's."""
    for synset in reader.all_synsets("v"):
        keys = {lemma.name().lower(): lemma.key().removesuffix("::") for lemma in synset.lemmas()}
        for text in synset.examples():
            if found := _only_use(text, keys):
                yield AnnotatedText(text, (AnnotatedVerb(*found, sense=keys[found[0]]),))


def verbnet_examples(path: Path, table: classes.Classes) -> Iterator[AnnotatedText]:
    for element, _ in sources.verbnet_classes(path):
        members = {m.attrib["name"].strip().lower() for m in element.iter("MEMBER")}
        for example in element.findall("FRAMES/FRAME/EXAMPLES/EXAMPLE"):
            text = " ".join((example.text or "").split())
            if found := _only_use(text, members):
                verb_class = table.find(element.attrib["ID"])
                yield AnnotatedText(text, (AnnotatedVerb(*found, verb_class=verb_class),))


def _only_use(text: str, lemmas: Collection[str]) -> tuple[str, Span] | None:
    """The one place where the text has one of the verbs, with the longest verb that fits."""
    tokens = tokenize(text)
    words = [token.form.lower() for token in tokens]
    found = []
    for at, word in enumerate(words):
        stems = wordnet.load().verb_lemmas(word)
        fitting = [
            lemma
            for lemma in lemmas
            if lemma.partition("_")[0] in stems and set(lemma.split("_")[1:]) <= {*words[at + 1 :]}
        ]
        if fitting:
            found.append((max(sorted(fitting), key=len), (tokens[at].start, tokens[at].end)))
    return found[0] if len(found) == 1 else None
