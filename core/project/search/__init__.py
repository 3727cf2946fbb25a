"""Finding sentences, verbs and arguments, and reading them as a concordance."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.edits import words
from thetamap.core.project.editing.wording import display_text
from thetamap.core.project.places import Hits, Place
from thetamap.core.project.search.query import (
    Order,
    asks_about_suggestions,
    lemmas_of,
    parse,
    to_sql,
)
from thetamap.core.project.storage import index, sentences
from thetamap.core.project.storage.sql import integers
from thetamap.core.project.store import Project
from thetamap.core.records import Argument, Predicate, Sentence, Span
from thetamap.core.schemes import layer_called

HELP = (
    ('vase "fell off"', "Text, in any case. word:rise is a whole word"),
    ("lemma:break", "The verb"),
    ("class:give-13.1", "A class with its subclasses. Also class:13.1, class:give, class:none"),
    ("pred:_break_v_cause", "The SEM-I predicate"),
    ("role:Instrument", "Arguments with this role. Also role:none"),
    ("propbank:ARGM-TMP", "Arguments with this PropBank label"),
    ("slot:ARG2", "Arguments in this slot. Also slot:_with_p, or just slot:with"),
    ("filler:hammer", "Arguments headed by this lemma"),
    ("has:Recipient", "Verbs that have this role, PropBank label or slot"),
    ("p<0.8", "The least probability of a label that only the model gave. Also <=, >, >="),
    ("status:flagged", "Or new, accepted, rejected, edited, corrected"),
    ("status:error", "Sentences with no reading. Or empty, with no verb, or removed"),
    ("is:disagreement", "Prediction and annotation differ. Or annotated, unaligned, backoff"),
    ("comment:check", "Text in a comment. comment:* is any comment"),
    ("id:20003001 doc:wsj20", "The sentence's id and its document"),
    ("-role:Agent", "Not"),
    ("lemma:rise|fall", "Or"),
    ("propbank:ARGM*", "Any characters"),
)


class Line(NamedTuple):
    """A hit with its context. The keyword is the verb, or the argument if the hit is one."""

    place: Place
    id: str
    left: str
    keyword: str
    right: str
    lemma: str = ""
    slot: str = ""
    filler: str = ""
    certainty: float | None = None
    status: str = ""
    predicate: Predicate | None = None
    argument: Argument | None = None

    def label(self, layer: str) -> str:
        item = self.predicate if layer_called(layer).on == "verb" else self.argument
        return (item and item.label(layer).value) or ""

    @property
    def verb_class(self) -> str:
        return self.label("class")

    @property
    def propbank(self) -> str:
        return self.label("propbank")

    @property
    def role(self) -> str:
        return self.label("role")


def find(
    project: Project, query: str, order: Order | None = None, progress: Progress = silent
) -> Hits:
    """Arguments if the query says something of one, else verbs if it does, else sentences.

    With no order, they are in that of the corpus.
    """
    terms = parse(query)
    if asks_about_suggestions(terms, order):
        project.refresh(lemmas_of(terms), progress)
    with project.database.reading() as db:
        sql, parameters = to_sql(db, terms, order)
        codes = integers(db, sql, *parameters)
    return Hits(codes if order else sorted(codes))


def query_for(**terms: str | None) -> str:
    """A query for exactly these values. An empty one means that there is no such label.

    >>> query_for(verb_class="break-45.1", slot="ARG1", role="", lemma=None)
    'class:break-45.1 slot:ARG1 role:none'
    """
    given = {
        name.removeprefix("verb_"): value for name, value in terms.items() if value is not None
    }
    return " ".join(f"{name}:{_quoted(value or 'none')}" for name, value in given.items())


def concordance(
    project: Project, places: Iterable[Place], query: str = "", fresh: bool = True
) -> list[Line]:
    """A line for each place. With the query, a whole sentence is centred on the text found.

    A list that is drawn again after `Project.catch_up` need not wait for `fresh` suggestions.
    """
    terms = (term for term in parse(query) if term.field in ("text", "word") and not term.negated)
    wanted = "|".join(re.escape(value.strip("*")) for term in terms for value in term.values)

    @lru_cache(maxsize=1)
    def sentence(number: int) -> Sentence:
        if fresh:
            return project.sentence(number, readings=1)
        with project.database.reading() as db:
            return sentences.shown(db, number)

    return [_line(sentence(place.sentence), place, wanted) for place in places]


def _line(sentence: Sentence, place: Place, wanted: str) -> Line:
    verb, argument = place.items(sentence)
    text = display_text(sentence)
    item = argument or verb
    span = item.span if item and sentence.text else None
    if span is None:
        pattern = re.escape(verb.lemma) if verb else wanted
        found = re.search(pattern, text, re.IGNORECASE)
        span = found.span() if found else (0, 0)
    line = Line(place, sentence.id, *_split(text, span))
    if verb is None:
        return line
    line = line._replace(
        lemma=verb.lemma,
        certainty=index.certainty(index.verb_labels(verb)),
        status=verb.status,
        predicate=verb,
        argument=argument,
    )
    if argument is None:
        return line
    return line._replace(
        slot=argument.slot,
        filler=words(sentence, argument),
        certainty=index.certainty(argument.labels().values()),
    )


def _split(text: str, span: Span) -> tuple[str, str, str]:
    text = re.sub(r"\s", " ", text)
    return text[: span[0]], text[slice(*span)], text[span[1] :]


def _quoted(value: str) -> str:
    if re.fullmatch(r"(?!_)[\w.+/-]+", value):
        return value
    return '"' + re.sub(r'["”\\]', r"\\\g<0>", value) + '"'
