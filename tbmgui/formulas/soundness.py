"""Whether a formula behaves over the whole range of its inputs, and a margin around it."""

from copy import copy
from typing import Self

import numpy as np
import sympy

from tbmgui.basics.language import _
from tbmgui.basics.records import Array, Notice
from tbmgui.dimensions.variables import Variable
from tbmgui.evaluation.sample import Sample
from tbmgui.expressions.formula import Formula, numpy_name

MARGIN = 0.1  # of each input's range, on both sides
PROBES = 4096
_MOST_BOXES = 2048

Interval = tuple[Array, Array]


class Domain:
    """The box in which a formula must have a value, and points in it at which to try one."""

    def __init__(self, sample: Sample) -> None:
        self.inputs = sample.inputs
        low, high = sample.x.min(axis=0), sample.x.max(axis=0)
        margin = MARGIN * (high - low) * [v.category is None for v in sample.inputs]
        # The margin never changes a quantity's sign, nor brings it to zero.
        self.low = np.where(low < 0, low - margin, np.maximum(low - margin, low / 2))
        self.high = np.where(high > 0, high + margin, np.minimum(high + margin, high / 2))
        self._step = margin / 10
        self._held = [i for i, v in enumerate(self.inputs) if v.required_trend and margin[i]]
        self._place_probes(PROBES // max(len(self._held) // 4, 1))

    def with_fewer(self, probes: int) -> Self:
        quick = copy(self)
        quick._place_probes(probes)
        return quick

    def _place_probes(self, count: int) -> None:
        """The points, and then the same again for each required trend, a step along its input."""
        random = np.random.default_rng(0)
        share = random.random((count, len(self.low)))
        # Trouble starts at corners and edges. A 0/1 indicator has nothing else.
        extreme = random.random(share.shape) < np.resize([0, 1, 0.7, 1], count)[:, None]
        extreme |= [v.category is not None for v in self.inputs]
        share = np.where(extreme, share.round(), share)
        points = self.low + share * (self.high - self.low)
        stepped = np.tile(points, (len(self._held), 1, 1))
        self._signs = np.where(share[:, self._held].T < 0.5, 1.0, -1.0)
        for block, sign, i in zip(stepped, self._signs, self._held, strict=True):
            block[:, i] += sign * self._step[i]
            sign *= self.inputs[i].required_trend
        self.probes = np.vstack([points, *stepped])

    def broken_trends(self, values: Array) -> list[Variable]:
        """The inputs whose required trend is broken by a formula with `values` at the probes."""
        blocks = values.reshape(len(self._held) + 1, -1)
        against = (blocks[1:] - blocks[0]) * self._signs < -1e-11 * np.abs(blocks[0])
        return [self.inputs[i] for i, row in zip(self._held, against, strict=True) if row.any()]

    def flaws(self, formula: Formula, positive: bool = False) -> list[Notice]:
        """Of the kinds `undefined`, `trend` and `negative`; none for a sound formula."""
        values = formula.evaluate(
            {v.symbol: column for v, column in zip(self.inputs, self.probes.T, strict=True)}
        )
        if not np.isfinite(values).all() or not self._defined(formula):
            message = _(
                "The formula has a pole, or no value, within the range of its inputs or just "
                "beyond it. Do not use it on other ground."
            )
            return [Notice(kind="undefined", message=message)]
        notices = [
            Notice(kind="trend", columns=(v.column,), message=_against(v))
            for v in self.broken_trends(values)
        ]
        if positive and values.min() <= 0:
            message = _("The formula falls to zero or below within the range of its inputs.")
            notices.append(Notice(kind="negative", message=message))
        return notices

    def _defined(self, formula: Formula) -> bool:
        """Proved by interval arithmetic, halving each box for which the bounds are too loose."""
        names = formula.symbols
        used = [[v.symbol for v in self.inputs].index(name) for name in names]
        low, high = self.low[None, used], self.high[None, used]
        for halving in range(30 * len(used)):
            boxes = {name: (low[:, i], high[:, i]) for i, name in enumerate(names)}
            with np.errstate(all="ignore"):
                unproved = ~np.isfinite(np.add(*_bounds(formula.expression, boxes)))
            if not unproved.any():
                return True
            if unproved.sum() > _MOST_BOXES:
                break
            low, high = (np.tile(edge[unproved], (2, 1)) for edge in (low, high))
            half, axis = len(low) // 2, halving % len(used)
            low[half:, axis] = high[:half, axis] = (low[:half, axis] + high[:half, axis]) / 2
        return not used


def _against(variable: Variable) -> str:
    if variable.required_trend > 0:
        message = _("The formula must rise with {column}, and in places it falls.")
    else:
        message = _("The formula must fall with {column}, and in places it rises.")
    return message.format(column=variable.column)


def _bounds(node: sympy.Expr, boxes: dict[str, Interval]) -> Interval:
    """Bounds on its value in each box; NaN where it may have none."""
    if node.is_Symbol:
        return boxes[node.name]
    if node.is_number:
        return np.array(float(node)), np.array(float(node))
    (low, high), *others = (_bounds(part, boxes) for part in node.args)
    if node.is_Add:
        return sum((other[0] for other in others), low), sum((other[1] for other in others), high)
    if node.is_Mul:
        for other in others:
            low, high = _product((low, high), other)
        return low, high
    if node.is_Pow and node.exp.is_number:
        return _power(low, high, float(node.exp))
    if node.is_Pow:
        low, high = _product((np.log(low), np.log(high)), others[0])
        return np.exp(low), np.exp(high)
    return _function(numpy_name(type(node).__name__), low, high)


def _product(first: Interval, second: Interval) -> Interval:
    ends = np.array([a * b for a in first for b in second])
    return ends.min(axis=0), ends.max(axis=0)


def _power(low: Array, high: Array, exponent: float) -> Interval:
    least, most = np.sort([low**exponent, high**exponent], axis=0)
    through_zero = (low <= 0) & (high >= 0)
    if exponent < 0:
        return least, np.where(through_zero, np.nan, most)
    return np.where(through_zero, np.minimum(least, 0), least), most


def _function(name: str, low: Array, high: Array) -> Interval:
    function = getattr(np, name)
    least, most = np.sort([function(low), function(high)], axis=0)

    def reaches(angle: float, period: float) -> Array:
        return np.floor((high - angle) / period) >= np.ceil((low - angle) / period)

    if name in ("sin", "cos"):
        crest = np.pi / 2 if name == "sin" else 0
        least = np.where(reaches(crest + np.pi, 2 * np.pi), -1, least)
        most = np.where(reaches(crest, 2 * np.pi), 1, most)
    elif name == "tan":
        most = np.where(reaches(np.pi / 2, np.pi), np.nan, most)
    elif name == "abs":
        least = np.where(low * high <= 0, 0, least)
    return least, np.where(np.isfinite(least), most, np.nan)


def formula_notices(formula: Formula, sample: Sample) -> list[Notice]:
    """What to know of any one formula of a front."""
    fixed = tuple(
        variable.column
        for variable, column in zip(sample.inputs, sample.x.T, strict=True)
        if variable.symbol in formula.symbols and column.min() == column.max()
    )
    message = _(
        "The power of {columns} comes from dimensions alone. It does not vary in these rows, "
        "so they are no evidence for it."
    ).format(columns=", ".join(fixed))
    return [Notice(kind="constant", columns=fixed, message=message)] if fixed else []
