import csv
import json
import os
import subprocess
import sys
import time

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from thetamap.core.project import save
from thetamap.gui import libraries
from thetamap.gui.commands.menus import menus

ANNOTATION = """\
d 0 0 The DT * - - (ARG0=Cause*
d 0 1 child NN * - - *)
d 0 2 broke VBD * break break.01 (V=break-45.1*)
d 0 3 the DT * - - (ARG1=Result*
d 0 4 vase NN * - - *)
d 0 5 today NN * - - (ARGM-TMP*)
d 0 6 . . * - - *
"""


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def submenu(user, name):
    menu = user.window.commands.menus[name]
    menu.aboutToShow.emit()
    return menu.actions()


def test_a_real_profile_shows_its_first_sentence_while_the_rest_loads(start, data):
    user = start()
    user.window.documents.open([data / "redwoods" / "wsj20"])
    user.qtbot.waitUntil(lambda: user.state.verb is not None, timeout=60_000)
    assert user.state.passage.sentence.id == "22000001"
    assert len(user.state.project) < 2000
    assert user.state.verb.verb_class.source == "model"


def test_a_dropped_corpus_opens_and_is_among_the_recent(start, corpus):
    user, data = start(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(corpus))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    user.wait()
    user.press("Ctrl+N")
    assert len(user.state.project) == 0
    submenu(user, "recent")[0].trigger()
    user.wait()
    assert len(user.state.project) == 5


def test_what_cannot_be_opened_is_refused_and_the_work_stays(user, tmp_path):
    (tmp_path / "bad.thetamap").write_text("not a project")
    for name in ("bad.thetamap", "missing.mrs"):
        user.open(tmp_path / name)
        assert name in user.banner
        assert len(user.state.project) == 5


def test_work_with_no_name_comes_back_with_its_corpus(start, user, corpus):
    user.press("F")
    user.window.close()
    user = start().open(corpus)
    assert user.state.verb.status == "flagged"
    user.window.banner.offer.click()  # Start afresh.
    user.wait()
    assert user.state.verb.status == "new"
    submenu(user, "drafts")[0].trigger()
    user.wait()
    assert user.state.verb.status == "flagged"


def test_work_with_no_name_is_offered_at_the_next_start_though_its_corpus_is_gone(
    start, user, corpus
):
    user.press("F")
    user.window.close()
    corpus.unlink()
    user = start()
    user.command("open_sample")
    assert "clauses" in user.banner
    user.window.banner.offer.click()
    user.wait()
    assert user.state.verb.status == "flagged"


def test_edits_follow_a_corpus_that_has_changed(start, user, corpus):
    user.press("J", "J", "J", "J", "F")
    user.window.close()
    corpus.write_text(corpus.read_text("utf-8").split("\n\n", 2)[2], "utf-8")
    user = start().open(corpus)
    assert ("has changed" in user.banner, len(user.state.project)) == (True, 5)
    user.window.banner.offer.click()
    user.wait()
    assert [row.status for row in user.state.project.rows(0, 9)] == ["new", "new", "flagged"]
    assert user.state.verb.status == "flagged"


def test_the_window_follows_a_command_that_replaces_its_sentences(user, corpus):
    user.enter("Ctrl+F", "lemma:break")
    user.press("J", "J")
    save(
        list(user.state.project.sentences([0])),
        user.state.project.path,
        files={corpus.name: corpus},
    )
    user.window.repaint()
    user.wait(lambda: user.state.number == 0)
    assert len(user.panes.sidebar.table.rows) == 1


def test_two_windows_on_one_project_see_each_other(start, user):
    other = start().open(user.state.project.path)
    user.press("F")
    other.wait(lambda: other.state.verb.status == "flagged")
    assert other.window.commands["undo"].isEnabled()


def test_only_the_hits_or_only_the_reviewed_are_exported(user, tmp_path):
    user.press("A")
    user.enter("Ctrl+F", "lemma:break")
    for scope, ids in (("hits", ["1", "2", "5"]), ("reviewed", ["1"])):
        user.will_pick(tmp_path / f"{scope}.jsonl")
        user.press("Ctrl+E")
        getattr(user.dialog, scope).click()
        user.confirm()
        assert [record["id"] for record in records(tmp_path / f"{scope}.jsonl")] == ids


def test_an_edited_table_is_imported_and_conflicts_are_the_user_s_to_settle(user, tmp_path):
    path = tmp_path / "table.csv"
    user.export(path)
    with path.open(encoding="utf-8-sig", newline="") as table:
        rows = list(csv.DictReader(table))
    rows[0]["role"], rows[1]["role"] = "Cause", "Result"
    with path.open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    user.enter("R", "pivot")

    for take_theirs, expected in ((False, "Pivot"), (True, "Cause")):
        user.press("Ctrl+I")
        assert [row[-3:] for row in user.dialog.conflicts.texts()] == [["Pivot", "Cause", "yours"]]
        if take_theirs:
            user.click_row(user.dialog.conflicts, 0)
            user.dialog.conflicts.opened.emit(0)
        user.confirm()
        assert [each.role.user for each in user.state.verb.arguments] == [expected, "Result"]
        user.press("Ctrl+Z")
        assert [each.role.user for each in user.state.verb.arguments] == ["Pivot", None]


def test_agreement_with_a_colleague_gives_kappa_and_a_queue(user, corpus, tmp_path):
    user.press(*"AAA")
    user.will_pick(tmp_path / "theirs.thetamap")
    user.press("Ctrl+S")
    user.window.documents.open([corpus], afresh=True)
    user.wait()
    user.press("A")
    user.enter("R", "pivot")
    user.press("A", "A")
    user.command("compare")
    scores = {row[0]: row[2:] for row in user.dialog.table.texts()}
    assert (scores["propbank"][0], scores["propbank"][1].split()[0]) == ("100.0%", "1.000")
    assert all(float(figure.split()[0]) < 1 for figure in scores["role"][1:])
    user.confirm()
    assert len(user.window.results) == 1
    assert user.state.argument.role.user == "Pivot"


def test_annotation_stands_beside_prediction_and_a_slot_is_realigned(user, tmp_path):
    (tmp_path / "gold.conll").write_text(ANNOTATION, "utf-8")
    user.command("import_annotation")
    user.dialog.sources.edit.setText(str(tmp_path / "gold.conll"))
    user.confirm()
    rows = user.panes.alignment.table.texts()
    assert rows[2][4] == "Result ≠"
    assert rows[2][-1].startswith("model: ")
    assert (rows[3][1], rows[3][-1]) == ("today", "annotation only")
    assert user.state.project.has_work
    user.press("S")
    user.enter("L", "today")
    assert "ARGM-TMP" in [each.propbank.user for each in user.state.verb.arguments]


def test_long_work_shows_progress_and_is_cancelled(user):
    def endless(progress):
        while True:
            progress("Counting", 1, 2)
            time.sleep(0.005)

    before = user.window.centralWidget().geometry()
    user.state.workers.run("Counting", endless)
    user.qtbot.waitUntil(user.window.status.progress.isVisible)
    user.qtbot.wait(50)
    assert user.window.centralWidget().geometry() == before
    user.window.status.progress.cancel.click()
    user.wait()
    assert not user.window.status.progress.isVisible()
    assert not user.banner


def test_no_key_has_two_meanings_and_the_sheet_opens(user):
    keys = [key for menu in menus().values() for command in menu if command for key in command.keys]
    assert len(keys) == len(set(keys))
    user.press("F1")
    assert user.dialog.windowTitle() == "Keyboard shortcuts"
    assert user.dialog.height() <= 680
    user.confirm()


def test_a_missing_system_library_is_named_with_its_package():
    error = "libxcb-cursor.so.0: cannot open shared object file: No such file or directory"
    assert "apt install libxcb-cursor0" in libraries.advice(error)
    assert "apt install libxcb-shape0" in libraries.advice(error.replace("cursor", "shape"))


def test_the_command_opens_its_argument_and_paints_before_any_heavy_import(corpus, tmp_path):
    script = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from thetamap.gui import app, window

heavy = {"numpy", "pandas", "scipy", "sklearn", "pgmpy", "onnxruntime", "matplotlib", "delphin"}
print(sorted(heavy & set(sys.modules)))
application, timer = QApplication([]), QTimer(interval=20)

def look():
    for each in application.topLevelWidgets():
        if isinstance(each, window.Window) and each.state.verb:
            print(each.state.verb.lemma)
            each.close()

timer.timeout.connect(look)
timer.start()
sys.exit(app.main())
"""
    environment = os.environ | {"THETAMAP_HOME": str(tmp_path)}
    command = [sys.executable, "-c", script, str(corpus)]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout.split()) == (0, ["[]", "break"])


def test_a_verb_or_all_hits_are_copied_as_examples(user):
    clipboard = QApplication.clipboard()
    user.press("Ctrl+Shift+C")
    assert clipboard.text() == "(1) [The child]Agent broke [the vase]Patient today. (break-45.1)"
    assert "[the vase]<sub>Patient</sub>" in clipboard.mimeData().html()
    user.enter("Ctrl+F", "lemma:break")
    user.command("copy_hits_latex")
    assert (clipboard.text().count("\\ex "), clipboard.mimeData().hasHtml()) == (3, False)
    clipboard.clear()


def test_typed_spanish_is_not_parsed_as_english(user):
    user.enter("T", "La vecina compra el pan en el mercado de la plaza.")
    assert ("UD parser" in user.banner, len(user.state.project)) == (True, 5)
