"""The list on the left: all sentences, a concordance, or a queue."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton, QWidget

from thetamap.core.progress import counted
from thetamap.core.project import search
from thetamap.core.project.search.query import Order
from thetamap.gui.panes.sidebar.rows import CONCORDANCE, SENTENCES, make_row
from thetamap.gui.state.results import Results
from thetamap.gui.widgets import icons
from thetamap.gui.widgets.controls import Switch, TextLine, action_button, column, row
from thetamap.gui.widgets.runs import muted
from thetamap.gui.widgets.table import LazyRows, Table

_HINTS = {
    "all": "No sentences yet. Type one above, or open a corpus with Ctrl+O.",
    "search": "Nothing matches. The button beside the search box shows what can be asked.",
    "queue": "Nothing is left to review. Export your work with Ctrl+E.",
    "disagreements": "You agree on everything that you have both labelled.",
    "disputes": "No collected annotators disagree.",
}
_ORDERS: dict[str, Order | None] = {
    "Corpus order": None,
    "Least certain first": "certainty",
    "Hits with like labels together": "labels",
    "By status": "status",
    "By text": "text",
}


class Sidebar(QWidget):
    def __init__(self, results: Results, actions: Mapping[str, QAction], sort_menu: QMenu) -> None:
        super().__init__()
        self.results = results
        self.query = QLineEdit(placeholderText="Search: lemma:break", clearButtonEnabled=True)
        self.query.setAccessibleName("Search")
        self.query.addAction(icons.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.mode = Switch(["All", "Review queue"], self._switch)
        self.count = TextLine(right=True)
        self.table: Table[int] = Table("Sentences", SENTENCES, lines=2)
        self._bulk_edit = action_button(actions["bulk_edit"], text=True)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._orders = QActionGroup(self)
        for title, order in _ORDERS.items():
            action = sort_menu.addAction(title, partial(results.sort, order))
            self._orders.addAction(action).setCheckable(True)
        tools = _menu_button("Sort", "sort", sort_menu), action_button(actions["widen"])
        self.setFocusProxy(self.table)
        self.setLayout(
            column(
                row(self.query, self._terms_button(), *tools, margin=3, spacing=0),
                row(self.mode, self.count, self._bulk_edit, margin=3),
                self.table,
            )
        )
        self.query.textEdited.connect(lambda: self._pause.start())
        self.query.returnPressed.connect(self._submit)
        self._pause.timeout.connect(lambda: results.search(self.query.text(), then_go=False))
        self.table.picked.connect(results.go)
        results.changed.connect(self._refresh)
        results.moved.connect(self._follow)
        results.state.search_wanted.connect(self.search)
        self._refresh()

    def search(self, query: str) -> None:
        self.query.setText(query)
        self._submit()

    def _submit(self) -> None:
        self._pause.stop()
        self.results.search(self.query.text())
        self.table.setFocus()

    def _switch(self) -> None:
        self._pause.stop()
        (self.results.show_all if self.mode.value == "All" else self.results.show_queue)()

    def _terms_button(self) -> QToolButton:
        menu = QMenu(self)
        for example, meaning in search.HELP:
            menu.addAction(f"{example}\t{meaning}", partial(self._add_term, example))
        return _menu_button("Search terms", "filter", menu)

    def _add_term(self, term: str) -> None:
        """The example's value is left selected, to be typed over."""
        text = f"{self.query.text()} {term}".strip()
        value = term.rpartition(":")[2]
        self.query.setText(text)
        self.query.setFocus()
        self.query.setSelection(len(self.query.text().encode("utf-16-le")) // 2, -len(value))
        self._pause.start()

    def _refresh(self) -> None:
        results, project = self.results, self.results.state.project
        count, kind = len(results), results.kind
        self.table.hint = results.problem or _HINTS[kind]
        rows = () if project is None else LazyRows(count, partial(make_row, project, results))
        self.table.show_rows(rows, SENTENCES if kind == "all" else CONCORDANCE)
        self.mode.set_value({"all": "All", "queue": "Review queue"}.get(kind))
        if kind != "search" and not self.query.hasFocus():
            self.query.clear()
        noun = {"all": "sentence", "search": "hit", "disagreements": "disagreement"}.get(kind)
        summary = counted(count, noun) if noun else "least certain first"
        if kind == "disputes":
            summary = f"{sum(not each.is_settled for each in results.disputes):,} of {count:,} left"
        self.count.show_runs([muted(summary, "small")])
        self._orders.actions()[[*_ORDERS.values()].index(results.order)].setChecked(True)
        self._bulk_edit.setVisible(kind == "search" and count > 0)
        self.table.set_current(results.position, scroll=False)

    def _follow(self) -> None:
        self.table.set_current(self.results.position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and self.query.hasFocus():
            self._submit()
        else:
            super().keyPressEvent(event)


def _menu_button(name: str, icon: str, menu: QMenu) -> QToolButton:
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setText(name)
    made.setToolTip(name)
    made.setIcon(icons.icon(icon))
    made.setMenu(menu)
    return made
