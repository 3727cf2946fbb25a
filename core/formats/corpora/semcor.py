"""SemCor in NAF: the Brown corpus with WordNet's senses."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from thetamap.core.errors import InputError
from thetamap.core.files import members
from thetamap.core.formats.corpora.annotated import AnnotatedText, AnnotatedVerb, detokenise

_PARTICIPLES = ("ed", "ing", "en")
"""What PropBank takes for a verb often has an adjective's or a noun's sense here."""
_OPEN = ("VB", "NN", "JJ")
"""Words without a sense were tagged by a program, which takes some verbs for these."""


def read(path: Path, development: bool) -> Iterator[AnnotatedText]:
    """The sentences of the development files, about one in ten, or else of the others."""
    files = sorted(members(path, ".naf"))
    if not files:
        raise InputError("no SemCor files (.naf) here", path)
    for name, content in files:
        if (zlib.crc32(name.encode()) % 10 == 1) == development:
            try:
                root = ElementTree.fromstring(content)
            except ElementTree.ParseError as error:
                raise InputError(f"{name} is not valid XML: {error}", path) from None
            terms = {t.get("id"): term for term in root.iter("term") for t in term.iter("target")}
            for _, group in groupby(root.iter("wf"), lambda word: word.get("sent")):
                yield _sentence([(w.text or "", terms.get(w.get("id"))) for w in group])


def _sentence(tagged: list[tuple[str, Element | None]]) -> AnnotatedText:
    words: list[str] = []
    firsts = []
    for written, _ in tagged:
        firsts.append(len(words))
        words += written.replace("_", " ").split() or [written]
    text, places = detokenise(words, [False] * len(words))
    verbs, undecided = [], []
    for first, (written, term) in zip(firsts, tagged, strict=True):
        if term is None:
            continue
        lemma = term.get("lemma", "").lower()
        keys = term.findall(".//externalRef[@reftype='lexical_key']")
        key = keys[0].get("reference", "") if keys else ""
        if key.startswith("2:"):
            verbs.append(AnnotatedVerb(lemma, places[first], sense=f"{lemma}%{key[:7]}"))
        elif written.endswith(_PARTICIPLES) if key else term.get("pos", "").startswith(_OPEN):
            undecided.append(places[first])
    return AnnotatedText(text, tuple(verbs), tuple(undecided))
