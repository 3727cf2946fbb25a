"""Text that a person typed, as sentences to label."""

from collections.abc import Iterator

from thetamap.core.records import Language, Sentence

TYPED = "typed"


def typed(text: str, language: Language | None = "en", lines: bool = False) -> Iterator[Sentence]:
    """The sentences of a string, waiting for the parser. For the language None, its words tell."""
    from thetamap.core.formats.language import with_language
    from thetamap.core.formats.text.marks import without_marks
    from thetamap.core.formats.text.plain import split

    texts = enumerate(map(without_marks, text.splitlines()) if lines else split(text))
    sentences = (Sentence(str(at + 1), each, document=TYPED, position=at) for at, each in texts)
    return with_language(sentences, None, language)
