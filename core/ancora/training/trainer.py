"""Training a Spanish or Catalan model, and transferring one from Spanish to Catalan."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from thetamap.core.ancora.classifier import Classifier, single_features
from thetamap.core.ancora.compatibility import Compatibility, count_pairs
from thetamap.core.ancora.features.clause_view import ClauseView, syntax_of
from thetamap.core.ancora.features.designs import LINEAR, read_features
from thetamap.core.ancora.features.instances import AnnotatedClause, annotated_clause, facts_of
from thetamap.core.ancora.features.lemmas import own_words
from thetamap.core.ancora.features.lexicon import Lexicon, frame_facts
from thetamap.core.ancora.features.pool import RowMaker, Task
from thetamap.core.ancora.functions import fit_functions
from thetamap.core.ancora.model import AncoraModel, load_model, shipped_model
from thetamap.core.ancora.training.corpus import (
    Document,
    language_of,
    project_documents,
    read_documents,
)
from thetamap.core.ancora.training.extension import extended
from thetamap.core.ancora.transfer import read_glossary
from thetamap.core.errors import InputError
from thetamap.core.files import resource
from thetamap.core.formats.treebanks.verb_lexicon import read_frames
from thetamap.core.learning.rows import Instances
from thetamap.core.progress import Progress, silent
from thetamap.core.records import Language, Sentence


@dataclass(frozen=True)
class AncoraTrainOptions:
    learner: Literal["combined", "memory"] = "combined"
    """IB1 with a linear model and with classes and roles decided together, or IB1 alone."""
    features: str | Path = "default"
    """IB1's: "default", "published", or the file that a selection wrote."""
    k: int = 35
    """How many distinct distances vote. Chosen on development documents; the paper has 11."""
    lexicon: Path | None = None
    """An AnCora-Verb lexicon, in place of what the training documents say of each verb."""
    language: Language | None = None
    hold_out: Literal["none", "test", "development"] = "none"
    """To hold out the development documents is to hold out the test documents too."""
    part: str | None = None
    """3LB or CESS, to train on just that part of AnCora."""
    extend: bool = True
    """Whether corrections that come without a treebank are added to the shipped model."""

    def wants(self, document: Document) -> bool:
        held = {"none": (), "test": ("test",), "development": ("test", "development")}
        return document.split not in held[self.hold_out] and self.part in (None, document.part)


@dataclass(frozen=True)
class AncoraReport:
    model: AncoraModel
    added: int | None = None
    """The number of sentences that were added to the shipped model, if it was the start."""

    def rows(self) -> list[tuple[str, int]]:
        if self.added is not None:
            return [
                ("Sentences, added to the shipped model", self.added),
                ("Kinds of label that it learned anew", len(self.model.lessons.counts)),
            ]
        return [
            ("Sentences", len(self.model.fingerprints)),
            ("Role instances", len(self.model.roles.memory)),
            ("Class instances", len(self.model.classes.memory) if self.model.classes else 0),
            ("Verbs", len(self.model.vocabulary.get("v", ()))),
        ]


def train(
    corpora: Sequence[Path],
    output: Path,
    options: AncoraTrainOptions | None = None,
    extra: Iterable[Sentence] = (),
    progress: Progress = silent,
) -> AncoraReport:
    """`extra` are labelled sentences of projects: their decided labels count as annotation."""
    options = options or AncoraTrainOptions()
    read_features(options.features)  # A bad file is refused before the long read.
    files = read_documents(corpora, options.language, progress)
    documents = [*files, *project_documents(extra)]
    if options.extend and not any(each.has_annotation for each in files):
        report = _add_to_shipped_model(documents, options, progress)
    else:
        report = AncoraReport(fit(documents, options, progress))
    report.model.save(output)
    return report


def _add_to_shipped_model(
    documents: Sequence[Document], options: AncoraTrainOptions, progress: Progress
) -> AncoraReport:
    language = language_of(documents)
    if options != AncoraTrainOptions(language=options.language, hold_out=options.hold_out):
        raise InputError(
            "corrections are added to the shipped model, whose learner and features are fixed: "
            "for others, give a treebank too, or train from scratch (--from-scratch)"
        )
    wanted = filter(options.wants, documents)
    sentences = [each for document in wanted for each in document.sentences if each.annotation]
    return AncoraReport(
        extended(load_model(shipped_model(language)), sentences, progress), len(sentences)
    )


def transfer(output: Path, spanish: Path | None = None) -> AncoraReport:
    """Make a Catalan model of a Spanish one: the same learners, behind a translation of lemmas."""
    model = load_model(spanish or shipped_model("es"))
    if model.language != "es":
        raise InputError("only a Spanish model can be transferred to Catalan", spanish)
    glossary = read_glossary(resource("catalan-glossary.txt").read_text(encoding="utf-8"))
    model = dataclasses.replace(model, language="ca", glossary=glossary)
    model.save(output)
    return AncoraReport(model)


class TrainingSet:
    """The annotated clauses of the documents that the options want, and their lexicon."""

    def __init__(
        self,
        documents: Sequence[Document],
        options: AncoraTrainOptions,
        progress: Progress = silent,
    ) -> None:
        self.language = language_of(documents)
        self.documents = list(filter(options.wants, documents))
        self.vocabulary = _vocabulary(self.documents)
        verbs = frozenset(self.vocabulary["v"])
        self.clauses: list[list[AnnotatedClause]] = []
        for document in self.documents:
            progress("Finding clauses", len(self.clauses), len(self.documents))
            self.clauses.append(list(_annotated_clauses(document, verbs)))
        if not any(clause.roles for clause in chain(*self.clauses)):
            raise InputError("none of the documents to train on has roles")
        self._given_lexicon = options.lexicon is not None
        if options.lexicon:
            frames = read_frames(options.lexicon)
            self.lexicon = Lexicon.of(fact for frame in frames for fact in frame_facts(frame))
        else:
            self.lexicon = Lexicon.of(facts_of(chain(*self.clauses)))

    def instances(self, task: Task, names: Sequence[str], progress: Progress = silent) -> Instances:
        maker, found = RowMaker(names), Instances(tuple(names), [], [], [])
        for number, clauses in enumerate(self.clauses):
            progress(f"Extracting {task} features", number, len(self.clauses))
            # A document sees the lexicon without what it put there itself.
            visible = self.lexicon.without(() if self._given_lexicon else facts_of(clauses))
            for clause in clauses:
                if items := clause.items(task):
                    found.rows.extend(maker.rows(clause.view, [each for each, _ in items], visible))
                    found.labels.extend(label for _, label in items)
                    found.documents.extend([number] * len(items))
        return found


def fit(
    documents: Sequence[Document], options: AncoraTrainOptions, progress: Progress = silent
) -> AncoraModel:
    training = TrainingSet(documents, options, progress)
    features, combined = read_features(options.features), options.learner == "combined"

    def classifier(task: Task) -> Classifier | None:
        design = LINEAR[task] if combined else None
        instances = training.instances(task, single_features(features[task], design), progress)
        if not instances.rows:
            return None
        return Classifier.fit(instances, features[task], options.k, design, progress)

    roles, classes = classifier("role"), classifier("class")
    assert roles, "a training set has roles"
    clauses = list(chain(*training.clauses))
    compatibility = None
    if combined and classes:
        compatibility = Compatibility(count_pairs(clauses, classes.labels, roles.labels))
    # Functions guessed from universal relations are nothing to learn functions from.
    certain = (clause.view for clause in clauses if clause.view.words.format != "conllu")
    return AncoraModel(
        training.language,
        roles,
        classes,
        compatibility,
        fit_functions(certain, progress) if combined else None,
        training.lexicon,
        training.vocabulary,
        sorted(each for document in training.documents for each in document.fingerprints),
    )


def _vocabulary(documents: Sequence[Document]) -> Mapping[str, list[str]]:
    counts = Counter(
        (token.tag[:1], token.lemma.lower())
        for document in documents
        for syntax in filter(None, map(syntax_of, document.sentences))
        for token in syntax.tokens
        if token.tag[:2] != "np"
    ).most_common()
    return {part: [lemma for (own, lemma), _ in counts if own == part] for part in "anrv"}


def _annotated_clauses(document: Document, verbs: frozenset[str]) -> Iterator[AnnotatedClause]:
    for sentence in document.sentences:
        if sentence.annotation and (syntax := syntax_of(sentence)):
            words = own_words(syntax, verbs)
            for view in (ClauseView(words, clause) for clause in syntax.clauses):
                if proposition := view.annotation(sentence):
                    yield annotated_clause(view, proposition)
