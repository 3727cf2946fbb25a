"""The one table that every pane uses. A pane turns state into `TableRow`s, and hands them over."""

from thetamap.gui.widgets.table.rows import (
    Cell,
    Column,
    LazyRows,
    TableRow,
    cell,
    cells,
    probability_cell,
)
from thetamap.gui.widgets.table.view import Table

__all__ = ["Cell", "Column", "LazyRows", "Table", "TableRow", "cell", "cells", "probability_cell"]
