"""The banner for what needs attention, and the status bar for what does not."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QSizePolicy, QStatusBar, QWidget

from thetamap.gui.state import State
from thetamap.gui.state.workers import Workers
from thetamap.gui.widgets.controls import TextLine, button, label, row
from thetamap.gui.widgets.runs import Run, muted


class Banner(QFrame):
    """Stays until it is closed, and never takes the keyboard away."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offer = QPushButton()
        self.offer.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.offer.clicked.connect(self._take_offer)
        self._offered: Callable[[], object] | None = None
        layout = row(self.message, self.offer, button("Close (Esc)", self.hide, "close"), margin=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        state.failed.connect(self.show_message)
        state.offered.connect(self.show_message)
        state.project_changed.connect(self.hide)

    def show_message(
        self, message: str, caption: str = "", offer: Callable[[], object] | None = None
    ) -> None:
        self.message.setText(message)
        self.offer.setText(caption)
        self.offer.setVisible(bool(caption))
        self._offered = offer
        self.setProperty("problem", offer is None)
        self.style().polish(self)
        self.show()

    def _take_offer(self) -> None:
        self.hide()
        if self._offered:
            self._offered()


class ProgressRow(QWidget):
    """The progress of long work, with its Cancel button. Hidden while there is none."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.stage, self.cancel = label(style="muted"), button("Cancel", workers.cancel)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMinimumWidth(140)
        self.setLayout(row(self.stage, self._bar, self.cancel, spacing=8))
        self.hide()
        workers.progressed.connect(self._advance)
        workers.long_work_ended.connect(self.hide)

    def _advance(self, stage: str, done: int, total: int) -> None:
        self.stage.setText(f"{stage} {done:,}" if done and not total else stage)
        self._bar.setRange(0, 1000 if total else 0)
        self._bar.setValue(1000 * done // total if total else 0)
        self.show()


class StatusBar(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self.state = state
        self.notice, self.progress = TextLine(), ProgressRow(state.workers)
        self.model, self.saved = label(style="muted"), label(style="muted")
        self.progress.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        content = QWidget()
        content.setLayout(
            row(self.notice, self.progress, self.model, self.saved, spacing=18, indent=6)
        )
        # A fixed height keeps the panes from shifting when the progress bar comes and goes.
        content.setFixedHeight(self.progress.sizeHint().height())
        self.addPermanentWidget(content, 1)
        self.setContentsMargins(0, 0, 8, 0)
        self._fade = QTimer(self, singleShot=True, interval=10_000)
        self._fade.timeout.connect(self._show_notice)
        state.notified.connect(self._show_notice)
        state.failed.connect(lambda _: self._show_notice())
        state.project_changed.connect(self._describe)
        state.details_changed.connect(self._describe)
        state.work_added.connect(self._describe)
        self._show_notice()

    def _show_notice(self, notice: str = "") -> None:
        idle = muted("A accepts · C class · R role · J next · ? all keys")
        self.notice.show_runs([Run(notice) if notice else idle])
        if notice:
            self._fade.start()

    def _describe(self) -> None:
        project = self.state.project
        model = project.model if project else None
        name = model.name if model else "shipped models" if project else ""
        name = f"blind: {name} hidden" if self.state.is_blind else name
        self.model.setText(f"{name} (missing)" if project and project.missing_model else name)
        if project is None:
            self.saved.clear()
        elif project.read_only:
            self.saved.setText("Read-only: save a copy to edit")
        elif project.is_untitled:
            self.saved.setText(
                "Saved as unnamed work" if project.has_work else "Edits are saved at once"
            )
        else:
            self.saved.setText("Saved")
