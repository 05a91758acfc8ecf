"""What can be read inside a model that is no formula: its settings, weights or equation."""

import numpy as np
import pandas as pd

from tbmgui.basics.language import N_, _
from tbmgui.ensemble.published import probability_bound
from tbmgui.ensemble.summary import EnsembleSummary
from tbmgui.evaluation.comparison import Comparison
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.stored import ArrayModel
from tbmgui.exhibits.axes import label_of, with_unit
from tbmgui.exhibits.chart import Bars, Chart
from tbmgui.exhibits.comparison import by_model, short_label
from tbmgui.exhibits.listing import Listing, shown

_SETTINGS = {
    "sigma": N_("σ {value}"),
    "epsilon": N_("ε {value}"),
    "neurons": N_("{value} neurons"),
    "degree": N_("degree {value}"),
    "ridge": N_("ridge {value}"),
    "trees": N_("{value} trees"),
    "leaf": N_("leaves of {value} rows"),
}
_EPSILONS = (0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5)


def members(comparison: Comparison, summary: EnsembleSummary) -> Listing:
    rows: dict[str, dict[str, object]] = {
        member.name: {
            _("Share (%)"): None if member.share is None else round(100 * member.share, 1),
            _("Fitting (s)"): round(comparison.outcome(member.name).seconds, 3),
            _("Settings"): ", ".join(
                _(_SETTINGS[key]).format(value=shown(value))
                for key, value in member.settings.items()
                if value
            ),
        }
        for member in summary.members
    }
    if any(member.share is None for member in summary.members):
        note = _("A network of two tanh neurons combines the members, so they have no fixed share.")
    else:
        note = _(
            "The ensemble is the members' weighted mean: the network of two tanh neurons did not "
            "beat that on unseen stretches."
        )
    note = " ".join([note, *(notice.message for notice in summary.notices)])
    return Listing(_("Members of the ensemble"), by_model(comparison, rows), note)


def probability_bounds(comparison: Comparison) -> Listing:
    span = comparison.span
    fitted, unseen = (
        comparison.predicted("mpmr", of).error / span for of in ("training", "unseen")
    )
    rows = [
        {
            "ε": epsilon,
            with_unit(_("Error within ±"), comparison.sample.target.unit): epsilon * span,
            _("Ω, as fitted"): probability_bound(epsilon, float(fitted.var())),
            _("Ω, unseen"): probability_bound(epsilon, float(np.mean(unseen**2))),
        }
        for epsilon in _EPSILONS
    ]
    note = _(
        "Ω = ε²/(ε² + s²), with s² the residual variance of the target scaled to 0..1. "
        "ε moves no prediction. For a forecast, use the 90% band."
    )
    return Listing(_("MPMR: probability bound"), pd.DataFrame(rows), note)


def relevance_vectors(sample: Sample, rvm: ArrayModel) -> Listing:
    scale, kernels, last = rvm.arrays("scale"), rvm.arrays("gaussians"), rvm.arrays("affine")
    vectors = kernels["centres"] * scale["span"] + scale["origin"]
    frame = pd.DataFrame(vectors, columns=[short_label(variable) for variable in sample.inputs])
    frame.insert(0, with_unit(_("Weight"), sample.target.unit), last["weights"][:, 0], True)
    note = _(
        "The prediction is {bias} plus each weight times exp(−d²/2σ²), with σ = {sigma} and d "
        "the distance from that training row, on inputs scaled to 0..1."
    ).format(bias=shown(last["bias"][0]), sigma=shown(kernels["sigma"][0]))
    return Listing(_("RVM: {count} relevance vectors").format(count=len(frame)), frame, note)


def relevance_weights(sample: Sample, rvm: ArrayModel) -> Chart:
    weights = rvm.arrays("affine")["weights"][:, 0]
    bars = Bars(np.arange(1.0, len(weights) + 1), weights)
    weight = with_unit(_("Weight"), sample.target.unit)
    return Chart(_("RVM: weights"), _("Relevance vector"), weight, (bars,))


def functional_equation(sample: Sample, fn: ArrayModel) -> Listing:
    scale, last = fn.arrays("scale"), fn.arrays("affine")
    weights = last["weights"].reshape(-1, len(sample.inputs))
    rows = []
    for index, variable in enumerate(sample.inputs):
        origin, span = scale["origin"][index], scale["span"][index]
        terms = [f"{w:+.7g}*u^{power}" for power, w in enumerate(weights[:, index], 1)]
        rows.append(
            {
                _("Input"): short_label(variable),
                "u": f"({variable.symbol} {-origin + 0.0:+.7g})/{span:.7g}",
                _("Term"): " ".join(terms).removeprefix("+").replace("u^1", "u"),
            }
        )
    title = _("FN: {target} = {bias:.7g} + the sum of these terms").format(
        target=label_of(sample.target), bias=last["bias"][0]
    )
    clips = fn.steps[0].operation == "clip"
    note = _("An input beyond its training range is held at the edge of it.") if clips else ""
    return Listing(title, pd.DataFrame(rows), note)
