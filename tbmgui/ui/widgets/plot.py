"""A chart drawn by pyqtgraph: its axes, marks and legend, and the mouse's work on them."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from tbmgui.basics.records import Array
from tbmgui.exhibits.chart import PALETTE, Chart, Heatmap, Line, Points
from tbmgui.exhibits.listing import shown
from tbmgui.ui.widgets.marks import Dots, Shading, item_for, swatch, thinned

REACH = 14  # pixels around a point that count as clicking on it
LONG = 4000  # points; longer marks are thinned again for each view


class Canvas(pg.ViewBox):
    """Dragging pans; with Shift, or while `boxing`, it draws a box."""

    boxed = Signal(QRectF)

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.boxing = False

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if not (self.boxing or shifted) or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        self.updateScaleBox(event.buttonDownPos(), event.pos())
        if event.isFinish():
            self.rbScaleBox.hide()
            corners = self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())
            self.boxed.emit(QRectF(*corners).normalized())


class ValueAxis(pg.AxisItem):
    """On a logarithmic scale, ticks at 1, 2 and 5 in plain numbers, which do not crowd."""

    def logTickValues(self, low: float, high: float, size: float, _usual: object) -> object:
        steps = np.log10([1, 2, 5] if size > 60 * (high - low) else [1])
        ticks = np.add.outer(np.arange(np.floor(low), high), steps).ravel()
        return [(None, ticks[(ticks >= low) & (ticks <= high)].tolist())]

    def logTickStrings(self, values: list[float], _scale: float, _spacing: float) -> list[str]:
        return [shown(10.0**value) for value in values]


class Plot(pg.PlotWidget):
    clicked = Signal(float, float)

    def __init__(self) -> None:
        canvas = Canvas()
        super().__init__(viewBox=canvas, axisItems={"left": ValueAxis("left")}, enableMenu=False)
        self.canvas = canvas
        self._drawn: list[tuple[Any, Any]] = []
        self._extras: list[Any] = []
        self._selected = Dots(QColor(PALETTE[3]), 12)
        self._selected.setZValue(-5)  # a halo behind the selected points
        canvas.sigYRangeChanged.connect(self._cover)
        # pyqtgraph would do it while painting, and then paint each frame of a pan twice.
        canvas.sigRangeChanged.connect(self._follow_range)
        self.scene().sigMouseClicked.connect(self._click)
        self.getPlotItem().layout.setContentsMargins(1, 1, 12, 1)
        self.hideButtons()  # its "A" would show only the rows kept for the last view
        self.setBackground(None)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.blank()

    def blank(self) -> None:
        self.getPlotItem().hide()

    def draw(self, chart: Chart | None) -> None:
        plot = self.getPlotItem()
        self.setBackground(self.palette().base().color())
        plot.clear()
        for extra in self._extras:
            plot.layout.removeItem(extra)
            self.scene().removeItem(extra)
        self._drawn, self._extras = [], []
        plot.setVisible(chart is not None)
        if chart is None:
            return
        self._label(chart)
        for mark in chart.marks:
            if len(getattr(mark, "start", getattr(mark, "at", "-"))):
                self._drawn.append((mark, item_for(mark)))
                plot.addItem(self._drawn[-1][1])
        plot.addItem(self._selected, ignoreBounds=True)
        self._explain_colours()
        self._cover()
        # Left to the first painting, these would each ask for another.
        plot.layout.activate()
        self.scene().prepareForPaint()

    def show_all(self) -> None:
        self.rethin(everything=True)
        self.canvas.enableAutoRange()

    def nearest(
        self, points: Sequence[tuple[float, float]], click: tuple[float, float]
    ) -> int | None:
        """The place of the point that was clicked on, if any was."""
        x, y = np.array(points, dtype=float).T
        if self.getAxis("left").logMode:
            y = np.log10(y)
        across, up = self.canvas.viewPixelSize()
        pixels = np.hypot((x - click[0]) / across, (y - click[1]) / up)
        return int(pixels.argmin()) if pixels.min() <= REACH else None

    def _label(self, chart: Chart) -> None:
        plot, ink = self.getPlotItem(), self.palette().text().color()
        if chart.x_is_time != isinstance(plot.getAxis("bottom"), pg.DateAxisItem):
            dated = pg.DateAxisItem(utcOffset=0) if chart.x_is_time else pg.AxisItem("bottom")
            plot.setAxisItems({"bottom": dated})
        plot.setTitle(html.escape(chart.title) or None, color=ink, size="10pt")
        # A long title would otherwise widen the plot beyond the widget.
        plot.titleLabel.setMinimumWidth(0)
        if chart.y_logarithmic != plot.getAxis("left").logMode:
            self.canvas.setYRange(0, 1)  # the old range, taken for exponents, would overflow
            plot.setLogMode(y=chart.y_logarithmic)
        self.canvas.invertX(chart.x_reversed)
        self.canvas.invertY(bool(chart.y_names))
        sides = ("bottom", chart.x_label, chart.x_names), ("left", chart.y_label, chart.y_names)
        for side, text, names in sides:
            axis = plot.getAxis(side)
            axis.setPen(ink)
            axis.setTextPen(ink)
            # enableAutoSIPrefix(False) would still scale the ticks, by the previous chart's range.
            axis.setLabel(html.escape(text), color=ink.name(), siPrefixEnableRanges=())
            axis.setTicks([list(enumerate(names))] if names else None)
            axis.setStyle(maxTickLevel=1)
            axis.setGrid(False if names else 30)
        widest = max(map(self.fontMetrics().horizontalAdvance, chart.y_names), default=44)
        plot.getAxis("left").setWidth(min(widest, 220) + 28)

    def _explain_colours(self) -> None:
        plot, ink = self.getPlotItem(), self.palette().text().color()
        named = {}
        for mark, item in self._drawn:
            if isinstance(mark, Heatmap):
                bar = pg.ColorBarItem(
                    values=mark.limits,
                    colorMap="CET-D1" if mark.diverging else "viridis",
                    label=html.escape(mark.label),
                    interactive=False,
                )
                bar.setImageItem(item, insert_in=plot)
                for side in ("left", "right"):
                    bar.getAxis(side).setTextPen(ink)
                self._extras.append(bar)
            elif mark.label:
                named[mark.label] = mark
        if named:
            widths = [self.fontMetrics().horizontalAdvance(text) + 45 for text in named]
            room = max(self.width(), 500) - 70  # a page that was never shown has no width yet
            per_row = len(named) if sum(widths) < room else max(2, room // max(widths))
            legend = pg.LegendItem(colCount=per_row, labelTextColor=ink, verSpacing=-6)
            for text, mark in named.items():
                legend.addItem(swatch(mark), html.escape(text))
            plot.layout.addItem(legend, 4, 1, Qt.AlignmentFlag.AlignHCenter)
            legend.setMinimumWidth(1)
            legend.setMaximumSize(sum(sorted(widths)[-per_row:]), legend.layout.preferredHeight())
            self._extras.append(legend)

    def _follow_range(self) -> None:
        self.canvas.updateMatrix()

    def _cover(self) -> None:
        for _mark, item in self._drawn:
            if isinstance(item, Shading):
                item.cover(*self.canvas.viewRange()[1])

    def rethin(self, everything: bool = False) -> None:
        if self.canvas.autoRangeEnabled()[0] and not everything:
            return
        low, high = self.canvas.viewRange()[0]
        # A margin, so that panning does not run off the drawn part.
        span = None if everything else (low - (high - low) / 2, high + (high - low) / 2)
        for mark, item in self._drawn:
            if isinstance(mark, Line | Points) and len(mark.x) > LONG:
                item.setData(*thinned(mark, span))

    def rows_in(self, box: QRectF) -> Array | None:
        """The table's rows whose points lie in the box; None if no point stands for a row."""

        def inside(mark: Any) -> Any:
            across = (mark.x >= box.left()) & (mark.x <= box.right())
            return mark.rows[across & (mark.y >= box.top()) & (mark.y <= box.bottom())]

        marks = self._linked()
        return np.concatenate([inside(mark) for mark in marks]) if marks else None

    def mark_rows(self, rows: Array) -> None:
        x, y = [np.empty(0)], [np.empty(0)]
        for mark in self._linked() if len(rows) else ():
            chosen = np.isin(mark.rows, rows, kind="table")
            x.append(mark.x[chosen])
            y.append(mark.y[chosen])
        self._selected.setData(*thinned(Points(np.concatenate(x), np.concatenate(y))))

    def _linked(self) -> list[Any]:
        return [m for m, _item in self._drawn if isinstance(m, Points) and m.rows is not None]

    def _click(self, event: Any) -> None:
        if event.double():
            self.show_all()
        elif event.button() == Qt.MouseButton.LeftButton:
            point = self.canvas.mapSceneToView(event.scenePos())
            self.clicked.emit(point.x(), point.y())
