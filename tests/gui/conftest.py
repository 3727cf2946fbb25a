"""A user of the real window: presses its keys, clicks in it, and waits for its workers."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from thetamap.gui.widgets import theme
from thetamap.gui.window import Window

CLAUSES = [
    ("child", "broke", "break", "vase"),
    ("storm", "broke", "break", "window"),
    ("farmer", "admired", "admire", "rain"),  # It has one class, whatever the model.
    ("cook", "opened", "open", "door"),
    ("boy", "broke", "break", "plate"),
]


def transitive(subject, form, lemma, thing):
    """What ACE would print for "The SUBJECT FORM the THING today." """
    text = f"The {subject} {form} the {thing} today."
    links, start = [], 0
    for word in text.split():
        links.append(f"<{start}:{start + len(word.rstrip('.'))}>")
        start += len(word) + 1
    return (
        f"SENT: {text}\n[ LTOP: h0 INDEX: e2 [ e TENSE: past ] RELS: < "
        f"[ _the_q{links[0]} LBL: h4 ARG0: x3 RSTR: h5 BODY: h6 ] "
        f"[ _{subject}_n_1{links[1]} LBL: h7 ARG0: x3 [ x NUM: sg ] ] "
        f"[ _{lemma}_v_1{links[2]} LBL: h1 ARG0: e2 ARG1: x3 ARG2: x8 ] "
        f"[ _the_q{links[3]} LBL: h9 ARG0: x8 RSTR: h10 BODY: h11 ] "
        f"[ _{thing}_n_1{links[4]} LBL: h12 ARG0: x8 ] "
        f"[ _today_n_1{links[5]} LBL: h13 ARG0: x14 ] > "
        "HCONS: < h0 qeq h1 h5 qeq h7 h10 qeq h12 > ]\n\n"
    )


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.window = Window()
        self.state, self.panes = self.window.state, self.window.panes
        qtbot.addWidget(self.window)
        self.window.resize(1280, 720)
        self.window.show()
        self.activate()

    def activate(self):
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    def wait(self, condition=lambda: True):
        QApplication.processEvents()
        self.qtbot.waitUntil(
            lambda: self.state.workers.is_idle and bool(condition()), timeout=60_000
        )
        QApplication.processEvents()

    def open(self, *paths):
        self.window.documents.open(paths)
        self.wait()
        return self

    @property
    def focus(self):
        top = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if not top:
            self.activate()
        return (top or self.window).focusWidget() or top

    @property
    def dialog(self):
        dialogs = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        return next(dialogs, None)

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            QTest.keyClick(self.focus, combination.key(), combination.keyboardModifiers())
            self.wait()

    def type(self, text):
        QTest.keyClicks(self.focus, text)

    def enter(self, key, text):
        self.press(key)
        self.type(text)
        self.press("Return")

    def command(self, name):
        self.window.commands[name].trigger()
        self.wait()

    def confirm(self):
        self.dialog.ok.click()
        self.wait()

    def will_pick(self, path):
        """Answer the desktop's next file dialog."""
        for name, answer in {
            "getSaveFileName": (str(path), ""),
            "getOpenFileName": (str(path), ""),
            "getOpenFileNames": ([str(path)], ""),
            "getExistingDirectory": str(path),
        }.items():
            self._monkeypatch.setattr(QFileDialog, name, lambda *_, answer=answer: answer)

    def click(self, view, point):
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.wait()

    def click_word(self, text):
        view = self.panes.sentence
        word = next(word for word in view.text.words if word.text == text)
        self.click(view, word.area.center().toPoint())

    def click_row(self, table, row, column=0):
        self.click(table, table.visualRect(table.model().index(row, column)).center())

    def click_spot(self, canvas, value):
        spot = next(spot for spot in canvas.drawing.spots if spot.value == value)
        canvas.ensureVisible(spot.area)
        self.click(canvas, canvas.mapFromScene(spot.area.center()))

    def export(self, path):
        self.will_pick(path)
        self.press("Ctrl+E")
        self.confirm()

    @property
    def banner(self):
        banner = self.window.banner
        return banner.message.text() if banner.isVisible() else ""


@pytest.fixture
def start(qtbot, monkeypatch, tmp_path):
    """Opens a window, with a data folder of the test's own."""
    monkeypatch.setenv("THETAMAP_HOME", str(tmp_path / "home"))
    theme.apply("light")
    return lambda: User(qtbot, monkeypatch)


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "clauses.ace"
    path.write_text("".join(transitive(*clause) for clause in CLAUSES), "utf-8")
    return path


@pytest.fixture
def user(start, corpus):
    return start().open(corpus)
