"""Bringing a project of an earlier release up to `schema.VERSION`, in the caller's transaction.

Each migration spells out its own tables, since those of `schema` will move on. Records are
stored by field name, so a field that is renamed or dropped needs a migration that rewrites them.
"""

import zlib
from collections.abc import Callable

import msgspec

from thetamap.core.project.storage import schema
from thetamap.core.project.storage.sql import Connection, scalar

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


def migrate(db: Connection) -> None:
    for version in range(scalar(db, "PRAGMA user_version"), schema.VERSION):
        _FROM_VERSION[version](db)
        db.execute(f"PRAGMA user_version = {version + 1}")


def _give_sentences_identities(db: Connection) -> None:
    def text_of(stored: bytes) -> str:
        packed = zlib.decompressobj().decompress(stored, schema.MAX_RECORD)
        return str(msgspec.msgpack.decode(packed).get("text", ""))

    db.create_function("text_of", 1, text_of)
    # One at a time, since a script would end the transaction.
    for statement in _IDENTITIES.split(";"):
        db.execute(statement)


_FROM_VERSION: dict[int, Callable[[Connection], None]] = {1: _give_sentences_identities}
