"""The annotated text that the reader learns from, and that which it is measured on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from thetamap.core import formats
from thetamap.core.english.annotation import annotate
from thetamap.core.english.training import lexicon_examples
from thetamap.core.english.training.corpus import DataFolder
from thetamap.core.formats.corpora import ewt, pmb, semcor
from thetamap.core.formats.corpora.annotated import AnnotatedFiller, AnnotatedText, AnnotatedVerb
from thetamap.core.lexicon import classes, verbnet
from thetamap.core.lexicon.compile import sources
from thetamap.core.lexicon.propbank import AUXILIARIES
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Proposition, Sentence, replace

_QUOTED = 8
"""So many words in a row make a sentence a quotation of another."""
_MRS_VERB = re.compile(r"(?:_v_[^\s<]*|/[vV][bB]\w*)<(\d+):(\d+)>")
_BE_HAVE_DO = re.compile(
    r"(?i)\b(?:am|is|are|was|were|be|been|being|has|have|had|having|do|does|did)(?:n't)?\b"
    r"|'(?:s|re|m|ve|d)\b"
)


@dataclass(frozen=True)
class Corpora:
    data: DataFolder

    @cached_property
    def wordnet(self) -> Any:
        return sources.open_wordnet(self.data.find("nltk_data"))

    def ewt(self, part: str) -> list[AnnotatedText]:
        return list(ewt.read(self._find("propbank-ewt"), self._find("ud-english-ewt"), part))

    def semcor(self, development: bool) -> list[AnnotatedText]:
        return list(semcor.read(self._find("semcor"), development))

    def pmb(self, part: str) -> list[AnnotatedText]:
        return list(pmb.read_clauses(self._find("pmb"), part))

    def wsj(self, profiles: list[Path], progress: Progress = silent) -> list[AnnotatedText]:
        sentences = annotate(formats.read(profiles), self.data.annotation, progress)
        return [_from_treebank(each) for each in sentences if each.annotation]

    def development(self) -> dict[str, list[AnnotatedText]]:
        found = {"EWT": self.ewt("dev"), "SemCor": self.semcor(True), "PMB": self.pmb("dev")}
        return found | {"WSJ 20": self.wsj(self.data.test)}

    def training(self, progress: Progress = silent) -> dict[str, list[AnnotatedText]]:
        """Each source's sentences, less whatever a development set has too."""
        progress("Reading the corpora", 0, None)
        news = [AnnotatedText(each.text, ()) for each in formats.read(self.data.test)]
        held_out = Quotations([*news, *self.ewt("dev"), *self.semcor(True), *self.pmb("dev")])
        everyday = {
            _letters(each.text): each for each in pmb.read_columns(self._find("pmb"), "train")
        }
        for each in self.pmb("train"):
            everyday[_letters(each.text)] = _merged(each, everyday.get(_letters(each.text)))
        found: dict[str, Iterable[AnnotatedText]] = {
            "ewt": self.ewt("train"),
            "wsj": self.wsj(self.data.training, progress),
            "frames": lexicon_examples.frame_examples(self._find("propbank-frames")),
            "semcor": (s for s in self.semcor(False) if any(v.lemma != "be" for v in s.verbs)),
            "wordnet": lexicon_examples.wordnet_examples(self.wordnet),
            "verbnet": lexicon_examples.verbnet_examples(
                self.data.find("verbnet-3.4*"), classes.load()
            ),
            "pmb": map(self._for_training, everyday.values()),
        }
        return {name: list(held_out.removed_from(each)) for name, each in found.items()}

    def _find(self, name: str) -> Path:
        return self.data.find(f"beyond-news/{name}*")

    def _for_training(self, sentence: AnnotatedText) -> AnnotatedText:
        def key(verb: AnnotatedVerb) -> str | None:
            keys = list(sources.verb_senses(self.wordnet, verb.lemma))
            number = int((verb.sense or "00")[-2:])
            return keys[number - 1] if 0 < number <= len(keys) else None

        verbs = (
            # The bank's Time is mostly the tense, whose word is the verb itself or an auxiliary.
            replace(v, sense=key(v), fillers=tuple(f for f in v.fillers or () if f.role != "Time"))
            for v in sentence.verbs
        )
        return replace(sentence, verbs=tuple(verbs))


def _merged(clauses: AnnotatedText, columns: AnnotatedText | None) -> AnnotatedText:
    """The clauses have no words for "I" and "you", which the columns have."""
    if columns is None or columns.text != clauses.text:
        return clauses
    others = {verb.span: verb.fillers or () for verb in columns.verbs}
    verbs = []
    for verb in clauses.verbs:
        own = verb.fillers or ()
        more = (f for f in others.get(verb.span, ()) if all(f.role != o.role for o in own))
        verbs.append(replace(verb, fillers=(*own, *more)))
    return replace(clauses, verbs=tuple(verbs))


def _from_treebank(sentence: Sentence) -> AnnotatedText:
    """PropBank skips some of the news's verbs, so what the grammar takes for one stays open."""
    mrs = sentence.parses[0].mrs if sentence.parses else None
    undecided = [(int(start), int(end)) for start, end in _MRS_VERB.findall(mrs or "")]
    undecided += [match.span() for match in _BE_HAVE_DO.finditer(sentence.text)]
    auxiliaries = {each.span[0] for each in sentence.annotation if each.roleset in AUXILIARIES}
    return AnnotatedText(
        sentence.text,
        tuple(_verb(each) for each in sentence.annotation if each.roleset not in AUXILIARIES),
        tuple(span for span in undecided if span[0] not in auxiliaries) if mrs else None,
    )


def _verb(proposition: Proposition) -> AnnotatedVerb:
    lemma = (proposition.roleset or proposition.lemma).partition(".")[0]
    return AnnotatedVerb(
        lemma,
        proposition.span,
        proposition.roleset,
        verb_class=verbnet.load().successor(lemma.partition("_")[0], proposition.verb_class),
        fillers=tuple(AnnotatedFiller(a.spans, a.propbank, a.role) for a in proposition.arguments),
    )


class Quotations:
    """Recognises the sentences that are, or that quote, one of those given."""

    def __init__(self, sentences: Iterable[AnnotatedText]) -> None:
        self._known = {mark for each in sentences for mark in self._marks(each.text)}

    def removed_from(self, sentences: Iterable[AnnotatedText]) -> Iterator[AnnotatedText]:
        return (each for each in sentences if self._known.isdisjoint(self._marks(each.text)))

    @staticmethod
    def _marks(text: str) -> Iterator[str]:
        yield _letters(text)
        words = re.findall("[a-z]+", text.lower())
        for start in range(len(words) - _QUOTED + 1):
            yield " ".join(words[start : start + _QUOTED])


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))
