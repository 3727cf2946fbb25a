"""Whatever is done to a project, in whatever order, no decision is lost or moves to other words.

Each comment names the sentence and the verb that it was made on, so it shows if it strays.
"""

import csv
import shutil
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

import thetamap.core as thetamap
from thetamap.core import outputs
from thetamap.core.errors import WouldLoseWork
from thetamap.core.project import Place, Project, edits, read, save, search
from thetamap.core.project.sharing import exporting, merging
from thetamap.core.records import replace

WORDINGS = (
    ("He left.",),
    ("She broke the vase.",),
    ("She broke the news gently.",),
    ("The boy hit the nail with a hamer.", "The little boy hit the nail with a hammer."),
    ("The cook cut the bread in the morning.", "The cook cut the cheese in the morning."),
)
"""Each group is one sentence, in the wordings that it may go through."""
GROUP = {text: at for at, group in enumerate(WORDINGS) for text in group}
ROLES = "Theme", "Result", "Source"
ANY = st.integers(0, 99)


@cache
def labelled(text):
    return thetamap.label_text(text)[0]


def decisions(sentences):
    """Each as its sentence's group, the head word that it is on, and its value."""
    found = []
    for sentence in sentences:
        for edit in edits.decisions(sentence):
            word = sentence.text[slice(*(edit.argument.head if edit.argument else edit.verb.span))]
            found.append((GROUP[sentence.text], word.replace("mm", "m"), edit.field, edit.value))
    return sorted(found)


class History(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.path, self.table = self.folder / "p.thetamap", self.folder / "t.csv"
        self.lines = ["He left.", WORDINGS[3][0], "He left.", WORDINGS[4][0], WORDINGS[1][0]]
        self.label()
        self.project = Project.open(self.path)
        self.states, self.head = [self.state()], 0
        self.serial, self.begun, self.in_table = count(), None, None

    def teardown(self):
        self.project.close()
        shutil.rmtree(self.folder)

    def label(self):
        sentences = (
            replace(labelled(text), id=str(at + 1), document="a.txt", position=at)
            for at, text in enumerate(self.lines)
        )
        save(sentences, self.path, files={"a.txt": self.folder / "a.txt"})

    def state(self):
        """Without the sentences that a late edit has put back, which stay when it is undone."""
        sentences = list(read(self.path))
        return [e.text for e in sentences if e.document == "a.txt"], decisions(sentences)

    def record(self):
        with self.project.database.reading() as db:
            (head,) = db.execute("SELECT value FROM meta WHERE key = 'head'").fetchone()
        assert head in (self.head, self.head + 1)
        if head > self.head:
            self.states[head:], self.head = [self.state()], head

    def new_comment(self, sentence):
        return (
            f"{GROUP[sentence.text]} {sentence.parses[0].predicates[0].lemma} {next(self.serial)}"
        )

    def apply(self, step, *expected):
        """All decisions stay, but for one that each of those expected may take the place of."""
        before = self.states[self.head][1]
        self.project.apply(step)
        self.record()
        after = self.states[self.head][1]
        assert all(each in after for each in expected)
        lost = [each for each in set(before) if after.count(each) < before.count(each)]
        assert {each[:3] for each in lost} <= {each[:3] for each in expected}
        assert len(after) - len(before) in range(len(expected) + 1)

    @rule(number=ANY, slot=ANY, role=st.sampled_from(ROLES))
    def set_a_role(self, number, slot, role):
        sentence = self.project.sentence(number := number % len(self.project))
        arguments = sentence.parses[0].predicates[0].arguments
        word = sentence.text[slice(*arguments[slot % len(arguments)].head)].replace("mm", "m")
        step = edits.set_label(sentence, Place(number, 0, slot % len(arguments)), "role", role)
        self.apply(step, (GROUP[sentence.text], word, "role", role))

    @rule(number=ANY)
    def begin_a_comment(self, number):
        sentence = self.project.sentence(number := number % len(self.project))
        step = edits.comment(sentence, Place(number, 0), text := self.new_comment(sentence))
        word = edits.words(sentence, sentence.parses[0].predicates[0])
        expected = GROUP[sentence.text], word, "comment", text
        self.begun = step._replace(layout=self.project.layout), expected

    @precondition(lambda self: self.begun)
    @rule()
    def finish_the_comment(self):
        (step, expected), self.begun = self.begun, None
        self.apply(step, expected)

    @rule(
        at=ANY,
        text=st.sampled_from(list(GROUP)),
        how=st.sampled_from(["add", "cut", "move", "mend"]),
    )
    def change_the_text_and_relabel(self, at, text, how):
        before, at = self.states[self.head][1], at % len(self.lines)
        if how == "add":
            self.lines.insert(at, text)
        elif how == "cut" and self.lines[1:]:
            del self.lines[at]
        elif how == "move":
            self.lines.insert(0, self.lines.pop(at))
        else:
            group = WORDINGS[GROUP[self.lines[at]]]
            self.lines[at] = group[group.index(self.lines[at]) - 1]
        self.label()
        self.record()
        assert self.state() == (self.lines, before)

    @rule(forward=st.booleans())
    def undo_or_redo(self, forward):
        (self.project.redo if forward else self.project.undo)()
        self.head = min(max(self.head + (1 if forward else -1), 0), len(self.states) - 1)

    @rule(row=ANY)
    def export_and_edit_a_table(self, row):
        try:
            outputs.check(self.table, [self.path])
        except WouldLoseWork:
            assert self.table.exists()
            return
        exporting.export(self.project, self.table)
        with self.table.open(encoding="utf-8-sig", newline="") as stream:
            rows = list(csv.DictReader(stream))
        chosen = rows[row % len(rows)]
        sentence = labelled(chosen["text"])
        chosen["comment"] = self.new_comment(sentence)
        with self.table.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        self.in_table = chosen["comment"]

    @precondition(lambda self: self.in_table)
    @rule()
    def import_the_table(self):
        merge, before = merging.plan(self.project, self.table), self.states[self.head][1]
        self.project.apply(merge.step)
        self.record()
        after = self.states[self.head][1]
        assert any(each[3] == self.in_table for each in after) or merge.problems or merge.conflicts
        roles = [each for each in before if each[2] == "role"]
        assert all(after.count(each) >= before.count(each) for each in roles) or merge.changes

    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project.open(self.path)

    @invariant()
    def the_file_alone_has_the_state_of_the_history(self):
        copy = shutil.copy(self.path, self.folder / "copy.thetamap")
        assert list(read(copy)) == list(self.project.sentences())
        assert self.state() == self.states[self.head]

    @invariant()
    def each_comment_is_on_its_own_verb(self):
        for sentence in self.project.sentences():
            for verb in sentence.parses[0].predicates:
                assert verb.comment.split()[:2] in ([], [str(GROUP[sentence.text]), verb.lemma])

    @invariant()
    def search_agrees_with_reading(self):
        expected = [
            Place(number, 0, at)
            for number, sentence in enumerate(self.project.sentences())
            for at, argument in enumerate(sentence.parses[0].predicates[0].arguments)
            if argument.role.value == "Theme"
        ]
        assert list(search.find(self.project, "role:Theme")) == expected


TestHistory = History.TestCase
# Shrinking a failure would take minutes.
TestHistory.settings = settings(max_examples=12, stateful_step_count=30, phases=[Phase.generate])
