"""The application's icon, and line icons on a 20 by 20 grid."""

from importlib.resources import files

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

_PATHS = {
    "open": "M2.5 15.5v-11h5l2 2h6.5v2.5M2.5 15.5l2.5-6.5h13l-2.5 6.5z",
    "export": "M10 12.5v-9.5M6.5 6.5l3.5-3.5 3.5 3.5M3.5 11v5.5h13v-5.5",
    "save": "M10 3v9.5M6.5 9l3.5 3.5 3.5-3.5M3.5 12.5v4h13v-4",
    "undo": "M7 4l-3.5 3.5 3.5 3.5M3.5 7.5h8.5a4 4 0 0 1 0 8.5h-4",
    "redo": "M13 4l3.5 3.5-3.5 3.5M16.5 7.5h-8.5a4 4 0 0 0 0 8.5h4",
    "search": "M8.5 3.5a5 5 0 1 0 0 10 5 5 0 0 0 0-10zM12.3 12.3l4.5 4.5",
    "previous": "M12 5l-5 5 5 5",
    "next": "M8 5l5 5-5 5",
    "plus": "M10 4.5v11M4.5 10h11",
    "minus": "M4.5 10h11",
    "fit": "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
    "widen": "M3 10h14M6.5 6.5l-3.5 3.5 3.5 3.5M13.5 6.5l3.5 3.5-3.5 3.5",
    "accept": "M4 10.5l4 4 8-9",
    "flag": "M5 17v-13.5h10.5l-2.5 3.7 2.5 3.8h-10.5",
    "comment": "M3.5 4h13v9.5h-7l-3.5 3v-3h-2.5z",
    "close": "M5.5 5.5l9 9M14.5 5.5l-9 9",
    "filter": "M3.5 5.5h13M6 10h8M8.5 14.5h3",
    "sort": "M7 4v12M4 13l3 3 3-3M13 16v-12M10 7l3-3 3 3",
    "keys": "M2.5 5h15v10h-15zM6.5 12h7M5.5 8.5h.5M8.3 8.5h.5M11.2 8.5h.5M14 8.5h.5",
}
# A grey that can be read on the light background and on the dark one.
_GREY = "#7b8494"


def application_icon() -> QIcon:
    return QIcon(_rendered(files("thetamap.resources").joinpath("icon.svg").read_bytes(), 256))


def icon(name: str) -> QIcon:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20">'
        f'<path d="{_PATHS[name]}" fill="none" stroke="{_GREY}" stroke-width="1.7" '
        'stroke-linecap="round" stroke-linejoin="round"/></svg>'
    )
    made = QIcon(_rendered(drawing.encode(), 72))
    # Qt's own disabled look is lighter, which on a dark background is more prominent.
    made.addPixmap(_rendered(drawing.encode(), 72, opacity=0.35), QIcon.Mode.Disabled)
    return made


def _rendered(drawing: bytes, size: int, opacity: float = 1) -> QPixmap:
    pixmap = QPixmap(size, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setOpacity(opacity)
        QSvgRenderer(drawing).render(painter)
    return pixmap
