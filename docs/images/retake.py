"""Retakes the manual's screenshots by working the real window on the sample corpus.

python docs/images/retake.py [FOLDER]
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "QT_SCALE_FACTOR": "1.5"}

from PIL import Image, ImageQt
from PySide6.QtGui import QKeySequence, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from thetamap.core.project import search
from thetamap.gui.widgets import theme
from thetamap.gui.window import Window


class Camera:
    def __init__(self, folder):
        self.folder, self.window = folder, Window()
        self.window.setGeometry(0, 0, 1280, 760)
        self.window.show()
        self.window.documents.open_sample()
        self.wait()

    @property
    def top(self):
        return QApplication.activePopupWidget() or QApplication.activeModalWidget() or self.window

    def wait(self):
        QTest.qWait(250)
        while not self.window.state.workers.is_idle:
            QTest.qWait(50)

    def press(self, *keys):
        for key in keys:
            self.top.activateWindow()
            self.wait()
            combination = QKeySequence(key)[0]
            QTest.keyClick(
                self.top.focusWidget() or self.top,
                combination.key(),
                combination.keyboardModifiers(),
            )
        self.wait()

    def go(self, query):
        self.window.results.show_all()
        self.window.state.go(search.find(self.window.state.project, query)[0])
        self.window.panes.alignment.setFocus()
        self.wait()

    def take(self, name):
        """The window, with any dialog or list that is open over it."""
        self.window.state.notified.emit("")
        self.wait()
        picture = self.window.grab()
        if (top := self.top) is not self.window:
            area = top.geometry().translated(-self.window.geometry().topLeft())
            with QPainter(picture) as painter:
                if top.isModal():
                    area.moveCenter(self.window.rect().center())
                    painter.fillRect(self.window.rect(), theme.colour("text", 0.25))
                painter.drawPixmap(area.topLeft(), top.grab())
        small = ImageQt.fromqpixmap(picture).convert("RGB").quantize(256, Image.MAXCOVERAGE, 3)
        small.save(self.folder / f"{name}.png", optimize=True)


def tour(camera):
    window = camera.window
    camera.go('"left his books"')
    camera.take("window")
    camera.go('"blunt knife" slot:with')
    camera.press("R")
    camera.take("correcting")
    camera.press("Esc")
    window.typing.setText("The girl watched the bird with a telescope.")
    camera.press("T", "Return", "2")
    camera.take("readings")
    camera.press("3", "Q")
    while window.state.passage.sentence.language != "en":
        camera.press("J")
    camera.take("queue")
    window.panes.sidebar.search("lemma:break|give|load|spray|melt")
    camera.press("Shift+B", "6")
    window.results.go(5)
    window.panes.overview.scope.buttons["Class"].click()
    camera.take("search")
    camera.press("Shift+B", "4")
    window.panes.sidebar.search("filler:storm|thunder|frost")
    camera.press("Ctrl+B")
    QTest.keyClicks(camera.top.focusWidget(), "Cause")
    camera.wait()
    camera.take("bulk")
    camera.press("Esc", "1")
    theme.apply("dark")
    camera.go("doc:spanish* slot:suj")
    camera.take("spanish")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["THETAMAP_HOME"] = home
        screen = Path(home, "screen.json")
        screen.write_text('{"screens": [{"name": "paper", "width": 2880, "height": 1800}]}')
        os.environ["QT_QPA_PLATFORM"] += f":configfile={screen}"
        application = QApplication([])
        theme.apply("light")
        camera = Camera(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
        try:
            tour(camera)
        finally:
            camera.window.close()
