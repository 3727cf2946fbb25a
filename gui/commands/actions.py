"""The commands as Qt actions: in their menus, and enabled only when they can act."""

from collections.abc import Callable, Iterator, Mapping

from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from thetamap.gui.commands.menus import Command, menus
from thetamap.gui.state import State
from thetamap.gui.widgets import icons
from thetamap.gui.widgets.controls import plain_tip

_FILLED_WHEN_SHOWN = ("recent", "drafts")
_SUBMENUS = (*_FILLED_WHEN_SHOWN, "sort")


def menu_text(text: str) -> str:
    """Users' text for a menu, where "&" and a tab have meanings."""
    return " ".join(text.split()).replace("&", "&&")


class Actions(Mapping[str, QAction]):
    def __init__(self, window: QMainWindow, state: State) -> None:
        self._state = state
        self._actions: dict[str, QAction] = {}
        self._commands = [command for menu in menus().values() for command in menu if command]
        self.menus: dict[str, QMenu] = {}
        for title, commands in menus().items():
            menu = self.menus[title] = window.menuBar().addMenu(f"&{title}")
            for command in commands:
                if command is None:
                    menu.addSeparator()
                elif command.name in _SUBMENUS:
                    self.menus[command.name] = menu.addMenu(command.title)
                else:
                    self._actions[command.name] = _add(menu, command)
        state.selection_changed.connect(self._enable)
        state.project_changed.connect(self._enable)
        state.project_changed.connect(self._update_undo_captions)
        state.contents_changed.connect(self._update_undo_captions)
        self._enable()
        self._update_undo_captions()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._actions)

    def __len__(self) -> int:
        return len(self._actions)

    def __hash__(self) -> int:
        return id(self)

    def bind(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        def run(name: str) -> None:
            with self._state.reporting():
                handlers[name]()

        for name, action in self._actions.items():
            action.triggered.connect(lambda _=False, name=name: run(name))
        for name in _FILLED_WHEN_SHOWN:
            self.menus[name].aboutToShow.connect(lambda name=name: run(name))

    def update_accept_captions(self, is_queue: bool) -> None:
        """The review queue asks about one label at a time."""
        self["accept"].setIconText("Accept this label" if is_queue else "Accept")
        self["accept_all"].setText(f"Accept all of the {'&verb' if is_queue else '&sentence'}")

    def lend_digits(self, is_lent: bool) -> None:
        """In adjudication they take an analysis, and so do not show a pane."""
        for command in self._commands:
            if command.name.startswith("pane_"):
                self[command.name].setShortcut(QKeySequence("" if is_lent else command.keys[0]))

    def pop_up_corrections(self) -> None:
        self.menus["Correct"].popup(QCursor.pos())

    def _enable(self) -> None:
        state = self._state
        there = {
            "project": state.project,
            "sentence": state.passage,
            "verb": state.verb,
            "argument": state.argument,
        }
        layers = {each.name for each in state.passage.scheme.layers} if state.passage else ()
        for command in self._commands:
            if command.layer:
                self[command.name].setEnabled(state.verb is not None and command.layer in layers)
            elif command.needs != "nothing":
                self[command.name].setEnabled(there[command.needs] is not None)

    def _update_undo_captions(self) -> None:
        project = self._state.project
        steps = (project.undo_text, project.redo_text) if project else (None, None)
        for name, step in zip(("undo", "redo"), steps, strict=True):
            title = name.capitalize() + (f": {step}" if step else "")
            self[name].setText(f"&{menu_text(title[:70])}")
            self[name].setToolTip(plain_tip(title))
            self[name].setEnabled(step is not None)


def _add(menu: QMenu, command: Command) -> QAction:
    action = menu.addAction(command.title)
    action.setShortcuts([QKeySequence(key) for key in command.keys])
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{command.plain_title} ({keys})" if keys else command.plain_title)
    action.setIconText(command.short)
    # A key held down may run through the list, but must not accept what nobody has read.
    action.setAutoRepeat(command.name.startswith(("next", "previous", "undo", "redo")))
    if command.icon:
        action.setIcon(icons.icon(command.icon))
    return action


def keys_by_menu() -> dict[str, dict[str, list[str]]]:
    """Each command's first key, for the sheet of shortcuts."""
    native = QKeySequence.SequenceFormat.NativeText
    return {
        title: {
            command.plain_title: [QKeySequence(command.keys[0]).toString(native)]
            for command in commands
            if command and command.keys
        }
        for title, commands in menus().items()
    }
