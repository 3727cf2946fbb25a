"""The one table that every pane uses. A pane turns state into `Row`s, and hands them over."""

from thetamap.gui.widgets.table.rows import (
    Cell,
    Column,
    LazyRows,
    Row,
    cell,
    cells,
    probability_cell,
)
from thetamap.gui.widgets.table.view import Table

__all__ = ["Cell", "Column", "LazyRows", "Row", "Table", "cell", "cells", "probability_cell"]
