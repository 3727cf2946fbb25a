"""A trained model for Spanish or Catalan, and its file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from thetamap.core.ancora.classifier import Classifier
from thetamap.core.ancora.compatibility import Compatibility
from thetamap.core.ancora.features.clause_view import ClauseView, SentenceWords, syntax_of
from thetamap.core.ancora.features.lemmas import own_words
from thetamap.core.ancora.features.lexicon import Lexicon
from thetamap.core.ancora.transfer import Translator
from thetamap.core.archive import ModelFormat, labelled_in, packed, unpacked
from thetamap.core.files import resource
from thetamap.core.learning.linear.svm import Linear
from thetamap.core.records import Language, Sentence
from thetamap.core.schemes import ANCORA
from thetamap.core.syntax import Syntax

FORMAT = ModelFormat("Spanish or Catalan model", ANCORA.id, (labelled_in(("AnCora", 1)),))


@dataclass(frozen=True)
class AncoraModel:
    language: Language
    roles: Classifier
    classes: Classifier | None
    """None if the training corpus had no classes."""
    compatibility: Compatibility | None
    functions: Linear | None
    """Chooses among the functions that a universal relation allows."""
    lexicon: Lexicon
    vocabulary: Mapping[str, Sequence[str]]
    """The training lemmas of each open part of speech, commonest first."""
    fingerprints: Sequence[int]
    """Checksums of the training sentences, so that they are never used as a test."""
    glossary: Mapping[str, Mapping[str, str]] | None = None
    """Into Spanish, if the model is transferred from it."""
    lessons: Lexicon = field(default_factory=lambda: Lexicon({}))
    """The corrections that were added after training."""

    @cached_property
    def _translator(self) -> Translator | None:
        return Translator(self.glossary, self.vocabulary, self.lexicon) if self.glossary else None

    @cached_property
    def _verbs(self) -> frozenset[str]:
        return frozenset(self.vocabulary.get("v", ()))

    def words(self, syntax: Syntax) -> SentenceWords:
        if self._translator:
            return SentenceWords(syntax, self._translator.lemmas(syntax))
        return own_words(syntax, self._verbs)

    def views(self, sentences: Iterable[Sentence], verb: int | None = None) -> list[ClauseView]:
        """Of all their clauses, or just of the one whose verb is this token."""
        views: list[ClauseView] = []
        for syntax in filter(None, map(syntax_of, sentences)):
            words = self.words(syntax)
            views += (ClauseView(words, c) for c in syntax.clauses if verb in (None, c.verb))
        return views

    def verb(self, lemma: str) -> str:
        """The verb as the lexicon has it."""
        return (self._translator and self._translator.translate(lemma, "v")) or lemma

    def save(self, path: Path) -> None:
        parts = {"roles": self.roles, "classes": self.classes, "functions": self.functions}
        data, arrays = packed(parts)
        pairs = self.compatibility.counts if self.compatibility else {}
        data |= {
            "language": self.language,
            "agreement": list(pairs),
            "lexicon": self.lexicon.counts,
            "vocabulary": self.vocabulary,
            "sentences": self.fingerprints,
            "glossary": self.glossary,
        }
        if self.lessons.counts:
            data["lessons"] = self.lessons.counts
        arrays |= {f"agreement/{at}": counts for at, counts in enumerate(pairs.values())}
        FORMAT.write(path, data, arrays)

    @classmethod
    def load(cls, path: Path) -> "AncoraModel":
        with FORMAT.read(path) as (data, arrays):
            pairs = {name: arrays[f"agreement/{at}"] for at, name in enumerate(data["agreement"])}
            return cls(
                data["language"],
                Classifier.load(*unpacked("roles", data, arrays)),
                data["classes"] and Classifier.load(*unpacked("classes", data, arrays)),
                Compatibility(pairs) if pairs else None,
                data["functions"] and Linear.load(*unpacked("functions", data, arrays)),
                Lexicon(data["lexicon"]),
                data["vocabulary"],
                data["sentences"],
                data["glossary"],
                Lexicon(data.get("lessons", {})),
            )


def shipped_model(language: Language) -> Path:
    return resource({"es": "spanish.model", "ca": "catalan.model"}[language])


def load_model(path: Path) -> AncoraModel:
    """Shared between callers, for as long as the file stays as it is."""
    return _load(path.absolute(), path.stat().st_mtime_ns if path.is_file() else 0)


@lru_cache(3)
def _load(path: Path, modified: int) -> AncoraModel:
    return AncoraModel.load(path)
