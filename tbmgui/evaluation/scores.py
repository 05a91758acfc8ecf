"""How far predictions lie from measurements, and whether one model's lead is more than noise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from tbmgui.basics.records import Array

# A gain in RMSE below this share is not worth a more complex model, however steady it is.
WORTHWHILE = 0.01


@dataclass(frozen=True)
class Scores:
    """Errors are in the target's unit; `vaf`, `wmape` and `mape` in percent. None is undefined."""

    r2: float | None = None
    correlation2: float | None = None  # the penetration paper's "R²", which is blind to bias
    pi: float | None = None  # performance index, at best 2
    vaf: float | None = None  # variance accounted for
    wi: float | None = None  # Willmott's index of agreement
    mae: float | None = None
    mbe: float | None = None  # mean bias: positive where the model predicts too much
    rmse: float | None = None
    wmape: float | None = None
    mape: float | None = None


def score(measured: Array, predicted: Array, inputs: int = 0, span: float | None = None) -> Scores:
    """Every index. PI needs the number of `inputs`, and the `span` that scales the target to 0..1.

    A model that has no value for some row has no score: leaving the row out would flatter it.
    """
    rows = len(measured)
    if not rows or not np.isfinite(predicted).all():
        return Scores()
    with np.errstate(all="ignore"):
        error = predicted - measured
        mean = measured.mean()
        # Rounding leaves a constant column a variance just above zero.
        variance = measured.var() if np.ptp(measured) else np.nan
        mse = np.mean(error**2)
        # Errors are stored in single precision: less than this is rounding, not spread or bias.
        rounding = 1e-6 * np.sqrt(mse)
        spread = predicted.var() if predicted.std() > rounding else np.nan
        r2 = 1 - mse / variance
        vaf = 1 - error.var() / variance
        adjusted = 1 - (1 - r2) * (rows - 1) / (rows - inputs - 1) if rows > inputs + 1 else np.nan
        covariance = np.mean((measured - mean) * (predicted - predicted.mean()))
        indices = {
            "r2": r2,
            "correlation2": covariance / variance * covariance / spread,
            "pi": adjusted + vaf - np.sqrt(mse) / (span or np.ptp(measured)),
            "vaf": 100 * vaf,
            "wi": 1 - mse / np.mean((abs(predicted - mean) + abs(measured - mean)) ** 2),
            "mae": abs(error).mean(),
            "mbe": error.mean() if abs(error.mean()) > rounding else 0,
            "rmse": np.sqrt(mse),
            "wmape": 100 * abs(error).sum() / abs(measured).sum(),
            "mape": 100 * abs(error / measured).mean(),
        }
    return Scores(**{name: float(v) for name, v in indices.items() if np.isfinite(v)})


def rmse(measured: Array, predicted: Array) -> float:
    """Infinite for a model that has no value for some row, so that it ranks last."""
    with np.errstate(over="ignore", invalid="ignore"):
        value = float(np.sqrt(np.mean((predicted - measured) ** 2)))
    return value if np.isfinite(value) else np.inf


@dataclass(frozen=True)
class Difference:
    """The mean of a loss's excess over another's, with its standard error."""

    mean: float
    standard_error: float
    freedom: int

    @property
    def t(self) -> float | None:
        return self.mean / self.standard_error if 0 < self.standard_error < np.inf else None

    @property
    def p(self) -> float | None:
        """One-tailed: the chance of so large an excess between models that are equally good."""
        return None if self.t is None else float(scipy.special.stdtr(self.freedom, -self.t))

    @property
    def is_significant(self) -> bool:
        return self.p is not None and self.p < 0.05


def paired_difference(loss: Array, other: Array, stretch: Array) -> Difference:
    """Compare two losses per row, counting each stretch as one observation, weighted by its rows.

    With a stretch for every row this is the ordinary paired t-test.
    """
    excess = loss - other
    rank = pd.factorize(stretch)[0]
    totals = np.bincount(rank, excess - excess.mean())
    count = len(totals)
    variance = totals @ totals * count / (count - 1) if count > 1 else np.inf
    return Difference(float(excess.mean()), float(np.sqrt(variance) / len(excess)), count - 1)


def as_good(measured: Array, candidate: Array, best: Array, stretch: Array) -> bool:
    """Whether `candidate` predicts as well as `best` within noise.

    Its squared error may be the larger by one standard error of the difference between stretches.
    """
    error, least = rmse(measured, candidate), rmse(measured, best)
    if not np.isfinite(error):
        return False
    if error <= least + 1e-10 * abs(measured).max():  # exact fits differ only by rounding
        return True
    excess = paired_difference((candidate - measured) ** 2, (best - measured) ** 2, stretch)
    return excess.freedom > 0 and excess.mean <= excess.standard_error


def beats(measured: Array, ours: Array, theirs: Array, stretch: Array) -> bool:
    """Whether `ours` errs less than `theirs` by a worthwhile margin that is more than noise."""
    worthwhile = rmse(measured, ours) < (1 - WORTHWHILE) * rmse(measured, theirs)
    return worthwhile and not as_good(measured, theirs, ours, stretch)
