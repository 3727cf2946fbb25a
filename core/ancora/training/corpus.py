"""Annotated Spanish and Catalan corpora as documents, and their split."""

import tarfile
import zlib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Literal

from thetamap.core import formats
from thetamap.core.ancora.features.clause_view import syntax_of
from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.records import (
    NO_LABEL,
    AnnotatedSpan,
    Language,
    Predicate,
    Proposition,
    Sentence,
    Span,
    replace,
)

Split = Literal["training", "development", "test"]

# A file that is longer than any document, and does not mark its documents, is cut into pieces.
_LONGEST_DOCUMENT, _PIECE = 150, 25
_MAX_MEMBER = 2**30


@dataclass(frozen=True)
class Document:
    name: str
    part: str
    """3LB or CESS, if the name of its folder says so."""
    sentences: tuple[Sentence, ...]

    @property
    def split(self) -> Split:
        """A tenth each for test and development, by name, so that no order of files changes it."""
        digit = zlib.crc32(self.name.encode(errors="replace")) % 10
        return "test" if digit == 0 else "development" if digit == 1 else "training"

    @property
    def has_annotation(self) -> bool:
        """Whether it has a corpus's labels, and not just people's corrections."""
        propositions = (each for sentence in self.sentences for each in sentence.annotation)
        return any("gold" in span.sources for each in propositions for span in each.arguments)

    @property
    def fingerprints(self) -> list[int]:
        return [zlib.crc32(each.text.encode(errors="replace")) for each in self.sentences]

    def is_among(self, fingerprints: Container[int]) -> bool:
        """Whether most of its sentences are, whatever file they came in."""
        return 2 * sum(each in fingerprints for each in self.fingerprints) > len(self.sentences)


def read_documents(
    paths: Sequence[Path], language: Language | None = None, progress: Progress = silent
) -> list[Document]:
    """From treebank files, folders of them and tar archives."""
    documents: list[Document] = []
    for folder, path in _files(paths):
        sentences = []
        for sentence in formats.read([path], formats.ReadOptions(language=language)):
            progress("Reading documents", len(documents), None)
            if syntax_of(sentence):
                sentences.append(with_given_labels(sentence))
        part = next((name for name in ("3LB", "CESS") if name in folder.upper()), "")
        documents += documents_in(path.name.partition(".")[0], sentences, part)
    # So that an archive and its unpacked folder train the same model.
    return sorted(documents, key=lambda each: each.name)


def documents_in(name: str, sentences: Sequence[Sentence], part: str = "") -> Iterator[Document]:
    starts = [at for at, sentence in enumerate(sentences) if at == 0 or _opens_document(sentence)]
    pieces: list[Sequence[Sentence]] = []
    for start, end in zip(starts, [*starts[1:], len(sentences)], strict=False):
        step = _PIECE if end - start > _LONGEST_DOCUMENT else end - start
        pieces += (sentences[at : min(at + step, end)] for at in range(start, end, step))
    for number, piece in enumerate(pieces, 1):
        yield Document(name if len(pieces) == 1 else f"{name}#{number}", part, tuple(piece))


def project_documents(sentences: Iterable[Sentence]) -> Iterator[Document]:
    trees = (with_given_labels(sentence) for sentence in sentences if syntax_of(sentence))
    for name, group in groupby(trees, lambda sentence: sentence.document):
        yield from documents_in(name, list(group))


def language_of(documents: Sequence[Document]) -> Language:
    languages = Counter(each.language for document in documents for each in document.sentences)
    if not any(each.annotation for document in documents for each in document.sentences):
        raise InputError(
            "there are no Spanish or Catalan trees with roles in this input, "
            "and a model's labels do not count"
        )
    if len(languages) > 1:
        raise InputError("this input mixes Spanish and Catalan: give the files of one language")
    return next(iter(languages))


def with_given_labels(sentence: Sentence) -> Sentence:
    """With the labels that people or a corpus gave it as its annotation.

    A model's label stays only as the other half of a number or a role that was given, under its
    own source, since the two are learned as one.
    """
    annotation = sentence.annotation
    if sentence.parses[0].predicates:
        annotation = tuple(_proposition(v, v.span) for v in sentence.parses[0].verbs if v.span)
    given = (
        replace(
            each,
            verb_class=None if each.source == "model" else each.verb_class,
            arguments=tuple(
                replace(a, propbank=None, role=None) if set(a.sources) == {"model"} else a
                for a in each.arguments
            ),
        )
        for each in annotation
        if (each.verb_class and each.source != "model")
        or any(set(a.sources) != {"model"} for a in each.arguments)
    )
    return replace(sentence, annotation=tuple(given))


def _proposition(verb: Predicate, span: Span) -> Proposition:
    arguments = [
        AnnotatedSpan(
            (each.head,),
            each.propbank.value or NO_LABEL,
            each.role.value or NO_LABEL,
            each.propbank.source or "model",
            each.role.source or "model",
        )
        for each in verb.arguments
        if each.head
    ]
    arguments += (
        AnnotatedSpan((a.head,), NO_LABEL, NO_LABEL, "user") for a in verb.removed if a.head
    )
    verb_class = verb.verb_class
    return Proposition(
        verb.lemma, span, None, verb_class.value, tuple(arguments), verb_class.source or "model"
    )


def _opens_document(sentence: Sentence) -> bool:
    syntax = syntax_of(sentence)
    return any(
        line.startswith(("# newdoc", "#newdoc")) for line in (syntax.lines if syntax else ())
    )


def _files(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each file, with the name of its folder. One from an archive lasts until the next."""
    for path in paths:
        if path.is_file() and tarfile.is_tarfile(path):
            yield from _members(path)
        else:
            for file, chosen in formats.find_inputs([path]).documents.values():
                if not chosen.is_prose:
                    yield file.resolve().parent.name, file


def _members(path: Path) -> Iterator[tuple[str, Path]]:
    try:
        with tarfile.open(path) as archive, TemporaryDirectory() as scratch:
            for member in archive:
                inside = PurePosixPath(member.name)
                if member.size > _MAX_MEMBER:
                    raise InputError(f"{member.name} is larger than the limit of 1 GB", path)
                name = inside.name.replace("\\", "_").replace(":", "_")
                if member.isfile() and name[:1] != "." and (content := archive.extractfile(member)):
                    file = Path(scratch, name)
                    file.write_bytes(content.read())
                    if (chosen := formats.input_format(file)) and not chosen.is_prose:
                        yield inside.parent.name, file
                    file.unlink()
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise InputError("this archive is damaged", path) from None
