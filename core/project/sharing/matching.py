"""Finding our copy of each sentence of a table or of a colleague's file."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from thetamap.core.pipeline.typed_text import TYPED
from thetamap.core.project.editing.sameness import Version, align
from thetamap.core.project.editing.wording import fold
from thetamap.core.project.storage import addresses
from thetamap.core.project.storage.addresses import Occupant
from thetamap.core.project.store import Project

Address = tuple[str, int]
Texts = Mapping[str, Version]
"""Each document, by its name."""


def match(project: Project, theirs: Texts) -> dict[Address, int]:
    """Our numbers, by their documents and positions. An empty text is one that they do not give."""
    with project.database.reading() as db:
        numbers = dict(db.execute("SELECT identity, number FROM sentences").fetchall())
    found: dict[Address, int] = {}
    unplaced: dict[str, Version] = {}
    for name, texts in theirs.items():
        if (identities := _in_our_history(project, name, texts)) is None:
            unplaced[name] = texts
        else:
            found |= {
                (name, at): numbers[each] for at, each in identities.items() if each in numbers
            }
    if unplaced:
        found |= _by_their_texts(project, unplaced, set(found.values()))
    return found


def _in_our_history(project: Project, name: str, texts: Version) -> dict[int, int] | None:
    """Identities, if this project once had the document as they have it. That leaves no doubt."""

    def agrees(version: dict[int, Occupant]) -> bool:
        return all(
            at in version and (text == version[at].text or fold(text) == fold(version[at].text))
            for at, text in texts.items()
            if text
        )

    with project.database.reading() as db:
        versions = addresses.versions(db, name)
        if any(texts.values()):
            version = next(filter(agrees, versions), None)
        else:  # Then only an address that has always had the same sentence is safe.
            version = next(versions)
            for earlier in versions:
                version = {at: each for at, each in version.items() if earlier[at] == each}
    if version is None:
        return None
    return {at: version[at].identity for at in texts.keys() & version.keys()}


def pair_sentences(ours: Texts, theirs: Texts) -> dict[Address, Address]:
    """Our address for each of theirs.

    Each document is aligned with our likest, whatever its name. What that leaves over is found
    by its text, if no other sentence has the same.
    """
    having: dict[str, list[Address]] = defaultdict(list)
    for name, texts in ours.items():
        for at, text in texts.items():
            having[fold(text)].append((name, at))
    found: dict[Address, Address] = {}
    for name, texts in theirs.items():
        repeats = Counter(map(fold, texts.values()))
        shared = Counter(each for text in repeats for each in {e[0] for e in having.get(text, ())})
        likest = max([name, *sorted(shared)], key=lambda each: shared[each])
        # Typed sentences are often minimal pairs, so one that is merely alike is another.
        pairs = align(texts, ours.get(likest, {}), rewording=TYPED not in (name, likest))
        found |= {(name, at): (likest, to) for at, to in pairs.items()}
        for at in texts.keys() - pairs.keys():
            places = having.get(text := fold(texts[at]), [])
            if len(places) == repeats[text] == 1:
                found[name, at] = places[0]
    return found


def _by_their_texts(project: Project, theirs: Texts, taken: set[int]) -> dict[Address, int]:
    ours: dict[str, dict[int, str]] = defaultdict(dict)
    numbers: dict[Address, int] = {}
    with project.database.reading() as db:
        rows = db.execute("SELECT document, position, number, text FROM sentences").fetchall()
    for name, at, number, text in rows:
        if number not in taken:
            ours[name][at], numbers[name, at] = text, number
    return {address: numbers[own] for address, own in pair_sentences(ours, theirs).items()}
