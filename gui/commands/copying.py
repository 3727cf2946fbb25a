"""Copying the selected verb, or all the hits of a search, as numbered examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from thetamap.core.errors import InputError
from thetamap.core.formats import examples
from thetamap.core.progress import counted
from thetamap.core.project.sharing import exporting
from thetamap.gui.state import State
from thetamap.gui.state.results import Results

_MOST_HITS = 1000


def copying_handlers(results: Results) -> dict[str, Callable[[], object]]:
    return {
        "copy_example": partial(_copy_selected, results.state, False),
        "copy_latex": partial(_copy_selected, results.state, True),
        "copy_hits": partial(_copy_hits, results, False),
        "copy_hits_latex": partial(_copy_hits, results, True),
    }


def _copy_selected(state: State, latex: bool) -> None:
    if state.passage and state.verb:
        has_words = state.passage.sentence.text and state.verb.span
        _copy(state, latex, [(state.passage.sentence, state.verb)] if has_words else [])


def _copy_hits(results: Results, latex: bool) -> None:
    state, hits = results.state, results.places
    if not (project := state.project) or results.kind != "search":
        state.notified.emit("Search first, with Ctrl+F. Then all the hits can be copied.")
    elif len(hits) > _MOST_HITS:
        raise InputError(f"More than {_MOST_HITS:,} hits cannot be copied. Export them instead.")
    else:
        state.workers.run(
            "Copying",
            lambda progress: list(
                examples.uses_in(exporting.selected(project, hits, False, progress))
            ),
            partial(_copy, state, latex),
            lane="search",
        )


def _copy(state: State, latex: bool, uses: list[examples.Use]) -> None:
    """Text editors take the plain form, and word processors the one with subscripts."""
    if not uses:
        state.notified.emit("Nothing was copied: an example needs a verb with its words.")
        return
    content = QMimeData()
    content.setText(examples.as_latex(uses) if latex else examples.as_plain(uses))
    if not latex:
        content.setHtml(examples.as_html(uses))
    QApplication.clipboard().setMimeData(content)
    state.notified.emit(f"Copied {counted(len(uses), 'example')}")
