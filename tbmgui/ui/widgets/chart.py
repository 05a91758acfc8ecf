"""A chart on the screen: zoomable, with a shared selection, and saved or copied as in print."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import QEvent, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QImage, QKeyEvent, QKeySequence, QPalette, QShowEvent
from PySide6.QtWidgets import QFileDialog, QMessageBox, QSizePolicy, QVBoxLayout, QWidget

from tbmgui.basics.language import _
from tbmgui.exhibits.chart import Chart
from tbmgui.ui.session import Session
from tbmgui.ui.widgets.layout import tooltip

if TYPE_CHECKING:
    from tbmgui.ui.widgets.plot import Plot

BREATH_MS = 5  # left to the event loop between one chart's drawing and the next
RETHIN_MS = 60  # after the last move of the view
ZOOMS = {Qt.Key.Key_Plus: 0.8, Qt.Key.Key_Equal: 0.8, Qt.Key.Key_Minus: 1.25}
PANS = {
    Qt.Key.Key_Left: (-0.1, 0),
    Qt.Key.Key_Right: (0.1, 0),
    Qt.Key.Key_Up: (0, 0.1),
    Qt.Key.Key_Down: (0, -0.1),
}


def _save_figure(chart: Chart, path: Path) -> None:
    from tbmgui.export.figures import save_figure  # the first tab opens without matplotlib

    save_figure(chart, path)


class ChartView(QWidget):
    """`boxed` gives a dragged box, and `clicked` a click, in the chart's own units."""

    boxed = Signal(QRectF)
    clicked = Signal(float, float)
    _next_turn = 0.0

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._session = session
        self._leader: ChartView | None = None
        self._outdated = False
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._drawer = QTimer(self, singleShot=True)
        self._drawer.timeout.connect(self._draw_in_turn)
        session.selection_changed.connect(self._mark_selection)
        self.setMinimumSize(160, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.setToolTip(
            tooltip(
                _(
                    "Zoom: wheel, + or −. Pan: drag, or the arrow keys."
                    " Show all: double click, or Home. Select rows: Shift and drag."
                )
            )
        )
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(_("Show all"), lambda: self.plot.show_all())
        self.addAction(_("Copy as a picture"), self.copy)
        self.addAction(_("Save as PNG, SVG or PDF…"), self._ask_to_save)

    @cached_property
    def plot(self) -> Plot:
        """Built when first needed: all of a tab's plots at once would stall the window."""
        from tbmgui.ui.widgets.plot import Plot

        plot = Plot()
        plot.clicked.connect(self.clicked)
        plot.canvas.boxed.connect(self._select_box)
        plot.canvas.sigXRangeChanged.connect(self._rethin_soon)
        if self._leader:
            plot.setXLink(self._leader.plot)
        self._layout.addWidget(plot)
        if self.isVisible():
            plot.show()
            self._layout.activate()
        return plot

    @property
    def _is_built(self) -> bool:
        return "plot" in vars(self)

    def follow(self, leader: ChartView) -> None:
        """Zoom and pan along x with another chart. Call it before either is shown."""
        self._leader = leader

    def show_chart(self, chart: Chart | None, *, keep_zoom: bool = False) -> None:
        """It is drawn when it is in sight, a moment later."""
        self.chart, self._outdated = chart, chart is not None or self._is_built
        self.setAccessibleName(chart.title or chart.y_label if chart else "")
        if self._is_built and not keep_zoom:
            self.plot.canvas.enableAutoRange()
        if self._outdated and self.isVisible():
            self._drawer.start(0)

    def sizeHint(self) -> QSize:
        return QSize(600, 480)

    def showEvent(self, event: QShowEvent) -> None:
        if self._outdated:
            if self._is_built:
                self.plot.blank()  # what it holds is no longer true
            self._drawer.start(0)
        super().showEvent(event)

    def _rethin_soon(self) -> None:
        if not self._outdated:
            self._drawer.start(RETHIN_MS)

    def _draw_in_turn(self) -> None:
        """Several charts drawn at once would stall the window."""
        if time.monotonic() < ChartView._next_turn:
            self._drawer.start(BREATH_MS)
            return
        if not self._is_built:
            self.plot.blank()
            self._drawer.start(BREATH_MS)
        elif self._outdated:
            self._outdated = False
            self.plot.draw(self.chart)
            self.plot.mark_rows(self._session.selection)
            self._rethin_soon()
        else:
            self.plot.rethin()
        ChartView._next_turn = time.monotonic() + BREATH_MS / 1000

    def copy(self) -> None:
        def picture(chart: Chart) -> QImage:
            with tempfile.TemporaryDirectory() as folder:
                _save_figure(chart, Path(folder, "chart.png"))
                return QImage(str(Path(folder, "chart.png")))

        self._print(picture, QGuiApplication.clipboard().setImage)

    def save(self, path: Path) -> None:
        self._print(lambda chart: _save_figure(chart, path), lambda _saved: None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, canvas = Qt.Key(event.key()), self.plot.canvas
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif key in PANS:
            width, height = np.diff(canvas.viewRange()).ravel()
            across = -width if canvas.xInverted() else width
            up = -height if canvas.yInverted() else height
            canvas.translateBy(np.multiply(PANS[key], (across, up)))
        elif key in ZOOMS:
            canvas.scaleBy((ZOOMS[key], ZOOMS[key]))
        elif key == Qt.Key.Key_Home:
            self.plot.show_all()
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "chart" in vars(self):
            self.show_chart(self.chart, keep_zoom=True)
        super().changeEvent(event)

    def _ask_to_save(self) -> None:
        kinds = "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)"
        name, kind = QFileDialog.getSaveFileName(self, _("Save the chart"), "", kinds)
        if name:
            self.save(Path(name if Path(name).suffix else f"{name}.{kind[:3].lower()}"))

    def _print(self, work: Callable[[Chart], Any], done: Callable[[Any], None]) -> None:
        def refused(refusal: Exception) -> None:
            QMessageBox.warning(self, _("Save the chart"), tooltip(str(refusal)))

        if chart := self.chart:
            self._session.jobs.start("figure", lambda _progress: work(chart), done, refused)

    def _select_box(self, box: QRectF) -> None:
        if (rows := self.plot.rows_in(box)) is not None:
            self._session.select(rows)
        self.boxed.emit(box)

    def _mark_selection(self) -> None:
        if self._is_built and self.isVisible():
            self.plot.mark_rows(self._session.selection)
        elif self._is_built:
            self._outdated = True
