"""The uses of a verb, or of its class, that are most like a given one."""

from typing import NamedTuple

from thetamap.core.project.editing.wording import display_text, fold
from thetamap.core.project.places import MAX_ITEMS, Place
from thetamap.core.project.storage import index, sentences
from thetamap.core.project.store import Project
from thetamap.core.records import Predicate

_MAX_ARGUMENTS = 20
_MAX_OF_CLASS = 1000


class Similar(NamedTuple):
    place: Place
    score: float
    """From 0 to 1: the share of lemma, sense, class, slots and fillers that the two have alike."""
    text: str
    predicate: Predicate


def instances(project: Project, place: Place, limit: int = 20) -> list[Similar]:
    """Closest first. Among equals, those that a person has decided on come first."""
    with project.database.reading() as db:
        verb, _ = place._replace(argument=None).items(sentences.shown(db, place.sentence))
        if verb is None:
            return []
        arguments = verb.arguments[:_MAX_ARGUMENTS]
        parameters: dict[str, object] = {
            "lemma": fold(verb.lemma),
            "name": verb.name,
            "class": verb.verb_class.value,
            "own": Place(place.sentence, place.verb).code,
            "size": 4 + 2 * len(arguments),
            "limit": limit,
        }
        for at, argument in enumerate(arguments):
            parameters |= {f"slot{at}": argument.slot, f"filler{at}": index.filler_lemma(argument)}
        shared = "".join(
            f" + coalesce(max((slot = :slot{at}) * (1 + (filler = :filler{at}))), 0)"
            for at in range(len(arguments))
        )
        # Dice's coefficient, in which the lemma counts twice.
        sql = f"""SELECT place, (
                SELECT 2.0 * (2 * (v.lemma = :lemma) + (v.name = :name)
                    + (v.label_class = coalesce(:class, '')) {shared}) / (:size + 4 + 2 * count(*))
                FROM slots WHERE place > v.place AND place <= v.place + {MAX_ITEMS}
            ) AS score FROM verbs v WHERE place IN ({{}}) AND place != :own AND status != 'rejected'
            ORDER BY score DESC, edited > 0 DESC, place LIMIT :limit"""
        same_verb = "SELECT place FROM verbs WHERE lemma = :lemma"
        rows = db.execute(sql.format(same_verb), parameters).fetchall()
        if len(rows) < limit:
            same_class = f"SELECT place FROM verbs WHERE label_class = :class LIMIT {_MAX_OF_CLASS}"
            both = f"{same_verb} UNION SELECT * FROM ({same_class})"
            rows = db.execute(sql.format(both), parameters).fetchall()
        found = []
        for code, score in rows:
            other = Place.decode(code)
            sentence = sentences.shown(db, other.sentence)
            predicate = other.verb_in(sentence)
            found.append(Similar(other, min(score, 1.0), display_text(sentence), predicate))
        return found
