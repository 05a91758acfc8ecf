"""What the members of the ensemble share: the estimator's contract, and scaling."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from tbmgui.basics.progress import Progress, part, silent
from tbmgui.basics.records import Array
from tbmgui.evaluation.splits import Fold, checked_rows
from tbmgui.evaluation.stored import ArrayModel, Scaling, Step, step, through

Settings = dict[str, int | float]
# Settings that were tried, and each row as predicted with them from the other folds.
Trial = tuple[Settings, Array]


class ArrayRegressor(RegressorMixin, BaseEstimator):
    """An estimator whose fitted state is `model_`, in plain arrays."""

    model_: ArrayModel

    def _checked(self, X: ArrayLike, y: ArrayLike, fewest: int = 2) -> tuple[Array, Array]:
        x, target = validate_data(
            self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=fewest
        )
        return x, target.astype(float)

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.model_.predict(validate_data(self, X, dtype=np.float64, reset=False))


class Member(ArrayRegressor):
    """Scales the inputs to 0..1, and standardises the target, from the rows that it is fitted on.

    If `guarded`, outliers do not set the scale, and an input beyond the fitted range is held at
    its edge, where a cubic or a kernel would otherwise run wild.
    """

    guarded: bool
    # Whether a guarded member takes its inputs' logarithms, in which a power law is nearly plane.
    logarithmic: ClassVar[bool] = False
    # The settings that are tried, and those that make the member cheaper meanwhile.
    candidates: ClassVar[tuple[Settings, ...]]
    for_trials: ClassVar[tuple[tuple[str, int], ...]] = ()

    def fit(self, X: ArrayLike, y: ArrayLike, progress: Progress = silent) -> Self:
        x, target = self._checked(X, y)
        self.model_ = self._fitted(x, target, progress)
        return self

    def _fitted(self, x: Array, y: Array, progress: Progress) -> ArrayModel:
        raise NotImplementedError

    def trials(
        self, x: Array, y: Array, split: Sequence[Fold], progress: Progress
    ) -> Iterator[Trial]:
        """Validate each setting in the member's range."""
        count = len(self.candidates)
        for index, settings in enumerate(self.candidates):
            cheap, unseen = self.having(settings | dict(self.for_trials)), np.empty(len(y))
            share = part(progress, index / count, (index + 1) / count)
            for at, (fit, held) in enumerate(split):
                report = part(share, at / len(split), (at + 1) / len(split))
                unseen[held] = cheap._fitted(x[fit], y[fit], report).predict(x[held])
            yield settings, unseen

    def _scaling(self, x: Array) -> tuple[Step, ...]:
        if not self.guarded:
            return (Scaling.to_unit_range(x).step(),)
        low, high, some = x.min(axis=0), x.max(axis=0), x[checked_rows(len(x))]
        steps: tuple[Step, ...] = (step("clip", low=low, high=high),)
        if self.logarithmic:
            # The shift admits zeros. One that takes in negative values leaves almost no bend.
            shift = np.where(low < 0, 3 * (high - low) - low, 0.1 * some.mean(axis=0))
            shift = np.where((shift == 0) | (low == high), 1 + abs(low), shift)
            steps += (step("scale", origin=-shift, span=shift), step("log"))
        return (*steps, Scaling.to_unit_range(through(steps, some), tail=0.01).step())

    def having(self, settings: Settings) -> Self:
        """An unfitted copy with other settings."""
        own = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        return type(self)(**own | settings)
