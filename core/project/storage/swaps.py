"""Exchanging some of a project's sentences for others, in a way that can be taken back.

Records that leave the list stay in the file, so the way back is just another `Swap`.
"""

from collections.abc import Iterable
from itertools import groupby

import msgspec

from thetamap.core.progress import Progress
from thetamap.core.project.places import SENTENCE_SHIFT
from thetamap.core.project.storage import index, meta, sentences
from thetamap.core.project.storage.schema import pack
from thetamap.core.project.storage.sentences import Listing
from thetamap.core.project.storage.sql import Connection, integers, scalar


class Swap(msgspec.Struct):
    leaving: list[int]
    """Identities."""
    coming: list[Listing]
    """With their numbers to be. The sentences that stay fill the other places, in their order."""
    owners: dict[int, int] = {}
    """The edits that pass to another sentence: its identity, by the edit's id."""
    values: dict[meta.MetaKey, str | int | None] = {}


def keep(db: Connection, step: int, swap: Swap) -> None:
    db.execute("UPDATE steps SET swap = ? WHERE id = ?", (msgspec.msgpack.encode(swap), step))


def unpack(blob: bytes) -> Swap:
    return msgspec.msgpack.decode(blob, type=Swap)


def apply(db: Connection, swap: Swap, progress: Progress) -> Swap:
    """Make the exchange, and return the one that takes it back."""
    sql = """SELECT number, identity, record, document, position, text FROM sentences
        WHERE identity = ?"""
    left = sorted(row for each in swap.leaving for row in db.execute(sql, (each,)).fetchall())
    back = Swap(
        [link.identity for link in swap.coming],
        [Listing(*row[:3]) for row in left],
        {at: scalar(db, "SELECT identity FROM edits WHERE id = ?", at) for at in swap.owners},
        {key: meta.get(db, key) for key in swap.values},
    )
    size, total = sentences.size(db), len(left) + len(swap.coming)
    for done, link in enumerate(back.coming):
        progress("Replacing sentences", done, total)
        sentences.withdraw(db, link)
    db.executemany("UPDATE edits SET identity = ?2 WHERE id = ?1", swap.owners.items())
    for key, value in swap.values.items():
        meta.put(db, key, value)
    has_moved = _make_room(db, size, back.coming, swap.coming)
    edited = set(integers(db, "SELECT DISTINCT identity AS n FROM edits"))
    for done, link in enumerate(swap.coming, len(left)):
        progress("Replacing sentences", done, total)
        _enter(db, link, link.identity in edited)
    if _note_former(db, left) or has_moved:
        meta.put(db, "layout", meta.get(db, "layout") + 1)
    revision = meta.advance(db, "revision")
    if "model" in swap.values:
        db.execute("UPDATE lessons SET cursor = 0, revision = ?", (revision,))
        db.execute(
            "INSERT OR IGNORE INTO stale SELECT number FROM edits JOIN sentences USING (identity)"
        )
    elif has_moved:
        db.execute("UPDATE lessons SET cursor = 0 WHERE cursor NOT NULL")
    return back


def _enter(db: Connection, link: Listing, is_edited: bool) -> None:
    stored = sentences.record(db, link.record)
    # A sentence that was added since the step may have taken the address.
    if (sentence := sentences.at_free_address(db, stored)) is not stored:
        db.execute("UPDATE records SET stored = ? WHERE id = ?", (pack(sentence), link.record))
    sentences.enter(db, link, index.entry(sentence), is_edited)


def _make_room(db: Connection, size: int, left: list[Listing], coming: list[Listing]) -> bool:
    """Renumber the sentences that stay. Whether any sentence has another number than it had."""
    before, after = ({link.number: link.identity for link in each} for each in (left, coming))
    if before.keys() != after.keys():
        staying = (number for number in range(size) if number not in before)
        free = (number for number in range(size + len(after)) if number not in after)
        _renumber(db, zip(staying, free, strict=False))
        if any(number < size - len(before) for number in before.keys() ^ after.keys()):
            return True
    return any(after.get(number) != identity for number, identity in before.items())


def _renumber(db: Connection, moves: Iterable[tuple[int, int]]) -> None:
    runs = []
    for shift, run in groupby(moves, lambda move: move[1] - move[0]):
        if shift:
            numbers = [old for old, _ in run]
            runs.append((shift, numbers[0], numbers[-1] + 1))
    by_number = ((table, "number", 0) for table in ("sentences", "words", "stale"))
    by_place = ((table, "place", SENTENCE_SHIFT) for table in ("verbs", "slots"))
    for table, key, bits in (*by_number, *by_place):
        # By way of the negative numbers, so that no row meets another that has yet to move.
        sql = f"UPDATE {table} SET {key} = -1 - ({key} + ?) WHERE {key} >= ? AND {key} < ?"
        db.executemany(sql, [[each << bits for each in run] for run in runs])
        db.execute(f"UPDATE {table} SET {key} = -1 - {key} WHERE {key} < 0")


def _note_former(db: Connection, left: list[tuple[int, int, int, str, int, str]]) -> bool:
    """Keep the addresses that now hold something else. Whether there are any."""
    layout = meta.get(db, "layout")
    sql = """INSERT INTO former SELECT ?4, ?5, ?7, ?2, ?3, ?6 WHERE NOT EXISTS (SELECT 1
        FROM sentences WHERE identity = ?2 AND document = ?4 AND position = ?5 AND text = ?6)"""
    return db.executemany(sql, [(*row, layout) for row in left]).rowcount > 0
