"""Working as a team, in the real window."""

from PySide6.QtWidgets import QFileDialog

from thetamap.core import formats
from thetamap.core.project import edits
from thetamap.gui.dialogs.sharing import AgreementDialog
from thetamap.gui.widgets.chooser import Chooser
from thetamap.gui.widgets.table import Table


def test_decisions_show_the_name_in_the_settings_and_guidelines_are_a_key_away(user):
    user.command("settings")
    user.dialog.name.setText(" <b>Lea ")
    user.confirm()
    user.press("A", "K")
    assert [row[-1] for row in user.panes.alignment.table.texts()] == ["<b>Lea"] * 3
    assert "<b>Lea, " in user.panes.alignment.detail.text
    user.press("G")
    user.type("Prefer Theme.")
    user.confirm()
    user.press("G")
    assert user.dialog.text.toPlainText() == "Prefer Theme."


def roles(verb):
    return [each.role.user for each in verb.arguments]


def test_three_annotators_are_collected_adjudicated_and_exported(user, tmp_path, monkeypatch):
    user.enter("R", "pivot")  # The lead's own, in a sentence that the annotators agree on.
    user.will_pick(lead := tmp_path / "study.thetamap")
    user.press("Ctrl+S")
    user.command("hand_out")
    user.type("Ana, Ben, Cai")
    user.dialog.overlap.setValue(100)
    user.confirm()
    paths = [tmp_path / f"study-{name}.thetamap" for name in ("Ana", "Ben", "Cai")]
    user.open(paths[0]).press(*"AAAAA")
    assert user.panes.alignment.table.texts()[1][-1] == "Ana"
    user.open(paths[1]).press(*"ASS")
    user.enter("R", "stimulus")
    user.press(*"AAXJA")
    user.open(paths[2]).press("A", "A", "S", "S", "Del", "A")

    user.open(lead)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    user.command("collect")
    assert user.dialog.table.texts() == [
        ["Ana", "5", "0", "5", "100%"],
        ["Ben", "5", "0", "5", "100%"],
        ["Cai", "5", "0", "3", "60%"],
    ]
    assert "your own decision stands" in user.dialog.problems.texts()[0][0]
    user.dialog.agreement.click()
    user.wait()
    figures = user.window.findChild(AgreementDialog)
    assert {row[0]: row[1:3] for row in figures.table.texts()}["predicate"][0] == "5"
    figures.reject()
    user.confirm()

    count, view = user.panes.sidebar.count, user.panes.analyses.view
    assert count.text == "3 of 3 left"
    lit = [[r.text for m in row.marks for r in m.tag if r.highlighted] for row in view.rows]
    assert lit[1] == ["Stimulus"] != lit[0] == lit[2]
    user.press("2")
    assert count.text == "2 of 3 left"
    assert "the rain no argument" in view.texts()[2]
    user.press("3", "Z")
    assert count.text == "2 of 3 left"
    user.press("1")
    assert view.texts()[1:] == ["Ben: opened not a predicate", "Cai: opened not judged"]
    user.press("3")
    assert "Cai has decided nothing" in user.banner
    user.press("2")
    assert count.text == "0 of 3 left"
    user.press("K", "K")
    assert "Stimulus" not in view.texts()[0]  # The originals are kept.
    assert user.panes.alignment.table.texts()[2][-1].startswith("Ben")
    user.press("Shift+Q", "2")
    assert user.panes.readings.isVisible()

    user.export(tmp_path / "gold.jsonl")
    verbs = [each.parses[0].predicates[0] for each in formats.read([tmp_path / "gold.jsonl"])]
    assert [each.status for each in verbs] == [*["accepted"] * 3, "rejected", "accepted"]
    assert (roles(verbs[0])[0], roles(verbs[1])[1]) == ("Pivot", "Stimulus")
    assert len(verbs[2].arguments) == 2
    assert all(all(roles(each)) for each in verbs if each.status == "accepted")


def test_blind_mode_shows_nothing_of_the_model(user, tmp_path):
    verb = user.state.verb
    hidden = [label.model for each in verb.arguments for label in each.labels().values()]
    user.command("hand_out")
    user.type("Ana")
    user.dialog.folder.edit.setText(str(tmp_path))
    user.dialog.blind.setChecked(True)
    user.confirm()
    user.open(tmp_path / "clauses-Ana.thetamap").press("C")
    classes = user.window.findChild(Chooser).table.texts()
    own = [row[1] for row in classes[: [row[1] for row in classes].index("none")]]
    assert (own, {row[3] for row in classes}) == (sorted(own), {""})
    assert verb.verb_class.model in own
    user.press("Esc")
    user.enter("P", "ARG4")
    shown = []
    for key in "12356Q":  # The Lexicon lists all that VerbNet has, and marks none.
        user.press(key)
        tables = (each for each in user.window.findChildren(Table) if each.isVisible())
        texts = [text for table in tables for row in table.texts() for text in row]
        assert key == "5" or "%" not in "".join(texts)  # Similar says how alike the words are.
        shown += texts
    assert "ARG4" in shown
    roles = [each for each in hidden if each and not each.startswith("ARG")]
    assert [t for t in shown for each in (*roles, verb.verb_class.model) if each in t] == []
    user.press("4")
    assert [
        row[0].split()[0] for row in user.panes.lexicon.classes.texts()[1 : len(own) + 1]
    ] == own
    assert "blind" in user.panes.explanation.network.canvas.hint
    user.press("A", "K")
    assert [e.value for _, _, e in edits.labels(user.state.verb) if e.value] == ["ARG4"]
