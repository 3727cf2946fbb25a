"""AnCora-Verb, the lexicon of verbs' frames: a folder or an archive of ``*.lex.xml``."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from thetamap.core.errors import InputError
from thetamap.core.files import members


@dataclass(frozen=True)
class FrameArgument:
    function: str
    number: str
    role: str
    prepositions: tuple[str, ...]


@dataclass(frozen=True)
class VerbFrame:
    lemma: str
    verb_class: str
    diathesis: str
    """default, passive, anticausative, impersonal and so on."""
    arguments: tuple[FrameArgument, ...]


def read_frames(path: Path) -> list[VerbFrame]:
    frames: list[VerbFrame] = []
    for name, content in members(path, ".xml"):
        try:
            frames += _frames(ElementTree.fromstring(content))
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise InputError(f"malformed XML in {name}: {error}", path) from None
    if not frames:
        raise InputError("this is no AnCora-Verb lexicon: it has no verb's <lexentry>", path)
    return frames


def _frames(root: ElementTree.Element) -> Iterator[VerbFrame]:
    for entry in root.iter("lexentry"):
        for frame in entry.iter("frame") if entry.get("type", "verb") == "verb" else ():
            arguments = (
                FrameArgument(
                    each.get("function", ""),
                    each.get("argument", "").upper(),
                    each.get("thematicrole", ""),
                    tuple(filter(None, (part.get("preposition") for part in each))),
                )
                for each in frame.iter("argument")
            )
            verb_class = frame.get("lss", "").partition(".")[0].upper()
            yield VerbFrame(
                entry.get("lemma", ""), verb_class, frame.get("type", ""), tuple(arguments)
            )
