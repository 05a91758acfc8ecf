"""A chart, described once: pyqtgraph draws it on the screen and matplotlib in print.

Every text in it is plain text. A colour is an index into `PALETTE`, or `GREY`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

# Okabe and Ito's colours, which stay apart for the colour-blind, and two of Paul Tol's.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#882255", "#999933")
GREY = -1


def colour_of(index: int) -> str:
    return "#8C8C8C" if index == GREY else PALETTE[index % len(PALETTE)]


@dataclass(frozen=True, kw_only=True)
class Mark:
    label: str = ""  # its entry in the legend; none if empty
    colour: int = 0


@dataclass(frozen=True)
class Line(Mark):
    """Broken where a value is NaN. A long one must have `x` in order, rising or falling."""

    x: Values
    y: Values
    dashed: bool = False


@dataclass(frozen=True)
class Points(Mark):
    x: Values
    y: Values
    rows: NDArray[np.int64] | None = None  # imported rows, to select them in every plot at once


@dataclass(frozen=True)
class Band(Mark):
    x: Values
    lower: Values
    upper: Values


@dataclass(frozen=True)
class Bars(Mark):
    """Bars from `base` to `base + height`: stack them by `base`, and group them by `at`."""

    at: Values
    height: Values
    width: float = 0.8
    base: Values | None = None
    horizontal: bool = False


@dataclass(frozen=True)
class Segments(Mark):
    """Separate strokes, for error bars and the whiskers of a box plot."""

    x0: Values
    y0: Values
    x1: Values
    y1: Values


@dataclass(frozen=True)
class Spans(Mark):
    """Stretches of the x axis, shaded over the chart's whole height."""

    start: Values
    end: Values


@dataclass(frozen=True)
class Level(Mark):
    """A dashed line across the whole chart."""

    value: float
    vertical: bool = False


@dataclass(frozen=True)
class Heatmap(Mark):
    """`values[i, j]` at `y[i]`, `x[j]`, which are evenly spaced. The label names the colour bar."""

    x: Values
    y: Values
    values: Values
    limits: tuple[float, float]
    diverging: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    marks: tuple[Mark, ...]
    x_names: tuple[str, ...] = ()  # names in place of the ticks 0, 1, 2...
    y_names: tuple[str, ...] = ()  # the same, from the top down
    x_is_time: bool = False  # x is in seconds since 1970, to be shown without a time zone
    x_reversed: bool = False  # for a drive whose chainage falls
    y_logarithmic: bool = False


def outline(x: Values, y: Values, bins: int) -> NDArray[np.intp]:
    """The few points of a long line that draw like all of it: each run's lowest and highest."""
    if len(x) <= 4 * bins:
        return np.arange(len(x))
    length = len(x) // bins
    whole = len(x) // length * length
    runs = y[:whole].reshape(-1, length)
    gaps = np.isnan(runs)
    starts = np.arange(0, whole, length)
    lowest = starts + np.where(gaps, np.inf, runs).argmin(axis=1)
    highest = starts + np.where(gaps, -np.inf, runs).argmax(axis=1)
    breaks = (starts + gaps.argmax(axis=1))[gaps.any(axis=1)]
    return np.unique(np.concatenate([[0], lowest, highest, breaks, np.arange(whole - 1, len(x))]))


def distinct(x: Values, y: Values, cells: int) -> NDArray[np.intp]:
    """One point for each occupied cell of a square grid, so that no outlier is thinned away."""
    finite = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(finite) <= 20 * cells:
        return finite
    if len(finite) < len(x):
        x, y = x[finite], y[finite]

    def cell(values: Values) -> NDArray[np.int32]:
        low = values.min()
        return ((values - low) * ((cells - 1) / (values.max() - low or 1))).astype(np.int32)

    occupant = np.full(cells * cells, -1)
    places = cell(x) * cells + cell(y)
    occupant[places] = finite
    # Each cell's last row lies at its edge along the tunnel, and those alone would draw stripes.
    drawn = np.random.default_rng(0).integers(len(finite), size=min(len(finite), 3 * cells**2))
    occupant[places[drawn]] = finite[drawn]
    return occupant[occupant >= 0]
