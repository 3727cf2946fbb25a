"""AnCora XML: constituents with functions, and with or without roles and verb classes."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat

from thetamap.core.errors import InputError
from thetamap.core.files import open_bytes
from thetamap.core.formats import ReadOptions
from thetamap.core.formats.language import with_language
from thetamap.core.formats.treebanks.clauses import MAX_WORDS, TOO_LONG, TreebankWord, sentence_of
from thetamap.core.formats.treebanks.tags import tag_of
from thetamap.core.formats.treebanks.trees import MAX_DEPTH, TreeNode, elided, words_of
from thetamap.core.records import Language, Sentence

_LANGUAGES: dict[str, Language] = {"es": "es", "ca": "ca"}
_MAX_ELEMENTS = 20 * MAX_WORDS


def read(path: Path, options: ReadOptions) -> Iterator[Sentence]:
    elements = _elements(path)
    root = next(elements)
    sentences = (_sentence(element, path, number) for number, element in enumerate(elements, 1))
    first = next(sentences, None)
    if first is None and root.tag != "article":
        raise InputError(f"this is not AnCora XML: <{root.tag}> holds no <sentence>", path)
    stated = _LANGUAGES.get(root.get("lng", ""), options.language)
    yield from with_language(chain([first] if first else [], sentences), path, stated)


def _elements(path: Path) -> Iterator[ElementTree.Element]:
    """The root as soon as it opens, then each sentence, which is not kept."""
    with open_bytes(path) as stream:
        # The bytes, since XML declares its own encoding.
        events = ElementTree.iterparse(stream, ("start", "end"))
        depth = held = 0
        try:
            for event, element in events:
                if event == "start":
                    if depth == 0:
                        yield element
                    depth, held = depth + 1, held + 1
                    if depth > MAX_DEPTH:
                        raise InputError(f"nested deeper than the limit of {MAX_DEPTH}", path)
                    if held > _MAX_ELEMENTS:
                        raise InputError(f"a sentence is {TOO_LONG}", path)
                else:
                    depth -= 1
                    if element.tag == "sentence":
                        yield element
                        element.clear()
                        held = 0
        except ElementTree.ParseError as error:
            cause = f"malformed XML: {expat.ErrorString(error.code)}"
            raise InputError(cause, path, error.position[0]) from None
        except (LookupError, ValueError) as error:
            raise InputError(f"cannot read this XML: {error}", path) from None


def _sentence(element: ElementTree.Element, path: Path, number: int) -> Sentence:
    try:
        return sentence_of(words_of(_constituent(element)))
    except InputError as error:
        return Sentence("", error=f"{path.name}, sentence {number}: {error.cause}")


def _constituent(element: ElementTree.Element) -> TreeNode:
    get = element.attrib.get
    node = TreeNode(element.tag, get("func", "").lower(), link=get("discid", ""))
    if argument := get("arg"):
        node.role = f"{argument}-{get('tem', '')}"
    if len(element):
        node.children = [_constituent(child) for child in element]
        if get("conjunctiontype") == "coordinating":
            node.category = "coord"
    elif form := get("wd"):
        tag = get("pos") or tag_of(element.tag[0], element.attrib)
        node.word = TreebankWord(form, get("lem") or form, tag.lower(), sense=get("lss"))
    elif get("elliptic"):
        node.word = elided()
    return node
