"""``thetamap-gui``: starts the window."""

import argparse
import gc
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from thetamap.gui import libraries


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        "thetamap-gui", description="See, explain and correct VerbNet and PropBank roles."
    )
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="a project, or profiles, MRS files, ACE output, text or treebanks; "
        "the sample corpus if there is none",
    )
    paths = parser.parse_args(arguments).paths
    if problem := libraries.problem():
        sys.exit(f"thetamap-gui: {problem}")
    return _run(paths)


def _run(paths: list[Path]) -> int:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from thetamap.gui.state import preferences
    from thetamap.gui.widgets import icons, theme
    from thetamap.gui.window import Window

    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("thetamap")
    QApplication.setWindowIcon(icons.application_icon())
    theme.apply(preferences.load().appearance)
    QApplication.styleHints().colorSchemeChanged.connect(
        lambda: theme.apply(preferences.load().appearance)
    )
    window = Window()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if sys.stderr:  # Windows gives a windowed program none.
            traceback.print_exception(error)
        window.banner.show_message(
            f"A fault in thetamap: {kind.__name__}: {error}. Your edits are safe."
        )

    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, QApplication.closeAllWindows))
    # Python notices Ctrl-C only while it runs.
    heartbeat = QTimer(window, interval=250)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    window.show()
    application.processEvents()
    gc.freeze()
    if paths:
        window.documents.open(paths)
    else:
        window.documents.open_sample()
    QTimer.singleShot(2500, window, window.typed.warm_up)
    return application.exec()


if __name__ == "__main__":
    sys.exit(main())
