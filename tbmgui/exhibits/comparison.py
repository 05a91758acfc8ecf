"""All the models side by side: both papers' tables and bar charts."""

import numpy as np
import pandas as pd

from tbmgui.basics.language import N_, _
from tbmgui.dimensions.variables import Variable
from tbmgui.evaluation.analysis import PAPER_INDICES, Uncertainty, accuracies, objective, ranks
from tbmgui.evaluation.baselines import CONSTANT
from tbmgui.evaluation.comparison import Comparison, Part
from tbmgui.evaluation.splits import is_scattered
from tbmgui.exhibits.axes import with_unit
from tbmgui.exhibits.chart import Bars, Chart, Heatmap, Segments
from tbmgui.exhibits.listing import Listing

INDICES = {
    "r2": "R²",
    "correlation2": "r²",
    "pi": "PI",
    "vaf": "VAF (%)",
    "wi": "WI",
    "mae": "MAE",
    "mbe": "MBE",
    "rmse": "RMSE",
    "wmape": "WMAPE (%)",
    "mape": "MAPE (%)",
}
PARTS: dict[Part, str] = {
    "test": N_("Test rows"),
    "training": N_("Training rows, as fitted"),
    "unseen": N_("Training rows, each fold unseen"),
}
_LONGEST_NAME = 28


def by_model(comparison: Comparison, rows: dict[str, dict[str, object]]) -> pd.DataFrame:
    """A row for each model that is named. An undefined number is a gap in a numeric column."""
    titled = [{_("Model"): comparison.title(name), **cells} for name, cells in rows.items()]
    return pd.DataFrame([{k: np.nan if v is None else v for k, v in r.items()} for r in titled])


def short_label(variable: Variable) -> str:
    """For where the full label would crowd out the figures."""
    if variable.category is not None:
        return shortened(variable.category)
    return with_unit(shortened(variable.column), variable.unit)


def shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def _heading(comparison: Comparison, index: str) -> str:
    has_unit = index in ("mae", "mbe", "rmse")
    return with_unit(INDICES[index], comparison.sample.target.unit) if has_unit else INDICES[index]


def _titles(comparison: Comparison) -> tuple[str, ...]:
    return tuple(map(comparison.title, comparison.ranking))


def standings(comparison: Comparison, adopted: str) -> Listing:
    """The models in the order of `comparison.ranking`."""
    target, recommended = comparison.sample.target, comparison.recommended
    rows: dict[str, dict[str, object]] = {}
    for name in comparison.ranking:
        test, coverage = comparison.scores(name), comparison.coverage(name)
        wrong = [sign.variable.symbol for sign in comparison.signs(name) if sign.agrees is False]
        remarks = {
            _("recommended"): name == recommended != CONSTANT,
            _("in use"): name == adopted,
            _("against mechanics: {inputs}").format(inputs=", ".join(wrong)): bool(wrong),
        }
        rows[name] = {
            with_unit(_("Unseen\nRMSE"), target.unit): comparison.scores(name, "unseen").rmse,
            with_unit(_("Test\nRMSE"), target.unit): test.rmse,
            _("Test\nR²"): None if test.r2 is None else round(test.r2, 4),
            _("In band\n(%)"): None if coverage is None else round(100 * coverage, 1),
            _("Remarks"): "; ".join(text for text, applies in remarks.items() if applies),
        }
    note = _(
        "Unseen: training rows, each predicted by a fit that left it out. That alone ranks the "
        "models. In band: the test rows within the model's 90% band."
    )
    return Listing(_("Every model on the same rows"), by_model(comparison, rows), note)


def indices(comparison: Comparison, which: Part) -> Listing:
    counts = [len(comparison.sample.y) - (tested := int(comparison.sample.test.sum())), tested]
    rows: dict[str, dict[str, object]] = {}
    for name in comparison.ranking:
        scores = comparison.scores(name, which)
        rows[name] = {_heading(comparison, index): getattr(scores, index) for index in INDICES}
        both = comparison.scores(name, "training"), comparison.scores(name)
        rows[name][with_unit("OBJ", comparison.sample.target.unit)] = objective(*both, *counts)
        rows[name][_("Fitting (s)")] = round(comparison.outcome(name).seconds, 3)
    note = _(
        "r² is the squared correlation, which ignores bias. A positive MBE means that the model "
        "predicts too much. OBJ weighs training and test rows together: lower is better. A dash "
        "is undefined, such as MAPE where a measurement is zero, or OBJ where an R² is negative."
    )
    title = _("Indices: {rows}").format(rows=_(PARTS[which]))
    frame = by_model(comparison, rows).round({INDICES["vaf"]: 3, INDICES["r2"]: 6})
    return Listing(title, frame, note)


def _ranks(comparison: Comparison, which: Part) -> np.ndarray:
    return ranks([comparison.scores(name, which) for name in comparison.ranking])


def score_analysis(comparison: Comparison) -> Listing:
    training, test = (_ranks(comparison, which).sum(axis=1) for which in ("training", "test"))
    rows: dict[str, dict[str, object]] = {
        name: {_("Training"): fitted, _("Test"): tested, _("Total"): fitted + tested}
        for name, fitted, tested in zip(comparison.ranking, training, test, strict=True)
    }
    note = _(
        "On each of eight indices the worst model scores 1 and the best {count}. Training scores "
        "reward a model that learns its rows by heart."
    ).format(count=len(rows))
    return Listing(_("Score analysis"), by_model(comparison, rows), note)


def score_bars(comparison: Comparison, which: Part) -> Chart:
    points = _ranks(comparison, which).astype(float)
    bases, at = points.cumsum(axis=1) - points, np.arange(len(points), dtype=float)
    marks = tuple(
        Bars(at, points[:, k], base=bases[:, k], horizontal=True, label=_short(index), colour=k)
        for k, index in enumerate(PAPER_INDICES)
    )
    return Chart(_(PARTS[which]), _("Score"), "", marks, y_names=_titles(comparison))


def _short(index: str) -> str:
    return INDICES[index].removesuffix(" (%)")


def _accuracies(comparison: Comparison, which: Part) -> np.ndarray:
    found = [accuracies(comparison.scores(n, which), comparison.span) for n in comparison.ranking]
    return np.array(found, dtype=float)


def accuracy_matrix(comparison: Comparison, which: Part) -> Chart:
    values = _accuracies(comparison, which)
    down, across = (np.arange(count, dtype=float) for count in values.shape)
    return Chart(
        _("Accuracy matrix: {rows}").format(rows=_(PARTS[which])),
        "",
        "",
        (Heatmap(across, down, values, (0, 100), label=_("% of the ideal")),),
        x_names=tuple(map(_short, PAPER_INDICES)),
        y_names=_titles(comparison),
    )


def accuracy_listing(comparison: Comparison, which: Part) -> Listing:
    rows: dict[str, dict[str, object]] = {
        name: dict(zip(map(_short, PAPER_INDICES), values, strict=True))
        for name, values in zip(
            comparison.ranking, _accuracies(comparison, which).round(1), strict=True
        )
    }
    note = _(
        "Errors are taken as shares of the target's whole range, so even the constant scores "
        "high on them."
    )
    title = _("Percent of the ideal: {rows}").format(rows=_(PARTS[which]))
    return Listing(title, by_model(comparison, rows), note)


def _uncertainties(comparison: Comparison) -> dict[str, Uncertainty]:
    return {name: Uncertainty.of(comparison.predicted(name).error) for name in comparison.ranking}


def uncertainty(comparison: Comparison) -> Listing:
    rows: dict[str, dict[str, object]] = {
        name: {
            "MOE": found.mean,
            "SD": found.deviation,
            "SE": found.standard_error,
            "ME": found.margin,
            "LB": found.mean - found.margin,
            "UB": found.mean + found.margin,
            "WCB": 2 * found.margin,
        }
        for name, found in _uncertainties(comparison).items()
    }
    note = _(
        "The mean (MOE), deviation (SD) and standard error (SE) of the absolute test errors; the "
        "95% margin (ME), bounds (LB, UB) and width (WCB) of that mean, if rows were independent. "
        "This is no band for a prediction: most rows lie outside it."
    )
    title = with_unit(_("Uncertainty of the mean error"), comparison.sample.target.unit)
    return Listing(title, by_model(comparison, rows), note)


def uncertainty_bars(comparison: Comparison) -> Chart:
    found = _uncertainties(comparison).values()
    mean, margin = np.array([(each.mean, each.margin) for each in found]).T
    at = np.arange(len(mean), dtype=float)
    marks = (
        Bars(at - 0.2, mean, 0.4, horizontal=True, label="MOE"),
        Segments(mean - margin, at - 0.2, mean + margin, at - 0.2, label="± ME", colour=1),
        Bars(at + 0.2, 2 * margin, 0.4, horizontal=True, label="WCB", colour=2),
    )
    label = with_unit(_("Absolute test error"), comparison.sample.target.unit)
    return Chart(_("Uncertainty of the mean error"), label, "", marks, y_names=_titles(comparison))


def t_tests(comparison: Comparison, name: str) -> Listing:
    """Whether the model's absolute test errors are smaller than each other model's."""
    rows: dict[str, dict[str, object]] = {}
    for other in comparison.ranking:
        if other == name:
            continue
        gap = comparison.t_test(name, other)
        rows[other] = {
            with_unit(_("MAE larger by"), comparison.sample.target.unit): gap.mean,
            "t": gap.t,
            "p": gap.p,
            _("Result"): _("errs more") if gap.is_significant else _("not shown to err more"),
        }
    if is_scattered(comparison.sample.stretch):
        note = _("One-tailed at 5%, paired by row, as in the paper.")
    else:
        note = _("One-tailed at 5%, paired by test stretch, since neighbouring rows are alike.")
    title = _("t-tests: {model} against each other model").format(model=comparison.title(name))
    return Listing(title, by_model(comparison, rows), note)
