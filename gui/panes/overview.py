"""The Overview pane: a heat map of slot against role, and how far the review has come."""

from collections import Counter
from math import log1p

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from thetamap.core.progress import counted
from thetamap.core.project import search
from thetamap.core.project.search import counting, overview
from thetamap.core.schemes import Layer, all_layers, layer_called
from thetamap.gui.panes.pane import Pane
from thetamap.gui.state import State
from thetamap.gui.state.labels import MAIN_LAYERS, caption
from thetamap.gui.widgets import runs, theme
from thetamap.gui.widgets.canvas import Canvas, Drawing, Spot
from thetamap.gui.widgets.controls import Switch, TextLine, column, panel, row, split
from thetamap.gui.widgets.runs import Run, muted
from thetamap.gui.widgets.table import Cell, Column, Table, TableRow, cell

_MOST_SLOTS = 40


class HeatMap(Drawing):
    def __init__(self, counts: dict[tuple[str, str], int], layer: Layer) -> None:
        super().__init__()
        slots, labels = Counter[str](), Counter[str]()
        for (slot, _), count in counts.items():
            slots[slot] += count
        shown = [slot for slot, _ in slots.most_common(_MOST_SLOTS)]
        shown.sort(key=lambda slot: slot if slot.startswith("ARG") else "~")
        for (slot, label), count in counts.items():
            if slot in shown:
                labels[label] += count
        line, most = theme.line_height(), log1p(max(counts.values()))
        left = max(theme.width(slot, "small") for slot in shown) + 10
        self._names = [
            (Run(slot, "small"), QRectF(0, (at + 1) * line, left - 8, line))
            for at, slot in enumerate(shown)
        ]
        self._cells: list[tuple[QRectF, str, float, int]] = []
        for label, _ in labels.most_common():
            name = Run(label, "tag", theme.label_colour(label, layer))
            width = max(name.width + 10, 48)
            self._names.append((name, QRectF(left, 0, width, line)))
            for at, slot in enumerate(shown, 1):
                area, count = (
                    QRectF(left, at * line, width - 2, line - 2),
                    counts.get((slot, label), 0),
                )
                self._cells.append((area, name.colour, log1p(count) / most, count))
                if count:
                    tip = f"{slot} as {label}: {counted(count, 'argument')}\nClick to read them"
                    self.spots.append(Spot(area, (slot, label), tip))
            left += width
        if len(slots) > len(shown):
            note = muted(f"and {counted(len(slots) - len(shown), 'rarer slot')}", "small")
            self._names.append((note, QRectF(0, (len(shown) + 1) * line, note.width, line)))
        self.area = QRectF(0, 0, left, (len(shown) + 1 + (len(slots) > len(shown))) * line)

    def paint(self, painter: QPainter) -> None:
        for name, area in self._names:
            if area.top():
                runs.paint(painter, [name], area, right=True)
            else:
                runs.paint_centred(painter, [name], area)
        for area, colour, heat, count in self._cells:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(
                theme.colour(colour, round(0.08 + 0.92 * heat**2, 2))
                if count
                else theme.colour("band")
            )
            painter.drawRoundedRect(area, 3, 3)
            if count:
                runs.paint_centred(
                    painter, [Run(f"{count:,}", "small", "base" if heat > 0.76 else "text")], area
                )


class OverviewPane(Pane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.scope = Switch(["Verb", "Class", "Corpus"], self.refresh)
        self._layers = {caption(each): each for each in all_layers() if each.on == "argument"}
        self.layer = Switch(list(self._layers), self.refresh)
        self.layer.set_value(caption(layer_called(MAIN_LAYERS["argument"])))
        self.title, self.canvas = TextLine(), Canvas("Slots against roles")
        self.progress: Table[str] = Table(
            "Progress", (Column("Progress", 16), Column("Verbs", 12, 1))
        )
        self._asked: object = None
        self._scope: dict[str, str | None] = {}
        tools = row(self.scope, self.title, self.layer, *self.canvas.zoom_buttons(), margin=2)
        self.setLayout(
            column(split({panel(tools, self.canvas): 74, self.progress: 26}, ruled=True))
        )
        self.setFocusProxy(self.canvas)
        self.canvas.clicked.connect(self._search)
        self.progress.clicked.connect(lambda: self._open(self.progress.current))
        self.progress.opened.connect(self._open)
        for signal in (state.contents_changed, state.caught_up, state.project_changed):
            signal.connect(self._count_again)

    @property
    def _layer(self) -> Layer:
        return self._layers[self.layer.value]

    def _count_again(self) -> None:
        self._asked = None
        self.invalidate()

    def refresh(self) -> None:
        project, verb = self.state.project, self.state.verb
        scope, layer = self.scope.value, self._layer
        lemma = self.state.browsed or (verb.lemma if verb else None)
        lemma = lemma if scope == "Verb" else None
        verb_class = verb.verb_class.value if verb and scope == "Class" else None
        asked, self._asked = self._asked, (lemma, verb_class, scope, layer)
        if asked == self._asked or not project:
            return
        is_known = scope == "Corpus" or bool(lemma or verb_class)

        def done(counts: dict[tuple[str, str], int]) -> None:
            self._scope = {"lemma": lemma, "verb_class": verb_class}
            total = muted(f"   {counted(sum(counts.values()), 'argument')}", "small")
            self.title.show_runs([Run(f"  {lemma or verb_class or ''}", "strong"), total])
            hint = (
                "No slot has such a label here." if is_known else "Select a verb that has a class."
            )
            self.canvas.show_drawing(
                HeatMap(counts, layer) if counts else None, f"{hint} Or choose Corpus."
            )

        def work() -> dict[tuple[str, str], int]:
            query = search.query_for(lemma=lemma, verb_class=verb_class)
            found = counting.count(project, ("slot", layer.name), query, fresh=False).counts
            return {(slot, label): n for (slot, label), n in found.items() if label}

        request = self.state.workers.request
        request("heat map", work if is_known else dict, done)
        if asked is None:
            request("progress", lambda: overview.counts(project), self._show_progress)

    def _show_progress(self, counts: overview.Counts) -> None:
        waiting = counts.verbs - counts.accepted - counts.flagged - counts.rejected
        lines = {
            "status:accepted": ("Accepted", counts.accepted, "good"),
            "status:new": ("To review", waiting, "faint"),
            "status:corrected": ("Corrected", counts.corrected, "accent"),
            "status:flagged": ("Flagged", counts.flagged, "warning"),
            "status:rejected": ("Not a predicate", counts.rejected, "muted"),
            "is:disagreement": ("Model ≠ gold", counts.disagreements, "bad"),
        }
        rows = []
        for query, (name, count, colour) in lines.items():
            bar = (count / counts.verbs, colour) if count else None
            figure = Cell((Run(f"{count:,}"),), f"of {counts.verbs:,}", bar, right=True)
            rows.append(TableRow(query, (cell(name), figure)))
        if counts.errors:
            unread = muted(f"{counted(counts.errors, 'sentence')} with no reading", "small")
            rows.append(TableRow("status:error", (cell(unread, span=2),)))
        columns = Column("Progress", 16), Column(counted(counts.verbs, "verb"), 12, 1)
        self.progress.show_rows(rows, columns)

    def _open(self, query: str | None) -> None:
        if query:
            self.state.search_wanted.emit(query)

    def _search(self, spot: tuple[str, str]) -> None:
        self._open(search.query_for(**self._scope, slot=spot[0], **{self._layer.name: spot[1]}))
