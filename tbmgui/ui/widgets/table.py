"""A table that scrolls at once at any size, and copies into Excel."""

from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMessageBox, QTableView, QWidget

from tbmgui.basics.language import _
from tbmgui.basics.records import Array
from tbmgui.exhibits.listing import Listing, shown
from tbmgui.export.tables import clipboard_text
from tbmgui.ui.jobs import Jobs
from tbmgui.ui.session import Session
from tbmgui.ui.widgets.layout import column, label, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
NO_PARENT = QModelIndex()
WIDEST_COLUMN = 420
COPIED_AT_ONCE, MOST_COPIED = 10_000, 2_000_000  # cells
MOST_SEARCHED = 2000  # rows
SELECTED = QColor(230, 159, 0, 90)


class FrameModel(QAbstractTableModel):
    """Formats only the cells that are looked at."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.frame = pd.DataFrame()
        self.marked = np.zeros(0, dtype=bool)
        self.digits = 4
        self._cells: list[Any] = []
        self._numeric: list[bool] = []

    def load(self, frame: pd.DataFrame) -> None:
        self.beginResetModel()
        self.frame = frame
        self.marked = np.zeros(len(frame), dtype=bool)
        self._cells = [values.array for _name, values in frame.items()]
        self._numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes]
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.marked)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return len(self._cells)

    def text(self, row: int, place: int) -> str:
        return shown(self._cells[place][row], self.digits)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Role.ToolTipRole and not self._numeric[index.column()]:
            return tooltip(self.text(index.row(), index.column()))
        if role == Role.TextAlignmentRole and self._numeric[index.column()]:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole and self.marked[index.row()]:
            return SELECTED
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return str(self.frame.columns[section])
        return str(section + 1)


class FrameView(QTableView):
    """With a `session`, it shows the imported rows in order, and shares the plots' selection."""

    def __init__(self, session: Session | None = None) -> None:
        super().__init__()
        self._session = session
        self._copier = Jobs(self)
        self.cells = FrameModel(self)
        self.cells.digits = 8 if session else 4
        self.setModel(self.cells)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            # With the table's own, each header asks Python about every selected cell to paint.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.verticalHeader().setVisible(session is not None)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(_("Copy"), self.copy)
        if session:
            session.selection_changed.connect(self._mark_selection)
            self.selectionModel().selectionChanged.connect(self._share_selection)

    def show_frame(self, frame: pd.DataFrame) -> None:
        self.cells.load(frame)
        # Qt's own fitting asks Python for every role of up to a thousand rows.
        width = self.fontMetrics().horizontalAdvance
        sampled = range(min(len(frame), max(3, 600 // max(frame.shape[1], 1))))
        for place, name in enumerate(frame.columns):
            texts = [*str(name).splitlines(), *(self.cells.text(row, place) for row in sampled), ""]
            self.setColumnWidth(place, min(width(max(texts, key=len)) + 26, WIDEST_COLUMN))
        last_is_text = frame.shape[1] > 0 and pd.api.types.is_string_dtype(frame.dtypes.iloc[-1])
        self.horizontalHeader().setStretchLastSection(last_is_text)
        self._mark_selection()

    def copy(self) -> None:
        """Copy the selected cells, or the whole table, with the header and at full precision."""
        rows, places = self._selected()
        frame = self.cells.frame
        if (len(rows) * len(places) or frame.size) > MOST_COPIED:
            words = _("Select at most {cells:,} cells. The Export tab saves whole tables.")
            QMessageBox.information(self, _("Copy"), words.format(cells=MOST_COPIED))
            return
        chosen = frame.iloc[rows, places] if len(rows) else frame
        copied = QGuiApplication.clipboard().setText
        if chosen.size <= COPIED_AT_ONCE:
            copied(clipboard_text(chosen))
        else:
            self._copier.start("copy", lambda _progress: clipboard_text(chosen), copied)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, text: str) -> None:
        """Qt would look for a typed letter in every row, which takes seconds in a long log."""
        if self.cells.rowCount() <= MOST_SEARCHED:
            super().keyboardSearch(text)

    def selected_rows(self) -> Array:
        return self._selected()[0]

    def _selected(self) -> tuple[Array, Array]:
        rows, places = (np.zeros(count, dtype=bool) for count in self.cells.frame.shape)
        selection = self.selectionModel().selection()
        for block in map(selection.at, range(selection.count())):
            rows[block.top() : block.bottom() + 1] = True
            places[block.left() : block.right() + 1] = True
        return np.flatnonzero(rows), np.flatnonzero(places)

    def _share_selection(self) -> None:
        if self._session:
            self._session.select(self.selected_rows())

    def _mark_selection(self) -> None:
        if not self._session:
            return
        rows = self._session.selection
        rows = rows[rows < len(self.cells.marked)]
        self.cells.marked[:] = False
        self.cells.marked[rows] = True
        if len(rows) and not self.hasFocus():
            self.verticalScrollBar().setValue(int(rows.min()))
        self.viewport().update()


class ListingView(QWidget):
    """A listing with its title and its note."""

    def __init__(self) -> None:
        super().__init__()
        self._title = label(bold=True)
        self._note = label(wrap=True)
        self.table = FrameView()
        self.setLayout(column(self._title, (self.table, 1), self._note))

    def show_listing(self, listing: Listing | None) -> None:
        listing = listing or Listing("", pd.DataFrame())
        for widget, text in ((self._title, listing.title), (self._note, listing.note)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.table.show_frame(listing.frame)
