"""The lexicons as their makers publish them. Only compiling, training and evaluating read these."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from thetamap.core.errors import InputError
from thetamap.core.files import members

_PROSE = re.compile(rb"(?s)<example\b.*</example>|<note>.*?</note>")


def verbnet_classes(path: Path) -> Iterator[tuple[Element, str | None]]:
    """Each class and subclass of a VerbNet folder or archive, after its parent, with its id."""
    try:
        roots = [ElementTree.fromstring(text) for _, text in sorted(members(path, ".xml"))]
    except ElementTree.ParseError as error:
        raise InputError(f"not valid XML: {error}", path) from None
    waiting: list[tuple[Element, str | None]] = [(r, None) for r in roots if r.tag == "VNCLASS"]
    if not waiting:
        raise InputError("no VerbNet classes here", path)
    for element, parent in waiting:
        yield element, parent
        waiting.extend((child, element.get("ID")) for child in element.findall("SUBCLASSES/*"))


def open_wordnet(path: Path) -> Any:
    """nltk's reader, for the folder that holds ``corpora/wordnet.zip``."""
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishOnly(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Mapping to other versions takes seconds, and serves other languages only."""

    nltk.data.path.append(str(path.resolve()))
    try:
        root = nltk.data.find("corpora/wordnet.zip/wordnet/", paths=[str(path.resolve())])
    except LookupError:
        raise InputError("there is no corpora/wordnet.zip in this folder", path) from None
    with warnings.catch_warnings(action="ignore"):
        return EnglishOnly(root, None)


def sense_keys(member: Element) -> list[str]:
    """The WordNet senses of a VerbNet member. A question mark stands before doubtful ones."""
    return re.findall(r"[^\s?]+%2:\d\d:\d\d", member.get("wn", ""))


def verb_senses(wordnet: Any, lemma: str) -> dict[str, Any]:
    """nltk's lemma objects for a verb, commonest first, by their keys as VerbNet writes them."""
    return {sense.key().removesuffix("::"): sense for sense in wordnet.lemmas(lemma, "v")}


def rolesets(path: Path) -> list[Element]:
    """Each roleset of PropBank's frame files. Two files are malformed, so each is parsed alone."""
    found = []
    for name, content in sorted(members(path, ".xml")):
        for block in re.findall(rb"(?s)<roleset\s.*?</roleset>", content):
            for attempt in (block, _PROSE.sub(b"", block)):
                with suppress(ElementTree.ParseError):
                    found.append(ElementTree.fromstring(attempt))
                    break
            else:
                raise InputError(f"{name} has a roleset that is not valid XML", path)
    if not found:
        raise InputError("no PropBank frames here", path)
    return found
