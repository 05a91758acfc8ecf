"""A chart's marks as pyqtgraph items."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from tbmgui.basics.records import Array
from tbmgui.exhibits.chart import (
    Band,
    Bars,
    Heatmap,
    Level,
    Line,
    Mark,
    Points,
    Segments,
    Spans,
    colour_of,
    distinct,
    outline,
)

OUTLINE_BINS = 1000
SCATTER_CELLS = 160
CROWD = 4000  # points


def tint(mark: Mark, alpha: int = 255) -> QColor:
    colour = QColor(colour_of(mark.colour))
    colour.setAlpha(alpha)
    return colour


def within(x: Array, span: tuple[float, float] | None) -> slice:
    """The part of a line that shows between two x, with a point beyond each end."""
    if span is None:
        return slice(None)
    inside = np.flatnonzero((x >= span[0]) & (x <= span[1]))
    return slice(max(inside[0] - 1, 0), inside[-1] + 2) if len(inside) else slice(None)


def thinned(mark: Line | Points, span: tuple[float, float] | None = None) -> tuple[Array, Array]:
    """As few points as draw the same between two x: spikes and outliers stay."""
    part = within(mark.x, span)
    x, y = mark.x[part], mark.y[part]
    kept = outline(x, y, OUTLINE_BINS) if isinstance(mark, Line) else distinct(x, y, SCATTER_CELLS)
    return x[kept].astype(float), y[kept].astype(float)


class Shading(pg.GraphicsObject):
    """Spans over the view's whole height, which count towards its x range only."""

    def __init__(self, spans: Spans) -> None:
        super().__init__()
        left, right = np.minimum(spans.start, spans.end), np.maximum(spans.start, spans.end)
        self._boxes = [QRectF(x, 0, end - x, 1) for x, end in zip(left, right, strict=True)]
        self._ends = float(left.min()), float(right.max())
        self._colour = tint(spans, 90)
        self.setZValue(-10)

    def boundingRect(self) -> QRectF:
        return QRectF(self._ends[0], 0, self._ends[1] - self._ends[0], 1)

    def dataBounds(self, axis: int, **_how: object) -> tuple[float, float] | None:
        return self._ends if axis == 0 else None

    def paint(self, painter: QPainter, *_how: object) -> None:
        for box in self._boxes:
            painter.fillRect(box, self._colour)

    def cover(self, bottom: float, top: float) -> None:
        self.setTransform(QTransform(1, 0, 0, top - bottom, 0, bottom))


class Dots(pg.GraphicsObject):
    """Points of one colour and size. pyqtgraph's scatter spends Python's time on each point."""

    def __init__(self, colour: QColor, size: int, crowd: bool = False) -> None:
        super().__init__()
        self._colour, self._size, self._crowd = colour, size, crowd
        self._given = self._shown = np.empty((2, 0))
        self._logarithmic = False

    def setData(self, x: Array, y: Array) -> None:
        self._given = np.array([x, y])
        self.setLogMode(False, self._logarithmic)

    def setLogMode(self, _x: bool, y: bool) -> None:
        self._logarithmic, points = y, self._given.copy()
        if y:
            with np.errstate(all="ignore"):
                points[1] = np.log10(points[1])
        self._shown = points[:, np.isfinite(points).all(axis=0)]
        self.informViewBoundsChanged()
        self.update()

    def dataBounds(self, axis: int, **_how: object) -> tuple[float, float] | None:
        values = self._shown[axis]
        return (values.min(), values.max()) if len(values) else None

    def pixelPadding(self) -> int:
        return self._size

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def paint(self, painter: QPainter, *_how: object) -> None:
        to_pixels = painter.transform()
        x = self._shown[0] * to_pixels.m11() + to_pixels.dx()
        y = self._shown[1] * to_pixels.m22() + to_pixels.dy()
        # Qt would spend time on the others, and overflows far beyond the screen.
        frame = to_pixels.mapRect(self.boundingRect()).adjusted(-20, -20, 20, 20)
        seen = (x > frame.left()) & (x < frame.right()) & (y > frame.top()) & (y < frame.bottom())
        # Hard-edged squares are several times quicker, and in such a crowd look the same.
        crowd = self._crowd or len(x) > CROWD
        cap = Qt.PenCapStyle.SquareCap if crowd else Qt.PenCapStyle.RoundCap
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crowd)
        painter.setPen(QPen(self._colour, self._size - crowd, Qt.PenStyle.SolidLine, cap))
        painter.drawPointsNp(x[seen], y[seen])


def item_for(mark: Mark) -> pg.GraphicsObject:
    match mark:
        case Line():
            style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
            # Qt draws long lines many times slower when they are wider than a pixel.
            pen = pg.mkPen(tint(mark), width=2 if len(mark.x) < 300 else 1, style=style)
            return pg.PlotDataItem(
                *thinned(mark), pen=pen, connect="finite", antialias=len(mark.x) < 1000
            )
        case Points():
            size = 9 if len(mark.x) < 60 else 6 if len(mark.x) < 600 else 4
            dots = Dots(tint(mark, 230 if size > 4 else 150), size, len(mark.x) > CROWD)
            dots.setData(*thinned(mark))
            return dots
        case Band():
            edges = [thinned(Line(mark.x, edge)) for edge in (mark.lower, mark.upper)]
            curves = [pg.PlotCurveItem(x[np.isfinite(y)], y[np.isfinite(y)]) for x, y in edges]
            return pg.FillBetweenItem(*curves, brush=tint(mark, 60))
        case Bars():
            base = np.zeros(len(mark.at)) if mark.base is None else mark.base
            along, across = ("y", "x") if mark.horizontal else ("x", "y")
            edges_of_bars = {
                f"{along}0": mark.at - mark.width / 2,
                f"{along}1": mark.at + mark.width / 2,
                f"{across}0": np.nan_to_num(base),
                f"{across}1": np.nan_to_num(base + mark.height),
            }
            return pg.BarGraphItem(**edges_of_bars, brush=tint(mark, 210), pen=pg.mkPen(None))
        case Segments():
            x, y = np.column_stack([mark.x0, mark.x1]), np.column_stack([mark.y0, mark.y1])
            pen = pg.mkPen(tint(mark), width=2)
            return pg.PlotDataItem(x.ravel(), y.ravel(), pen=pen, connect="pairs")
        case Spans():
            return Shading(mark)
        case Level():
            pen = pg.mkPen(tint(mark), width=1.5, style=Qt.PenStyle.DashLine)
            return pg.InfiniteLine(mark.value, angle=90 if mark.vertical else 0, pen=pen)
        case Heatmap():
            image = pg.ImageItem(np.asarray(mark.values, dtype=float).T, levels=mark.limits)
            (left, width), (bottom, height) = _extent(mark.x), _extent(mark.y)
            image.setRect(QRectF(left, bottom, width, height))
            return image
    raise TypeError(type(mark))


def _extent(centres: Array) -> tuple[float, float]:
    step = centres[1] - centres[0] if len(centres) > 1 else 1.0
    return float(centres[0] - step / 2), float(step * len(centres))


def swatch(mark: Mark) -> pg.GraphicsObject:
    """What stands for the mark in a legend."""
    if isinstance(mark, Line | Level | Segments):
        dashed = isinstance(mark, Level) or getattr(mark, "dashed", False)
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return pg.PlotDataItem(pen=pg.mkPen(tint(mark), width=2, style=style))
    faint = isinstance(mark, Band | Spans)
    symbol = "o" if isinstance(mark, Points) else "s"
    return pg.ScatterPlotItem(symbol=symbol, pen=None, brush=tint(mark, 90 if faint else 230))
