"""Bringing a project of an earlier release up to date, in the caller's transaction.

Each migration spells out its own tables, since those of `schema` will move on. Records are
stored by field name, so a field that is renamed or dropped needs a migration that rewrites them.
"""

import json
import zlib
from collections.abc import Callable
from pathlib import Path

import msgspec

from thetamap.core.project.storage import meta, schema
from thetamap.core.project.storage.sql import Connection, ProjectError, scalar
from thetamap.core.schemes import SCHEMES

_IDENTITIES = """
INSERT INTO meta VALUES ('layout', 0), ('id', hex(randomblob(16)));
ALTER TABLE records RENAME COLUMN number TO id;
ALTER TABLE steps ADD COLUMN swap BLOB;
ALTER TABLE sentences RENAME TO old_sentences;
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY, identity INTEGER UNIQUE, record INTEGER, document TEXT,
    position INTEGER, id TEXT, text TEXT, status TEXT, certainty REAL, UNIQUE (document, position)
);
INSERT INTO sentences SELECT number, number, number, document, position, id, text, status, certainty
    FROM old_sentences;
DROP TABLE old_sentences;
ALTER TABLE edits RENAME TO old_edits;
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, identity INTEGER, text TEXT, edit BLOB
);
INSERT INTO edits SELECT e.id, step, identity, text_of(stored), edit
    FROM old_edits e JOIN sentences USING (document, position) JOIN records r ON r.id = record;
DROP TABLE old_edits;
CREATE INDEX edits_by_step ON edits (step);
CREATE INDEX edits_by_sentence ON edits (identity);
CREATE TABLE former (
    document TEXT, position INTEGER, layout INTEGER, identity INTEGER, record INTEGER, text TEXT,
    PRIMARY KEY (document, position, layout)
) WITHOUT ROWID;
CREATE TABLE imported (digest TEXT PRIMARY KEY, step INTEGER) WITHOUT ROWID;
"""
_CAMPAIGNS = """
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, identity INTEGER, annotator TEXT,
    stage TEXT, revision INTEGER, blind INTEGER, record BLOB, edits BLOB
);
CREATE INDEX analyses_by_step ON analyses (step);
CREATE INDEX analyses_by_sentence ON analyses (identity);
"""
_LAYERS = """
INSERT INTO meta VALUES ('schemes', '{"VerbNet and PropBank": 1, "AnCora": 1}');
CREATE TABLE labels (layer TEXT, value TEXT, PRIMARY KEY (layer, value)) WITHOUT ROWID;
INSERT INTO labels SELECT 'class', name FROM classes WHERE name != ''
    UNION SELECT DISTINCT 'role', role FROM slots WHERE role != ''
    UNION SELECT DISTINCT 'propbank', propbank FROM slots WHERE propbank != '';
DROP TABLE classes;
ALTER TABLE words ADD COLUMN metadata TEXT;
ALTER TABLE verbs RENAME COLUMN class TO label_class;
ALTER TABLE slots RENAME COLUMN class TO label_class;
ALTER TABLE slots RENAME COLUMN role TO label_role;
ALTER TABLE slots RENAME COLUMN propbank TO label_propbank;
"""


def scheme_versions() -> str:
    """What a new project records."""
    return json.dumps(dict(scheme.id for scheme in SCHEMES.values()))


def is_current(db: Connection, path: Path) -> bool:
    """Refuses a project from a later release."""
    version = scalar(db, "PRAGMA user_version")
    if version < schema.VERSION:
        return False
    newer = [f"format {version}"] if version > schema.VERSION else []
    if not newer:
        known = json.loads(scheme_versions())
        recorded = json.loads(meta.get(db, "schemes"))
        newer = [f"labels of {name} {n}" for name, n in recorded.items() if n > known.get(name, 0)]
    if newer:
        cause = f"this project has {newer[0]}, from a newer thetamap: please upgrade"
        raise ProjectError(cause, path)
    return all(known[name] == each for name, each in recorded.items())


def migrate(db: Connection) -> None:
    for version in range(scalar(db, "PRAGMA user_version"), schema.VERSION):
        _FROM_VERSION[version](db)
        db.execute(f"PRAGMA user_version = {version + 1}")
    recorded = json.loads(meta.get(db, "schemes"))
    for name, latest in json.loads(scheme_versions()).items():
        for version in range(recorded.get(name, latest), latest):
            FROM_SCHEME[name, version](db)
    meta.put(db, "schemes", scheme_versions())


def _from_version_1(db: Connection) -> None:
    def text_of(stored: bytes) -> str:
        packed = zlib.decompressobj().decompress(stored, schema.MAX_RECORD)
        return str(msgspec.msgpack.decode(packed).get("text", ""))

    db.create_function("text_of", 1, text_of)
    # One at a time, since a script would end the transaction.
    for statement in (_IDENTITIES + _CAMPAIGNS + _LAYERS).split(";"):
        db.execute(statement)


_FROM_VERSION: dict[int, Callable[[Connection], None]] = {1: _from_version_1}
FROM_SCHEME: dict[tuple[str, int], Callable[[Connection], None]] = {}
"""By a scheme's name and version: what turns its stored labels into those of the next version."""
