"""Every command, with its keys: the menus and the sheet of shortcuts are both made from this."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from thetamap.core.records import Argument, Predicate
from thetamap.core.schemes import all_layers
from thetamap.gui.panes.workspace import TABS

Need = Literal["nothing", "project", "sentence", "verb", "argument"]


@dataclass(frozen=True)
class Command:
    name: str
    title: str
    keys: tuple[str, ...] = ()
    needs: Need = "nothing"
    icon: str = ""
    short: str = ""
    """Its caption on a button."""
    layer: str = ""
    """The layer that it changes, which the sentence's scheme must have."""

    @property
    def plain_title(self) -> str:
        return self.title.replace("&", "").removesuffix("…")


_EACH_LAYER = Command("change", "")
_MENUS: dict[str, tuple[Command | None, ...]] = {
    "File": (
        Command("new", "&New project", ("Ctrl+N",)),
        Command("open", "&Open…", ("Ctrl+O",), icon="open"),
        Command("open_folder", "Open a profile or &folder…", ("Ctrl+Shift+O",)),
        Command("recent", "Open &recent"),
        Command("drafts", "&Unnamed work"),
        Command("open_sample", "Open the sa&mple corpus"),
        None,
        Command("save", "&Save", ("Ctrl+S",), "project"),
        Command("save_as", "Sa&ve as…", ("Ctrl+Shift+S",), "project"),
        Command("export", "&Export…", ("Ctrl+E",), "project", "export"),
        None,
        Command("add", "A&dd a corpus to this project…", (), "project"),
        Command("import_annotation", "Import &annotation…", (), "project"),
        Command("import_corrections", "&Import corrections…", ("Ctrl+I",), "project"),
        Command("compare", "Agreement with a &colleague…", (), "project"),
        None,
        Command("quit", "&Quit", ("Ctrl+Q",)),
    ),
    "Edit": (
        Command("undo", "&Undo", ("Ctrl+Z", "Z"), icon="undo"),
        Command("redo", "&Redo", ("Ctrl+Shift+Z", "Ctrl+Y", "Shift+Z"), icon="redo"),
        None,
        Command("copy_example", "&Copy as an example", ("Ctrl+Shift+C",), "verb"),
        Command("copy_latex", "Copy as &LaTeX", ("Ctrl+Shift+L",), "verb"),
        Command("copy_hits", "Copy all hits as &examples", (), "project"),
        Command("copy_hits_latex", "Copy all hits as LaTe&X", (), "project"),
        None,
        Command("bulk_edit", "Edit &all hits…", ("Ctrl+B",), "project", short="Edit all…"),
        None,
        Command("settings", "&Settings…", ("Ctrl+,",)),
    ),
    "Correct": (
        Command("accept", "&Accept and go to next", ("A",), "sentence", "accept", "Accept"),
        Command("accept_all", "Accept all of the &sentence", ("Shift+A",), "sentence"),
        None,
        _EACH_LAYER,
        None,
        Command("add_argument", "&New argument from the selection", ("N",), "verb"),
        Command("remove_argument", "Remo&ve the argument", ("Del", "Backspace"), "argument"),
        Command("realign", "A&lign with another span…", ("L",), "argument"),
        None,
        Command("reject", "No&t a predicate", ("X",), "verb"),
        Command("flag", "&Flag", ("F",), "verb", "flag", "Flag"),
        Command("comment", "Co&mment…", ("M",), "verb", "comment", "Comment"),
        Command(
            "choose_reading", "&Use this reading", ("U",), "sentence", short="Use this reading"
        ),
        Command("leave_out", "Leave the sentence &out", ("Shift+Del",), "sentence"),
    ),
    "Go": (
        Command("type", "&Type a sentence", ("Ctrl+L", "T")),
        Command("search", "&Search", ("Ctrl+F", "/"), "project"),
        Command("search_verb", "Every use of t&his verb", ("E",), "verb"),
        Command("queue", "Review &queue, or all", ("Q",), "project"),
        None,
        Command("next", "&Next in the list", ("J",), "project"),
        Command("previous", "&Previous in the list", ("K",), "project"),
        Command("next_verb", "Next &verb", ("V",), "verb"),
        Command("previous_verb", "Previous ver&b", ("Shift+V",), "verb"),
        Command("next_slot", "Next s&lot", ("S",), "verb"),
        Command("previous_slot", "Previous sl&ot", ("Shift+S",), "verb"),
        Command("next_reading", "Next &reading", ("]", "D"), "sentence", "next"),
        Command("previous_reading", "Previous rea&ding", ("[", "Shift+D"), "sentence", "previous"),
        None,
        Command("focus_words", "Into the &words", ("W",), "sentence"),
        Command("focus_table", "Into the &alignment table", ("Esc",)),
        Command("next_pane", "Into the next pan&e", ("F6",)),
    ),
    "View": (
        *(Command(f"pane_{at}", f"&{name}", (str(at + 1),)) for at, name in enumerate(TABS)),
        None,
        Command("why", "&Why this class?", ("Y",), "verb"),
        Command("sort", "Sor&t the list"),
        Command("enlarge", "&Enlarge the lower pane", ("B",)),
        Command("widen", "Widen the l&ist", ("Shift+B",), icon="widen"),
    ),
    "Annotators": (
        Command("guidelines", "&Guidelines", ("G",), "project"),
        None,
        Command("hand_out", "&Hand out…", (), "project"),
        Command("collect", "&Collect…", (), "project"),
        Command("progress", "&Progress and agreement", (), "project"),
        Command("adjudicate", "&Adjudicate, or all", ("Shift+Q",), "project"),
    ),
    "Tools": (
        Command("train", "&Train a model…"),
        None,
        Command("relabel", "&Label again with the settings", (), "project"),
        Command("reparse_one", "Parse this &sentence again", (), "sentence"),
        Command("reparse", "&Parse all sentences again", (), "project"),
    ),
    "Help": (
        Command("shortcuts", "&Keyboard shortcuts", ("?", "F1"), icon="keys"),
        Command("about", "&About thetamap"),
    ),
}


def menus() -> dict[str, list[Command | None]]:
    """Each menu's commands, with None for a separator."""
    changes = list(_layer_commands())
    return {
        title: [each for entry in menu for each in (changes if entry is _EACH_LAYER else [entry])]
        for title, menu in _MENUS.items()
    }


def _layer_commands() -> Iterator[Command]:
    """A layer's key is its initial, or else that with Shift, if it is free."""
    taken = {key for menu in _MENUS.values() for each in menu if each for key in each.keys}
    # The records' own layers come first, so that a new layer takes no key from them.
    built_in = Predicate.FIELDS | Argument.FIELDS
    for layer in sorted(all_layers(), key=lambda each: each.name not in built_in):
        initial = layer.name[0].upper()
        keys = tuple(key for key in (initial, f"Shift+{initial}") if key not in taken)[:1]
        taken.update(keys)
        title = f"Change the &{layer.title.replace('&', '&&')}…"
        yield Command(f"change_{layer.name}", title, keys, "verb", layer=layer.name)
