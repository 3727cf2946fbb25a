"""Taking the annotators' projects back. What they agree on becomes ours, and the rest waits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from thetamap.core.errors import InputError
from thetamap.core.files import is_project
from thetamap.core.progress import Progress, counted, silent
from thetamap.core.project.editing.edits import Edit, Step
from thetamap.core.project.editing.overlay import find_reading, in_force, lay_over
from thetamap.core.project.sharing import colleagues
from thetamap.core.project.sharing.colleagues import Work
from thetamap.core.project.sharing.comparing import adopted
from thetamap.core.project.sharing.consensus import Panel, choice_of, is_left_out, joint, verbs_of
from thetamap.core.project.sharing.matching import match
from thetamap.core.project.storage import analyses, history, meta, sentences
from thetamap.core.project.storage.analyses import AnnotatorProgress, CollectedAnalysis, Stage
from thetamap.core.project.storage.sql import Connection, ProjectError
from thetamap.core.project.store import LARGE, Project
from thetamap.core.records import Sentence, replace

VERDICTS = "accepted", "rejected"


class Collection(NamedTuple):
    changed: int
    """The sentences in which anybody's work is new."""
    problems: list[str]


class _Return(NamedTuple):
    """One sentence of one annotator's project."""

    analysis: CollectedAnalysis | None
    stage: Stage
    revision: int
    """Of the file. It grows with each of its edits."""


def collect(
    project: Project, paths: Iterable[str | PathLike[str]], progress: Progress = silent
) -> Collection:
    """As one step. A person's work on a sentence takes the place of their older work on it."""
    project.database.check_writable()
    layout, problems = project.layout, list[str]()
    returns: dict[int, dict[str, _Return]] = defaultdict(dict)
    for path in dict.fromkeys(Path(each).resolve() for each in paths):
        for number, name, each in _read(project, path, problems, progress):
            if returns[number].setdefault(name, each)[:2] != each[:2]:
                raise InputError(f"another of these files has other work of {name}'s", path)
    with project.database.writing(len(returns) > LARGE) as db:
        if meta.get(db, "layout") != layout:
            raise ProjectError("its sentences have just been replaced: try again", project.path)
        changed = _take(db, dict(sorted(returns.items())), problems, progress)
    return Collection(changed, problems)


def tallies(project: Project) -> list[AnnotatorProgress]:
    """Each person's progress when their work was last collected."""
    with project.database.reading() as db:
        return analyses.tallies(db)


def analyses_of(project: Project, number: int) -> list[CollectedAnalysis]:
    """Of all who have the sentence. Whoever has not begun it has an empty one."""
    with project.database.reading() as db:
        found = analyses.of_sentence(db, sentences.link_of(db, number).identity)
    return [each or CollectedAnalysis(name, Sentence(""), []) for name, each in found.items()]


def shared_work(project: Project) -> list[Work]:
    """For `agreement.compare`: each annotator's own work on the sentences that several did."""
    with project.database.reading() as db:
        numbers = [each[0] for each in analyses.shared(db)]
    works = {each.annotator: Work({}, []) for each in tallies(project)}
    blind: dict[str, list[bool]] = defaultdict(list)
    for number in numbers:
        for name, sentence, made, is_blind in analyses_of(project, number):
            # A document for each sentence, since they have been matched already.
            works[name].texts[str(number)] = {0: str(number)}
            if made:
                at_home = replace(sentence, document=str(number), position=0)
                works[name].decided.append((at_home, made))
                blind[name].append(is_blind)
    return [w._replace(is_blind=all(blind[n]) if blind[n] else None) for n, w in works.items()]


def _read(
    project: Project, path: Path, problems: list[str], progress: Progress
) -> Iterator[tuple[int, str, _Return]]:
    if not is_project(path):
        raise InputError("only a project can be collected: import this file instead", path)
    if path == project.path:
        raise InputError("this is the project that collects", path)
    with Project.open(path, read_only=True) as theirs:
        name, work = theirs.annotator or path.stem, colleagues.work_in(theirs, progress)
        with theirs.database.reading() as db:
            revision = meta.get(db, "revision")
        idle = {
            (document, position)
            for document, position, status in _statuses(theirs)
            if status in ("empty", "error")
        }
    numbers = match(project, work.texts)
    if not numbers:
        raise InputError("none of its sentences is in this project", path)
    found = {
        number: _Return(None, "finished" if a in idle else "new", revision)
        for a, number in numbers.items()
    }
    for sentence, made in work.decided:
        if (number := numbers.get((sentence.document, sentence.position))) is None:
            problems.append(f"{name}: sentence {sentence.id} is not in this project")
            continue
        signed = [replace(each, author=each.author or name) for each in made]
        analysis = CollectedAnalysis(
            name, replace(sentence, parses=sentence.parses[:1]), signed, bool(work.is_blind)
        )
        is_done = is_left_out(analysis) or all(v.status in VERDICTS for v in verbs_of(sentence))
        found[number] = _Return(analysis, "finished" if is_done else "begun", revision)
    return ((number, name, each) for number, each in found.items())


def _statuses(project: Project) -> list[tuple[str, int, str]]:
    with project.database.reading() as db:
        return db.execute("SELECT document, position, status FROM sentences").fetchall()


def _take(
    db: Connection, returns: dict[int, dict[str, _Return]], problems: list[str], progress: Progress
) -> int:
    news: list[tuple[int, str, _Return]] = []
    made: list[Edit] = []
    changed, outdated = 0, Counter[str]()
    for done, (number, returned) in enumerate(returns.items()):
        progress("Collecting", done, len(returns))
        identity = sentences.link_of(db, number).identity
        before = analyses.of_sentence(db, identity)
        for name, each in list(returned.items()):
            is_older = each.revision < analyses.revision_of(db, identity, name)
            if is_older and returned.pop(name).analysis != before[name]:
                outdated[name] += 1
        now = before | {name: each.analysis for name, each in returned.items()}
        news += [
            (identity, name, each)
            for name, each in returned.items()
            if name not in before or before[name] != each.analysis
        ]
        if any(before.get(name) != each for name, each in now.items()):
            changed += 1
            given = [each for _, each in sorted(now.items()) if each]
            ours, logged = sentences.stored(db, number), sentences.logged(db, number)
            made += _updates(ours, logged, given, problems)
    for name, count in outdated.items():
        kept = f"their newer work on {counted(count, 'sentence')} is kept"
        problems.append(f"{name}: this file is older than one collected before, so {kept}")
    if news:
        people = counted(len({name for _, name, _ in news}), "annotator")
        step = Step(f"Collect from {people}", tuple(made))
        history.push(db, step, meta.get(db, "layout"), progress)
        for identity, name, each in news:
            analyses.put(
                db, meta.get(db, "head"), identity, name, each.stage, each.revision, each.analysis
            )
        meta.put(db, "added", 1)
    return changed


def _updates(
    ours: Sentence, logged: list[Edit], given: Sequence[CollectedAnalysis], problems: list[str]
) -> Iterator[Edit]:
    """Put what is now agreed in the place of what was. Our own decisions always stand."""
    standing = {at: e for at, e in in_force(logged, ours.text).items() if e.is_decision}
    own = [each for each in standing.values() if not each.agreed]
    settled = {each.verb_key for each in own if each.field == "status" and each.value in VERDICTS}
    # Our decisions belong to the reading that they were made in.
    fixed = [
        e for e in standing.values() if e in own or e.verb_key in settled or (own and e.reading)
    ]
    wanted, overruled = {}, False
    for edit in _agreed(ours, fixed, given):
        if edit.verb_key not in settled and not any(_undoes(edit, each) for each in own):
            wanted[edit.target] = replace(edit, agreed=True)
        elif edit.field != "comment":
            overruled |= edit.target not in standing or standing[edit.target].value != edit.value
    for target, edit in standing.items():
        if edit not in fixed and target not in wanted:
            undoing = replace(edit, value=None, reading=None, time=None)
            yield from filter(None, [adopted(undoing, ours)])
    yield from (e for at, e in wanted.items() if _gist(e) != _gist(standing.get(at)))
    where = f"Sentence {ours.id}"
    if overruled:
        problems.append(f"{where}: your own decision stands against the annotators'")
    if (out := [each.annotator for each in given if is_left_out(each)]) and len(out) < len(given):
        problems.append(f"{where} is kept, though {', '.join(out)} left it out")
    for name, _, made, _ in given:
        if any(each.verb and adopted(each, ours) is None for each in made):
            problems.append(f"{where}: {name} has edits on words that it no longer has")


def _agreed(
    ours: Sentence, fixed: list[Edit], given: Sequence[CollectedAnalysis]
) -> Iterator[Edit]:
    if given and all(map(is_left_out, given)):
        out = (adopted(e, ours) for each in given for e in each.edits if e.field == "sentence")
        yield joint(list(filter(None, out)))
        return
    panel, laid = Panel(ours, given), [each for each in fixed if each.field != "sentence"]
    firsts = [each.sentence.parses[:1] for each in panel.analyses]
    choosers = [each for each in panel.analyses if any(e.reading for e in each.edits)]
    choices = list(filter(None, (choice_of(each, ours) for each in choosers)))
    if choices and not fixed:
        chosen = choosers[0].sentence.parses[0]
        if all(find_reading(each, chosen) == 0 for each in firsts):
            laid.append(joint(choices))
            yield laid[-1]
    base = lay_over(ours, laid)
    for key in panel.verb_keys(base):
        yield from panel.labels(base, key)
        yield from panel.verdict(base, key)


def _undoes(edit: Edit, own: Edit) -> bool:
    """Whether it would replace our decision, or take away what that is about."""
    if edit.field == "sentence" or edit.target == own.target:
        return True
    if edit.field == "argument" and edit.value == "removed":
        return edit.target[:2] == own.target[:2]
    return edit.field == "status" and edit.value == "rejected" and edit.verb_key == own.verb_key


def _gist(edit: Edit | None) -> object:
    span = edit and edit.field == "alignment" and edit.argument and edit.argument.span
    return edit and (edit.value, edit.author, edit.time, span, edit.reading and edit.reading.mrs)
