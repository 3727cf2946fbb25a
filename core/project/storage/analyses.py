"""What annotators gave back, as they had it. Like edits, it belongs to a sentence and a step."""

from typing import Literal, NamedTuple

import msgspec

from thetamap.core.project.editing.edits import Edit
from thetamap.core.project.storage.schema import pack, unpack
from thetamap.core.project.storage.sql import Connection, scalar
from thetamap.core.records import Sentence

Stage = Literal["new", "begun", "finished"]
_IN_FORCE = "step <= (SELECT value FROM meta WHERE key = 'head')"
# SQLite takes the other columns from the row that has the maximum.
_LATEST = f"""SELECT max(id) AS id, identity, annotator, stage,
    record NOT NULL AS is_decided FROM analyses WHERE {_IN_FORCE} GROUP BY identity, annotator"""
_decode = msgspec.msgpack.Decoder(list[Edit]).decode


class CollectedAnalysis(NamedTuple):
    """One person's version of one sentence, in their own wording."""

    annotator: str
    sentence: Sentence
    edits: list[Edit]
    is_blind: bool = False


class AnnotatorProgress(NamedTuple):
    """How far one person has got, in sentences."""

    annotator: str
    given: int
    begun: int
    finished: int


def put(
    db: Connection,
    step: int,
    identity: int,
    annotator: str,
    stage: Stage,
    revision: int,
    work: CollectedAnalysis | None,
) -> None:
    """`revision` is that of the annotator's file."""
    content = work and (work.is_blind, pack(work.sentence), msgspec.msgpack.encode(work.edits))
    sql = "INSERT INTO analyses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.execute(sql, (step, identity, annotator, stage, revision, *(content or [None] * 3)))


def of_sentence(db: Connection, identity: int) -> dict[str, CollectedAnalysis | None]:
    """By annotator, in order. None if they have the sentence, and have decided nothing in it."""
    sql = f"""SELECT max(id), annotator, record, edits, blind
        FROM analyses INDEXED BY analyses_by_sentence
        WHERE identity = ? AND {_IN_FORCE} GROUP BY annotator ORDER BY annotator"""
    return {
        name: CollectedAnalysis(name, unpack(record), _decode(edits), bool(blind))
        if record
        else None
        for _, name, record, edits, blind in db.execute(sql, (identity,))
    }


def revision_of(db: Connection, identity: int, annotator: str) -> int:
    sql = f"SELECT max(revision) FROM analyses WHERE identity = ? AND annotator = ? AND {_IN_FORCE}"
    return int(scalar(db, sql, identity, annotator) or 0)


def has_decisions(db: Connection, identity: int) -> bool:
    sql = f"SELECT 1 FROM analyses WHERE identity = ? AND record NOT NULL AND {_IN_FORCE}"
    return bool(scalar(db, sql, identity))


def tallies(db: Connection) -> list[AnnotatorProgress]:
    sql = f"""SELECT annotator, count(*), sum(stage = 'begun'), sum(stage = 'finished')
        FROM ({_LATEST}) GROUP BY annotator ORDER BY annotator"""
    return [AnnotatorProgress(*row) for row in db.execute(sql)]


def shared(db: Connection) -> list[tuple[int, int, str]]:
    """Each sentence that several have decided on: its number, its latest analysis and its text."""
    sql = f"""SELECT number, max(a.id), text FROM ({_LATEST}) a JOIN sentences USING (identity)
        WHERE is_decided AND status != 'removed' GROUP BY number HAVING count(*) > 1
        ORDER BY number"""
    return db.execute(sql).fetchall()
