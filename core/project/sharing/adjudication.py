"""Settling the verbs that collected annotators disagree about. Their own analyses never change."""

from collections.abc import Iterator
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.formats.keys import find, keys
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing import edits
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.editing.overlay import find_reading, in_force, lay_over
from thetamap.core.project.places import Place
from thetamap.core.project.sharing.collecting import VERDICTS, analyses_of
from thetamap.core.project.sharing.consensus import Panel, choice_of, verbs_of
from thetamap.core.project.sharing.judgements import NO, PREDICATE, Item
from thetamap.core.project.storage import analyses, sentences
from thetamap.core.project.store import Project
from thetamap.core.records import Sentence


class Dispute(NamedTuple):
    place: Place
    """It has no verb if our reading lacks this one."""
    key: str
    layers: tuple[str, ...]
    """What they disagree about."""
    is_settled: bool = False
    """Whether the verb has been accepted or rejected here."""

    def within(self, sentence: Sentence) -> "Dispute":
        """As it stands in this version of its sentence."""
        at = find(verbs_of(sentence), self.key)
        is_settled = at is not None and verbs_of(sentence)[at].status in VERDICTS
        return self._replace(place=Place(self.place.sentence, at), is_settled=is_settled)


Known = dict[tuple[int, int, str], list[Dispute]]
"""What `disputes` has worked out, which holds until a sentence or its analyses change."""


def disputes(
    project: Project, known: Known | None = None, progress: Progress = silent
) -> list[Dispute]:
    """In the order of the text, the settled ones too."""
    known, found = {} if known is None else known, list[Dispute]()
    with project.database.reading() as db:
        shared = analyses.shared(db)
    for done, version in enumerate(shared):
        progress("Comparing", done, len(shared))
        if known.get(version) == []:
            continue
        with project.database.reading() as db:
            ours = sentences.shown(db, number := version[0])
        if version not in known:
            known[version] = list(_disputes(number, Panel(ours, analyses_of(project, number))))
        found += [each.within(ours) for each in known[version]]
    return found


def take(project: Project, number: int, key: str, annotator: str) -> Step:
    """Give a verb one person's analysis, and accept it. What they left open is taken as shown."""
    layout, given = project.layout, analyses_of(project, number)
    with project.database.reading() as db:
        stored = sentences.stored(db, number)
        logged = [each for each in sentences.logged(db, number) if each.field != "sentence"]
    panel = Panel(stored, [each for each in given if each.annotator == annotator])
    is_predicate = panel.agreed(Item(key, "", PREDICATE))
    mentions = Panel(stored, given).all_said(key)
    if is_predicate is None or not mentions or not (verb := mentions[0].verb):
        raise InputError(f"{annotator} has decided nothing about this word")
    made = _reading(stored, logged, panel, key)
    standing = in_force(logged, stored.text)
    made += [
        each
        for each in panel.labels(lay_over(stored, [*logged, *made]), key)
        if each.field == "alignment" or standing.get(each.target, Edit("")).value != each.value
    ]
    status = "rejected" if is_predicate == NO else "accepted"
    where = stored.document, stored.position, key
    made.append(Edit("status", status, *where, verb=verb, text=stored.text))
    # Fresh suggestions take time, and are needed only if the person left a label open.
    if status == "accepted" and _open_labels(lay_over(stored, [*logged, *made]), key):
        made += _open_labels(project.with_edits(number, [*logged, *made]), key)
    description = f"Take {annotator}’s analysis of “{edits.words(stored, verb)}”"
    return Step(description, tuple(made), layout)


def _open_labels(sentence: Sentence, key: str) -> tuple[Edit, ...]:
    """What accepts those of a verb's labels that no person has given."""
    return edits.set_status(sentence, Place(0, find(verbs_of(sentence), key)), "accepted").edits


def _disputes(number: int, panel: Panel) -> Iterator[Dispute]:
    for key in sorted({each.verb for each in panel.disputed}, key=lambda key: (len(key), key)):
        layers = dict.fromkeys(each.layer for each in panel.disputed if each.verb == key)
        yield Dispute(Place(number), key, tuple(layers))


def _reading(stored: Sentence, logged: list[Edit], panel: Panel, key: str) -> list[Edit]:
    """Their reading comes with their labels, unless it would change a verb that is settled."""

    def others(sentence: Sentence) -> dict[str, object]:
        return {
            name: {(e.span, *(v.value for v in e.labels().values())) for e in verb.arguments}
            for name, verb in zip(keys(verbs_of(sentence)), verbs_of(sentence), strict=True)
            if name != key and verb.status == "accepted"
        }

    now, choice = lay_over(stored, logged), choice_of(panel.analyses[0], stored)
    if not (choice and choice.reading) or find_reading(now.parses, choice.reading) == 0:
        return []
    is_harmless = others(lay_over(stored, [*logged, choice])) == others(now)
    return [choice] if is_harmless else []
