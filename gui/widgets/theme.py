"""Colours and fonts, light and dark. Panes hold their names, which are looked up when painting."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPalette
from PySide6.QtWidgets import QApplication

from thetamap.core.schemes import Layer
from thetamap.core.schemes.colours import role_colour

FontName = Literal[
    "text", "strong", "italic", "small", "tag", "mono", "word", "verb", "small word", "small verb"
]
_SCALES = {"small": 0.9, "tag": 0.9, "mono": 0.94, "word": 1.42, "verb": 1.42}
_SCALES |= {"small word": 1.08, "small verb": 1.08}

_COLOURS = {
    "window": ("#f3f4f7", "#17191e"),
    "base": ("#ffffff", "#1f2229"),
    "band": ("#f5f6f9", "#262a33"),
    "line": ("#dde0e7", "#343945"),
    "text": ("#1c2028", "#e5e8ee"),
    "muted": ("#646c7a", "#9aa2b1"),
    "faint": ("#a9afbb", "#626a79"),
    "accent": ("#3557d4", "#8aa4ff"),
    "on_accent": ("#ffffff", "#10131a"),
    "selected": ("#e2e9fe", "#2f3a5c"),
    "alarm": ("#fde3e4", "#4d272c"),
    "good": ("#0b7a55", "#52cf9f"),
    "warning": ("#a35c00", "#f0b254"),
    "bad": ("#c22f3e", "#ff8a93"),
}

_STYLE = """
QMenuBar, QStatusBar, QToolBar {{ background: {window}; border: none; }}
QMenuBar::item {{ padding: 3px 9px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {selected}; }}
QToolBar {{ padding: 2px 6px 5px 6px; spacing: 4px; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {base}; color: {text}; border: 1px solid {line}; padding: 4px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QSplitter::handle {{ background: {window}; }}
#card, #popup {{ background: {base}; border: 1px solid {line}; border-radius: 7px; }}
#popup {{ border-color: {accent}; border-radius: 0; }}
#banner {{ background: {selected}; border-radius: 7px; }}
#banner[problem="true"] {{ background: {alarm}; }}
#rule {{ background: {line}; }}
QLabel#muted {{ color: {muted}; }}
QLabel#problem {{ color: {bad}; }}
QAbstractScrollArea {{ border: none; }}
QTableView {{ selection-background-color: {selected}; }}
QLineEdit {{ background: {base}; border: 1px solid {line}; border-radius: 6px; padding: 4px 6px;
    placeholder-text-color: {muted}; }}
QLineEdit#slim {{ padding: 1px 4px; }}
QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit:disabled {{ background: {window}; }}
QPushButton {{ background: {base}; border: 1px solid {line}; border-radius: 6px;
    padding: 4px 13px; }}
QPushButton:hover {{ background: {selected}; }}
QPushButton:focus {{ border-color: {accent}; }}
QPushButton:default, QPushButton#primary {{ background: {accent}; color: {on_accent};
    border-color: {accent}; }}
QPushButton:default:focus, QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton:disabled, QPushButton#primary:disabled {{ background: {window}; color: {faint};
    border-color: {line}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 2px 4px; }}
QToolButton:hover {{ background: {selected}; }}
QToolButton:checked {{ background: {selected}; color: {accent}; }}
QToolButton:focus {{ border-color: {accent}; }}
QToolButton::menu-indicator {{ image: none; }}
QLineEdit QToolButton {{ padding: 0; border: none; }}
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked {{ background: {base};
    border: 1px solid {faint}; border-radius: 2px; width: 12px; height: 12px; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; }}
QTabWidget::tab-bar {{ left: 6px; }}
QTabBar::tab {{ color: {muted}; padding: 5px 11px; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:hover {{ color: {text}; }}
QHeaderView {{ background: {base}; }}
QHeaderView::section {{ background: {base}; color: {muted}; border: none; padding: 2px 7px;
    border-bottom: 1px solid {line}; }}
QScrollBar {{ background: {base}; width: 10px; height: 10px; }}
QScrollBar::handle {{ background: {line}; border-radius: 3px; margin: 2px; min-width: 6px;
    min-height: 6px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {faint}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QAbstractScrollArea::corner {{ background: {base}; }}
QProgressBar {{ background: {line}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
"""

_dark = False


def apply(appearance: str) -> None:
    """Set the application's look: "light", "dark", or "system" to follow the desktop."""
    global _dark
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if appearance == "system" else appearance == "dark"
    if dark == _dark and application.styleSheet():
        return
    _dark = dark
    application.setStyle("Fusion")
    application.setPalette(_palette())
    application.setStyleSheet(_STYLE.format(**{name: colour(name).name() for name in _COLOURS}))


@contextmanager
def light_colours() -> Iterator[None]:
    """Paint in the light colours, as pictures for a paper should be."""
    global _dark
    before, _dark = _dark, False
    try:
        yield
    finally:
        _dark = before


@lru_cache(1024)
def label_colour(name: str | None, layer: Layer | None = None) -> str:
    """A name for `colour`: the label's light and dark colours, with a space between."""
    colour_of = layer.colour if layer else role_colour
    return f"{colour_of(name, False)} {colour_of(name, True)}"


def colour(name: str, opacity: float = 1.0) -> QColor:
    return _colour(name, opacity, _dark)


@cache
def _colour(name: str, opacity: float, dark: bool) -> QColor:
    made = QColor((_COLOURS.get(name) or name.split())[dark])
    made.setAlphaF(opacity)
    return made


@cache
def font(name: FontName = "text") -> QFont:
    made = QApplication.font()
    size = made.pointSizeF()
    if name == "mono":
        made = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    made.setPointSizeF(size * _SCALES.get(name, 1.0))
    made.setItalic(name == "italic")
    if name in ("strong", "tag", "verb", "small verb"):
        made.setWeight(QFont.Weight.DemiBold)
    return made


@cache
def metrics(name: FontName = "text") -> QFontMetricsF:
    return QFontMetricsF(font(name))


@lru_cache(20_000)
def width(text: str, name: FontName = "text") -> float:
    return metrics(name).horizontalAdvance(text)


def line_height() -> int:
    """The height of a table's row, and the unit in which drawings are laid out."""
    return round(metrics().height()) + 6


def _palette() -> QPalette:
    palette = QPalette(colour("band"), colour("window"))
    role = QPalette.ColorRole
    for name, roles in {
        "base": [role.Base, role.ToolTipBase],
        "band": [role.AlternateBase],
        "text": [role.Text, role.WindowText, role.ButtonText, role.ToolTipText],
        "muted": [role.PlaceholderText],
        "accent": [role.Highlight, role.Accent, role.Link],
        "on_accent": [role.HighlightedText],
    }.items():
        for each in roles:
            palette.setColor(each, colour(name))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colour("faint"))
    return palette
