"""Text that a person typed, as sentences to label."""

from collections.abc import Iterator

from thetamap.core.records import Language, Sentence

TYPED = "typed"


def typed(text: str, language: Language = "en", lines: bool = False) -> Iterator[Sentence]:
    """The sentences of a string, waiting for the parser."""
    from thetamap.core.formats.text.plain import split

    for position, sentence in enumerate(text.splitlines() if lines else split(text)):
        yield Sentence(str(position + 1), sentence, language, TYPED, position)
