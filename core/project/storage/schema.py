"""What a project file holds. Any change here needs a new `VERSION`, and one of `migrations`."""

import zlib

import msgspec

from thetamap.core.records import Sentence

APPLICATION_ID = int.from_bytes(b"THET")
VERSION = 2
MAX_RECORD = 200_000_000

TABLES = """
-- The keys are those of `meta.MetaKey`.
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('head', 0), ('revision', 0), ('layout', 0), ('id', hex(randomblob(16)));

-- stored: the sentence as it was labelled. shown: with edits and refreshed suggestions, if any.
-- A record that no sentence has is kept for undoing, and for edits that were begun on it.
CREATE TABLE records (id INTEGER PRIMARY KEY, stored BLOB NOT NULL, shown BLOB);

-- A sentence keeps its identity when it is labelled again, moved or reworded.
CREATE TABLE sentences (
    number INTEGER PRIMARY KEY, identity INTEGER UNIQUE, record INTEGER, document TEXT,
    position INTEGER, id TEXT, text TEXT, status TEXT, certainty REAL, UNIQUE (document, position)
);

-- What stood at an address until that layout of the sentences gave way to the next.
CREATE TABLE former (
    document TEXT, position INTEGER, layout INTEGER, identity INTEGER, record INTEGER, text TEXT,
    PRIMARY KEY (document, position, layout)
) WITHOUT ROWID;

-- The log. Step 0 has the decisions that sentences arrived with, and is never undone.
-- swap: what undoes or redoes a step that replaced sentences. text: what an edit's offsets count.
CREATE TABLE steps (id INTEGER PRIMARY KEY, description TEXT, size INTEGER, time TEXT, swap BLOB);
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, identity INTEGER, text TEXT, edit BLOB
);
CREATE INDEX edits_by_step ON edits (step);
CREATE INDEX edits_by_sentence ON edits (identity);

-- The tables whose edits have all been taken, for as long as that step is in force.
CREATE TABLE imported (digest TEXT PRIMARY KEY, step INTEGER) WITHOUT ROWID;

-- What was collected: each annotator's version of a sentence, with their decisions, or else NULL.
-- A person's last row in force counts.
CREATE TABLE analyses (
    id INTEGER PRIMARY KEY AUTOINCREMENT, step INTEGER, identity INTEGER, annotator TEXT,
    stage TEXT, revision INTEGER, blind INTEGER, record BLOB, edits BLOB
);
CREATE INDEX analyses_by_step ON analyses (step);
CREATE INDEX analyses_by_sentence ON analyses (identity);

-- Suggestions that wait to be refreshed: these sentences, and a verb's from `cursor` on.
CREATE TABLE stale (number INTEGER PRIMARY KEY);
CREATE TABLE lessons (lemma TEXT PRIMARY KEY, revision INTEGER, cursor INTEGER) WITHOUT ROWID;

-- The rest is derived from the first reading of each record, for lists and searches.
CREATE TABLE words (number INTEGER PRIMARY KEY, folded TEXT, metadata TEXT);
-- Each layer has a column label_NAME, and `index` adds that of a new one when it first has a value.
CREATE TABLE labels (layer TEXT, value TEXT, PRIMARY KEY (layer, value)) WITHOUT ROWID;
CREATE TABLE verbs (
    place INTEGER PRIMARY KEY, certainty REAL, marks INTEGER, status TEXT, lemma TEXT,
    name TEXT COLLATE NOCASE, label_class TEXT, edited INTEGER, comment TEXT, frame TEXT
);
CREATE INDEX verbs_by_lemma ON verbs (lemma);
CREATE INDEX verbs_by_class ON verbs (label_class);
CREATE INDEX verbs_by_edit ON verbs (lemma, edited) WHERE edited > 0;
CREATE INDEX verbs_by_certainty ON verbs (certainty) WHERE marks & 1;
CREATE TABLE slots (
    place INTEGER PRIMARY KEY, certainty REAL, marks INTEGER, status TEXT, lemma TEXT,
    name TEXT COLLATE NOCASE, label_class TEXT, label_role TEXT COLLATE NOCASE,
    label_propbank TEXT COLLATE NOCASE, slot TEXT COLLATE NOCASE, filler TEXT
);
CREATE INDEX slots_by_lemma ON slots (lemma);
CREATE INDEX slots_by_role ON slots (label_role, slot, label_propbank);
"""

_decode = msgspec.msgpack.Decoder(Sentence).decode


def pack(sentence: Sentence) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(sentence), 3)


def unpack(blob: bytes) -> Sentence:
    return _decode(zlib.decompressobj().decompress(blob, MAX_RECORD))
