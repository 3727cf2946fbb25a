"""Taking a step, and undoing or redoing one. Each returns the sentences that it bears on."""

from collections import defaultdict

from thetamap.core.errors import InputError
from thetamap.core.progress import Progress, silent
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.editing.following import follow
from thetamap.core.project.editing.wording import display_text
from thetamap.core.project.storage import addresses, log, meta, sentences, swaps
from thetamap.core.project.storage.sql import Connection
from thetamap.core.records import replace


def earlier_name(document: str) -> str:
    """The document that has those of another's sentences that are kept only for their edits."""
    return f"{document.removesuffix(' (earlier)')} (earlier)"


def push(db: Connection, step: Step, layout: int, progress: Progress) -> list[int]:
    """`layout` is the one in which the edited sentences were read."""
    groups: dict[tuple[str, int, str], list[Edit]] = defaultdict(list)
    author = meta.get(db, "annotator") or step.author
    for edit in step.edits:
        signed = replace(edit, author=edit.author or author)
        groups[edit.document, edit.position, edit.text].append(signed)
    owners = [_owner(db, edits, layout) for edits in groups.values()]
    step_id = log.begin_step(db, step.description, step.size)
    for owner, edits in zip(owners, groups.values(), strict=True):
        log.add(db, step_id, owner, edits)
    return _rebuild(db, step_id, progress)


def set_value(db: Connection, description: str, key: meta.MetaKey, value: str) -> None:
    """Change one of the project's own values, as a step."""
    step = log.begin_step(db, description, 0)
    swaps.keep(db, step, swaps.apply(db, swaps.Swap([], [], values={key: value}), silent))


def move(db: Connection, forward: bool, progress: Progress) -> list[int]:
    """Redo or undo one step, if there is one."""
    if (step := log.neighbour(db, forward)) is None:
        return []
    meta.put(db, "head", step.id if forward else step.id - 1)
    changed = []
    if step.swap:
        swap = swaps.unpack(step.swap)
        swaps.keep(db, step.id, swaps.apply(db, swap, progress))
        changed = [link.number for link in swap.coming]
    return sorted({*changed, *_rebuild(db, step.id, progress)})


def _rebuild(db: Connection, step: int, progress: Progress) -> list[int]:
    numbers = log.edited_sentences(db, step)
    for done, number in enumerate(numbers):
        progress("Editing", done, len(numbers))
        sentences.rebuild(db, number)
    return numbers


def _owner(db: Connection, edits: list[Edit], layout: int) -> int:
    """The identity of the sentence that the edits were made on, wherever it has gone since.

    If it has lost their words, or is no longer listed, it is put back as it was.
    """
    first = edits[0]
    for identity, record, _ in addresses.occupants(db, first.document, first.position, layout):
        seen = sentences.record(db, record)
        if first.text not in (seen.text, display_text(seen)):
            continue
        if (number := addresses.number_of(db, identity)) is not None:
            now = seen if sentences.link_of(db, number).record == record else None
            text = (now or sentences.stored(db, number)).text
            if all(follow(edit, text) for edit in edits):
                return identity
        kept = replace(seen, document=earlier_name(seen.document))
        return sentences.append(db, sentences.Packed.of(kept)).identity
    raise InputError("the edited sentence is not in this project")
