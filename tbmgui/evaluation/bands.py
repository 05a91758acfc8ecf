"""The 90% prediction band, sized by conformal prediction on errors in stretches not fitted on."""

import math
from typing import Self

import numpy as np
import scipy

from tbmgui.basics.records import Array, Record

CONFIDENCE = 0.9


class PredictionBand(Record):
    """The prediction ± (`fixed` + `relative` times its size)."""

    fixed: float
    relative: float = 0
    floor: float = -math.inf  # zero for a target that was never negative

    @classmethod
    def calibrated(cls, measured: Array, unseen: Array) -> Self:
        """From out-of-fold predictions. The band is endless if there are none."""
        floor = 0 if measured.min() >= 0 else -math.inf
        known = np.isfinite(unseen)
        if not known.any():
            return cls(fixed=math.inf, floor=floor)
        size, error = abs(unseen[known]), abs(unseen - measured)[known]
        if not error.any():
            return cls(fixed=0, floor=floor)
        fixed, relative = _growth(size, error)
        ratios = np.sort(error / (fixed + relative * size))
        factor = ratios[min(math.ceil(CONFIDENCE * (len(ratios) + 1)), len(ratios)) - 1]
        return cls(fixed=factor * fixed, relative=factor * relative, floor=floor)

    def around(self, predicted: Array) -> tuple[Array, Array]:
        half = self.fixed + self.relative * abs(predicted)
        return np.maximum(predicted - half, np.minimum(self.floor, predicted)), predicted + half

    def holds(self, measured: Array, predicted: Array) -> Array:
        lower, upper = self.around(predicted)
        return (lower <= measured) & (measured <= upper)

    def coverage(self, measured: Array, predicted: Array) -> float | None:
        if math.isinf(self.fixed) or not len(measured):
            return None
        return float(self.holds(measured, predicted).mean())


def _growth(size: Array, error: Array) -> tuple[float, float]:
    """The typical error as a line in the prediction's size, which a few wild rows do not tilt."""
    size, error = (np.minimum(v, np.quantile(v, 0.98) or np.inf) for v in (size, error))
    usual_size, usual_error = size.mean() or 1, error.mean()
    design = np.column_stack([np.ones(len(size)), size / usual_size])
    fixed, relative = scipy.optimize.nnls(design, error / usual_error)[0]
    # A prediction of zero is not thereby exact.
    return max(fixed, 0.05) * usual_error, relative * usual_error / usual_size
