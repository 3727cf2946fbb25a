"""The sheet of shortcuts, and the credits."""

from collections.abc import Mapping
from importlib.metadata import version
from importlib.resources import files

from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QWidget

from thetamap.gui.dialogs.base import Dialog
from thetamap.gui.widgets.controls import TextLine, card, column, row
from thetamap.gui.widgets.runs import SPACE, Run

_PANE_KEYS = {
    "Change the label in the cell": ["Enter"],
    "Select words": ["Shift+←", "Shift+→"],
    "Walk a drawing; fix a node": ["←↑↓→", "Enter"],
    "Zoom a drawing": ["+", "−", "0"],
}
_COLUMNS = (("Correct",), ("Go",), ("File", "Edit", "View"))


class ShortcutsDialog(Dialog):
    def __init__(self, parent: QWidget, keys: Mapping[str, dict[str, list[str]]]) -> None:
        """`keys` has, for each menu, the keys of each command."""
        introduction = "Single keys work wherever you are not typing. Esc leaves a text box."
        super().__init__(parent, "Keyboard shortcuts", None, introduction)
        sheets = []
        for menus in _COLUMNS:
            groups = {menu: keys[menu] for menu in menus}
            if "Correct" in menus:
                groups["Inside a pane"] = _PANE_KEYS
            sheets.append(column(*(_group(*each) for each in groups.items()), None, spacing=8))
        self.lay_out(row(*sheets, spacing=28), width=128)


def _group(title: str, keys: dict[str, list[str]]) -> QWidget:
    group = QWidget()
    grid = QGridLayout(group)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setSpacing(0)
    grid.addWidget(TextLine(Run(title, "strong", "accent")), 0, 0)
    for at, (meaning, names) in enumerate(keys.items(), 1):
        chips = [run for name in names for run in (SPACE, Run(name, "tag", chip=True))]
        grid.addWidget(TextLine(Run(meaning)), at, 0, 1, 2)
        grid.addWidget(TextLine(*chips, right=True), at, 1)
    return group


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        introduction = (
            f"thetamap {version('thetamap')}: who does what to whom, on top of a deep parse.\n"
            "English labels are those of VerbNet 3.2, as the annotation that the model learnt from "
            "is. The VerbNet 3.4 class is shown beside one wherever the verb has a single "
            "successor."
        )
        super().__init__(parent, "About thetamap", None, introduction)
        credits = QPlainTextEdit(readOnly=True)
        credits.setPlainText(files("thetamap.resources").joinpath("NOTICE").read_text("utf-8"))
        self.lay_out(card(credits), width=92, lines=20)
