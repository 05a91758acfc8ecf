"""The papers' further measures of a model, derived from its scores and errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from tbmgui.basics.records import Array
from tbmgui.evaluation.scores import Scores

# The penetration paper's eight indices. Its R² is the squared correlation.
PAPER_INDICES = ("correlation2", "pi", "vaf", "wi", "mae", "mbe", "rmse", "wmape")
_ERRORS = ("mae", "mbe", "rmse", "wmape")


def ranks(models: Sequence[Scores]) -> Array:
    """Models by indices: 1 for the worst of m models, m for the best.

    Ties share the lower rank, and an undefined index is the worst.
    """
    merit = np.array([[_merit(scores, index) for index in PAPER_INDICES] for scores in models])
    return 1 + (merit[:, None] > merit[None]).sum(axis=1)


def _merit(scores: Scores, index: str) -> float:
    value = getattr(scores, index)
    if value is None:
        return -np.inf
    return -abs(value) if index in _ERRORS else value


def objective(training: Scores, test: Scores, training_rows: int, test_rows: int) -> float | None:
    """OBJ, in the target's unit: lower is better. Undefined unless both R² are positive."""
    total = 0.0
    for scores, weight in ((training, training_rows - test_rows), (test, 2 * test_rows)):
        if scores.mae is None or scores.r2 is None or scores.r2 < 1e-6:
            return None
        total += weight * scores.mae / scores.r2
    return total / (training_rows + test_rows)


def accuracies(scores: Scores, span: float) -> list[float | None]:
    """Each of the paper's indices as a percentage of its ideal. `span` scales errors to 0..1."""
    full = {"correlation2": 1, "pi": 2, "vaf": 100, "wi": 1, "wmape": 100}
    percentages: list[float | None] = []
    for index in PAPER_INDICES:
        value = getattr(scores, index)
        if value is None:
            percentages.append(None)
        else:
            share = value / full.get(index, span)
            percentages.append(100 * (1 - abs(share) if index in _ERRORS else share))
    return percentages


@dataclass(frozen=True)
class Uncertainty:
    """How well the *mean* absolute error is known. It is no band for single predictions."""

    mean: float
    deviation: float
    standard_error: float
    margin: float  # at 95%

    @classmethod
    def of(cls, error: Array) -> "Uncertainty":
        if len(error) < 2 or not np.isfinite(error).all():
            return cls(np.nan, np.nan, np.nan, np.nan)
        deviation = abs(error).std(ddof=1)
        standard_error = deviation / np.sqrt(len(error))
        margin = scipy.special.stdtrit(len(error) - 1, 0.975) * standard_error
        return cls(abs(error).mean(), deviation, standard_error, margin)


def shares_within(measured: Array, error: Array, percentages: Sequence[float]) -> list[float]:
    """For each percentage of the measured value, the percentage of rows that err by no more."""
    return [100 * np.mean(abs(error) <= abs(measured) * limit / 100) for limit in percentages]
