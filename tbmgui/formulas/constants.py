"""The constants of any formula: fitted to a sample, and how sure each one is."""

from collections.abc import Callable, Mapping
from itertools import count

import numpy as np
import scipy
import sympy

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.records import Array, Record
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.splits import checked_rows, folds
from tbmgui.expressions.formula import Formula, substituted
from tbmgui.expressions.homogeneity import is_homogeneous
from tbmgui.expressions.parser import FUNCTIONS
from tbmgui.formulas.loss import ErrorKind, Loss

_REWEIGHTINGS = 12


class Estimate(Record):
    name: str  # in the formula that `named_constants` gives
    value: float
    standard_error: float  # infinite where the rows cannot tell it from the other constants


def evaluate(
    formula: Formula, sample: Sample, constants: Mapping[str, float] | None = None
) -> Array:
    return formula.evaluate(
        {**dict(zip(sample.symbols, sample.x.T, strict=True)), **(constants or {})}
    )


def named_constants(formula: Formula, sample: Sample) -> tuple[Formula, dict[str, float]]:
    """The formula with a name for each decimal number, and their values.

    Whole numbers and fractions belong to its shape. So does an exponent that dimensions dictate.
    """
    taken = {*sample.symbols, *formula.symbols, sample.target.symbol}
    names = (name for number in count(1) if (name := f"c{number}") not in taken)
    values: dict[str, float] = {}
    exponents = {size: next(names) for size in _fitted_exponents(formula, sample)}
    values.update({name: float(size) for size, name in exponents.items()})

    def named(node: sympy.Expr) -> sympy.Expr:
        if node.is_Float:
            values[name := next(names)] = abs(float(node))
            return sympy.sign(node) * sympy.Symbol(name)
        if node.is_Pow and node.exp.is_Float:
            name = exponents.get(abs(node.exp), "")
            exponent = sympy.sign(node.exp) * sympy.Symbol(name) if name else node.exp
            return sympy.Pow(named(node.base), exponent)
        build = FUNCTIONS.get(type(node).__name__, node.func)
        return build(*map(named, node.args)) if node.args else node

    return Formula.of(named(formula.expression)), values


def _fitted_exponents(formula: Formula, sample: Sample) -> list[sympy.Expr]:
    """By their size: equal ones, as in (p/D)^0.37, are one constant."""
    powers = [power for power in formula.expression.atoms(sympy.Pow) if power.exp.is_Float]
    if not powers:
        return []
    varying = {s for s, column in zip(sample.symbols, sample.x.T, strict=True) if np.ptp(column)}
    sizes = sorted({abs(p.exp) for p in powers if varying & {s.name for s in p.base.free_symbols}})
    if not is_homogeneous(formula, sample.target, sample.inputs):
        return sizes

    def moved(size: sympy.Expr) -> Formula:
        changes = {p: p.base ** (2 * p.exp) for p in powers if abs(p.exp) == size}
        return Formula.of(substituted(formula.expression, changes))

    return [size for size in sizes if is_homogeneous(moved(size), sample.target, sample.inputs)]


def with_values(formula: Formula, constants: Mapping[str, float]) -> Formula:
    numbers = {sympy.Symbol(name): sympy.Float(value) for name, value in constants.items()}
    return Formula.of(substituted(formula.expression, numbers))


def fit_constants(
    formula: Formula, sample: Sample, start: Mapping[str, float], error: ErrorKind = "squared"
) -> dict[str, float]:
    """The values, nearest to `start`, of the named constants that fit the sample best."""
    sample = sample.take(checked_rows(len(sample.y)))
    loss = Loss(sample.y, error)
    misses, scale = _misses(formula, sample, start)
    shares = np.array(list(start.values())) / scale
    if not np.isfinite(misses(shares)).all():
        raise Refusal(_("The formula has no value on some rows, so it cannot be fitted."))
    for _round in range((_REWEIGHTINGS if error == "absolute" else 1) if start else 0):
        weights = loss.weights(misses(shares))
        unit = (1 if weights is None else weights) / (loss.squared(sample.y) ** 0.5 or 1)

        def weighted(shares: Array, unit: Array | float = unit) -> Array:
            return np.nan_to_num(misses(shares) * unit, nan=1e30).clip(-1e30, 1e30)

        shares = scipy.optimize.least_squares(
            weighted, shares, x_scale="jac", gtol=1e-13, max_nfev=60
        ).x
    return dict(zip(start, (shares * scale).tolist(), strict=True))


def _misses(
    formula: Formula, sample: Sample, near: Mapping[str, float]
) -> tuple[Callable[[Array], Array], Array]:
    """As a function of the constants over their scale, since they span many powers of ten."""
    scale = np.array([abs(value) or 1.0 for value in near.values()])

    def misses(shares: Array) -> Array:
        return sample.y - evaluate(formula, sample, dict(zip(near, shares * scale, strict=True)))

    return misses, scale


def refit(formula: Formula, sample: Sample, error: ErrorKind = "squared") -> Formula:
    """The same shape, with its decimal numbers fitted to other rows."""
    named, start = named_constants(formula, sample)
    return with_values(named, fit_constants(named, sample, start, error))


def uncertainties(
    formula: Formula,
    sample: Sample,
    error: ErrorKind = "squared",
    values: Mapping[str, float] | None = None,
) -> tuple[Formula, list[Estimate]]:
    """The formula with its constants named, unless `values` names them, and their standard errors.

    By the jackknife over stretches, linearised: rows of one stretch are not independent evidence.
    """
    named, values = named_constants(formula, sample) if values is None else (formula, values)
    if not values:
        return named, []
    sample = sample.take(checked_rows(len(sample.y)))
    misses, scale = _misses(named, sample, values)
    shares = np.array(list(values.values())) / scale
    steps = 1e-6 * np.eye(len(shares))
    slopes = np.array([misses(shares - step) - misses(shares + step) for step in steps]) / 2e-6
    miss, loss = misses(shares), Loss(sample.y, error)
    if error == "absolute":  # a median's error: the misses' signs over twice their density at zero
        miss = np.sign(miss) * np.ptp(np.quantile(miss, [0.4, 0.6])) / 0.4
    elif (weights := loss.weights()) is not None:
        slopes, miss = slopes * weights, miss * weights
    lengths = np.linalg.norm(slopes, axis=1) + 1e-300
    slopes = np.nan_to_num(slopes / lengths[:, None])
    fits, undecided = [], np.zeros(len(shares), bool)
    for kept, _held in folds(sample.stretch, 20):
        gram = slopes[:, kept] @ slopes[:, kept].T
        inverse = np.linalg.pinv(gram, rtol=1e-13, hermitian=True)
        undecided |= (inverse @ gram).diagonal() < 0.99
        fits.append(inverse @ (slopes[:, kept] @ miss[kept]))
    spread = np.where(
        undecided, np.inf, np.std(fits, axis=0) * np.sqrt(len(fits) - 1) / lengths * scale
    )
    return named, [
        Estimate(name=name, value=value, standard_error=deviation)
        for (name, value), deviation in zip(values.items(), spread.tolist(), strict=True)
    ]
