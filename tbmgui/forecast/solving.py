"""What-if questions about one operating point."""

import numpy as np
import scipy
from contourpy import contour_generator

from tbmgui.basics.progress import Progress, silent
from tbmgui.basics.records import Array
from tbmgui.evaluation.sample import Predict
from tbmgui.evaluation.validation import predictions

_POINTS = 400


def surface(
    predict: Predict,
    point: Array,
    across: int,
    xs: Array,
    up: int,
    ys: Array,
    progress: Progress = silent,
) -> Array:
    """The prediction at `ys[i]`, `xs[j]` of two inputs, with the others as in `point`."""
    x = np.tile(point, (len(xs) * len(ys), 1))
    x[:, across], x[:, up] = np.tile(xs, len(ys)), np.repeat(ys, len(xs))
    return predictions(predict, x, progress).reshape(len(ys), len(xs))


def staying_under(
    predict: Predict, point: Array, place: int, low: float, high: float, limit: float
) -> list[tuple[float, float]]:
    """The parts of one input's range over which the prediction stays under `limit`."""

    def excess(values: Array) -> Array:
        x = np.tile(point, (len(values), 1))
        x[:, place] = values
        return np.nan_to_num(predictions(predict, x) - limit, nan=1.0)

    def crossing(at: int) -> float:
        if at in (0, _POINTS):
            return high if at else low
        ends = grid[at - 1], grid[at]
        tolerance = 1e-12 * (high - low)
        return float(
            scipy.optimize.brentq(lambda v: excess(np.array([v]))[0], *ends, xtol=tolerance)
        )

    grid = np.linspace(low, high, _POINTS)
    changes = np.flatnonzero(np.diff(np.r_[False, excess(grid) <= 0, False]))
    return [(crossing(first), crossing(last)) for first, last in changes.reshape(-1, 2)]


def contour(xs: Array, ys: Array, values: Array, level: float) -> tuple[Array, Array, Array, Array]:
    """Strokes along which a surface is at `level`: x and y of the starts, then of the ends."""
    lines = contour_generator(xs, ys, np.ma.masked_invalid(values)).lines(level)
    strokes = np.vstack([np.empty((0, 4)), *(np.c_[line[:-1], line[1:]] for line in lines)])
    return strokes[:, 0], strokes[:, 1], strokes[:, 2], strokes[:, 3]
