"""What a checker would ask of a run's model, and how it fares."""

from dataclasses import dataclass
from typing import Literal

from tbmgui.basics.language import _
from tbmgui.basics.records import Notice
from tbmgui.evaluation.baselines import CONSTANT
from tbmgui.expressions.homogeneity import is_homogeneous
from tbmgui.study.runs import REPLACED, Run

Standing = Literal["grave", "caution", "passed", "remark"]

# These say that the result cannot be relied on. The other notices only qualify it.
_GRAVE = (
    *("no_skill", "undefined", "trend", "negative", "implausible", "missing", "position"),
    REPLACED,
)
_NOTABLE = 0.05
_CAUTIONS = ("sign", "mean", "units", "explains_only", "member_failed", "unused")


@dataclass(frozen=True)
class Check:
    standing: Standing
    text: str


def checks(run: Run) -> list[Check]:
    """What passes, then the cautions, then the remarks."""
    notices = run.notices
    found = [Check("passed", text) for text in _passed(run, {notice.kind for notice in notices})]
    found += [Check(_standing(notice, run), notice.message) for notice in notices]
    if (excess := run.optimism.get(run.adopted, 1) - 1) >= _NOTABLE:
        text = _(
            "Its shape was chosen on the training rows, so its band and its unseen errors are"
            " enlarged by {share:.0%}."
        )
        found.append(Check("remark", text.format(share=excess)))
    best = run.comparison.recommended
    if best not in (run.adopted, CONSTANT):
        text = _("The Compare tab recommends another model: {model}.")
        found.append(Check("remark", text.format(model=run.comparison.title(best))))
    return sorted(
        found, key=lambda check: ("passed", "caution", "remark", "grave").index(check.standing)
    )


def _standing(notice: Notice, run: Run) -> Standing:
    used = {variable.column for variable in run.sample.inputs}
    if notice.kind in _GRAVE or (notice.kind == "leakage" and used & set(notice.columns)):
        return "grave"
    return "caution" if notice.kind in _CAUTIONS else "remark"


def _passed(run: Run, faults: set[str]) -> list[str]:
    comparison, sample, formula = run.comparison, run.sample, run.formula
    agreeing = [sign.variable.symbol for sign in comparison.signs(run.adopted) if sign.agrees]
    passes = {
        _("Dimensionally homogeneous."): (
            formula and is_homogeneous(formula, sample.target, sample.inputs)
        ),
        _("No pole within the inputs' ranges, or just beyond them."): (
            formula and formula.symbols and "undefined" not in faults
        ),
        _("Moves as mechanics expects with {inputs}.").format(inputs=", ".join(agreeing)): agreeing,
        _("Beats linear regression on unseen stretches, and on the test rows."): (
            "no_skill" not in faults
            and comparison.beats(run.adopted, "linear")
            and comparison.predicted(run.adopted).rmse < comparison.predicted("linear").rmse
        ),
    }
    return [text for text, passed in passes.items() if passed]
