"""What a project file holds. Any change here needs a new `VERSION`, and a migration."""

import zlib

import msgspec

from thetamap.core.records import Sentence

APPLICATION_ID = int.from_bytes(b"THET")
VERSION = 1
MAX_RECORD = 200_000_000

TABLES = """
-- title, source, model; added: it has sentences or annotation that its source lacks;
-- head: the last step in force; revision: counts changes to labels.
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('head', 0), ('revision', 0);

-- stored: the sentence as it was labelled. shown: with edits and refreshed suggestions, if any.
CREATE TABLE records (number INTEGER PRIMARY KEY, stored BLOB NOT NULL, shown BLOB);

-- The log. Step 0 has the decisions that sentences arrived with, and is never undone.
CREATE TABLE steps (id INTEGER PRIMARY KEY, description TEXT, size INTEGER, time TEXT);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, document TEXT, position INTEGER, edit BLOB
);
CREATE INDEX edits_by_step ON edits (step);
CREATE INDEX edits_by_sentence ON edits (document, position);

-- Suggestions that wait to be refreshed: these sentences, and a verb's from `cursor` on.
CREATE TABLE stale (number INTEGER PRIMARY KEY);
CREATE TABLE lessons (lemma TEXT PRIMARY KEY, revision INTEGER, cursor INTEGER) WITHOUT ROWID;

-- The rest is derived from the first reading of each record, for lists and searches.
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY, document TEXT, position INTEGER, id TEXT, text TEXT,
    status TEXT, certainty REAL, UNIQUE (document, position)
);
CREATE TABLE words (number INTEGER PRIMARY KEY, folded TEXT);
CREATE TABLE classes (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE verbs (
    place INTEGER PRIMARY KEY, certainty REAL, marks INTEGER, status TEXT, lemma TEXT,
    name TEXT COLLATE NOCASE, class TEXT, edited INTEGER, comment TEXT, frame TEXT
);
CREATE INDEX verbs_by_lemma ON verbs (lemma);
CREATE INDEX verbs_by_class ON verbs (class);
CREATE INDEX verbs_by_edit ON verbs (lemma, edited) WHERE edited > 0;
CREATE INDEX verbs_by_certainty ON verbs (certainty) WHERE marks & 1;
CREATE TABLE slots (
    place INTEGER PRIMARY KEY, certainty REAL, marks INTEGER, status TEXT, lemma TEXT,
    name TEXT COLLATE NOCASE, class TEXT, role TEXT COLLATE NOCASE, propbank TEXT COLLATE NOCASE,
    slot TEXT COLLATE NOCASE, filler TEXT
);
CREATE INDEX slots_by_lemma ON slots (lemma);
CREATE INDEX slots_by_role ON slots (role, slot, propbank);
"""

_decode = msgspec.msgpack.Decoder(Sentence).decode


def pack(sentence: Sentence) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(sentence), 3)


def unpack(blob: bytes) -> Sentence:
    return _decode(zlib.decompressobj().decompress(blob, MAX_RECORD))
