"""The Train tab's pages about the inputs: what is required of each, and the engineer's formula."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLineEdit, QWidget

from tbmgui.basics.language import N_, _
from tbmgui.dimensions.variables import Variable
from tbmgui.evaluation.sample import Sample
from tbmgui.exhibits.axes import label_of
from tbmgui.exhibits.listing import shown
from tbmgui.exhibits.predictions import signs as signs_listing
from tbmgui.formulas.front import SearchSettings
from tbmgui.study.runs import Run
from tbmgui.ui.widgets.form import RecordForm
from tbmgui.ui.widgets.grid import Cell, Grid
from tbmgui.ui.widgets.layout import button, column, label, row, tooltip

_ABOUT = {
    N_("Symbol"): "",
    N_("Input"): "",
    N_("Range"): N_("Of the training rows. A formula holds only here."),
}
_SIGNS = {
    N_("By mechanics"): N_("How the target should move as this input rises, where that is clear."),
    N_("Target must"): N_("Double-click to change it. The formula search is held to this."),
    N_("The model"): N_("How the model in use moves, with the other inputs as logged."),
    N_("Verdict"): N_("Whether the model agrees with mechanics."),
}
_EXPECTED = {0: "", 1: N_("rises"), -1: N_("falls")}
_REQUIRED = {0: N_("be free"), 1: N_("rise"), -1: N_("fall")}


@dataclass(frozen=True)
class Input:
    variable: Variable
    span: str
    moves: str = ""
    verdict: str = ""
    contradicts: bool = False

    def about(self) -> list[Cell]:
        variable = self.variable
        # The category first: a long column name would leave it out of sight.
        meaning = variable.category and f"{variable.category} ({variable.column})"
        return [
            Cell(variable.symbol, bold=True),
            Cell(meaning or label_of(variable)),
            Cell(self.span),
        ]


def inputs_of(sample: Sample, run: Run | None) -> list[Input]:
    """The present inputs, with how the run's model moves with those that it had. For a job."""
    judged: dict[tuple[str, str | None], tuple[str, str, bool]] = {}
    if run:
        words = signs_listing(run.comparison, run.adopted).frame
        signs = run.comparison.signs(run.adopted)
        for sign, moves, verdict in zip(
            signs, words[_("The model")], words[_("Verdict")], strict=True
        ):
            key = sign.variable.column, sign.variable.category
            judged[key] = moves, verdict, sign.agrees is False
    found = []
    x = sample.x[~sample.test]
    for variable, low, high in zip(sample.inputs, x.min(axis=0), x.max(axis=0), strict=True):
        span = _("{low} to {high}") if low < high else _("{low} only")
        known = judged.get((variable.column, variable.category), ())
        found.append(Input(variable, span.format(low=shown(low, 3), high=shown(high, 3)), *known))
    return found


class SignsPage(QWidget):
    trend_required = Signal(str, int)  # the column, and how the target must move with it

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid({_(title): _(tip) for title, tip in (_ABOUT | _SIGNS).items()})
        self.positive = RecordForm(SearchSettings, ["positive"])
        note = _(
            "By default a formula must follow mechanics for the ground, and is free for the"
            " operator's settings: operators react to the ground, so a logged setting is no"
            " experiment. Double-click under “Target must” to change that."
        )
        self.setLayout(column((self.grid, 1), self.positive, label(note, wrap=True)))

    def show_inputs(self, inputs: list[Input]) -> None:
        self.grid.show_rows([[*each.about(), *self._signs(each)] for each in inputs])
        for place in range(len(_ABOUT), len(_ABOUT | _SIGNS) - 1):
            self.grid.setColumnWidth(place, 19 * self.fontMetrics().averageCharWidth())

    def _signs(self, each: Input) -> list[Cell]:
        variable, titles = each.variable, {trend: _(title) for trend, title in _REQUIRED.items()}
        required, change = (
            variable.required_trend,
            partial(self.trend_required.emit, variable.column),
        )
        settable = variable.category is None and variable.constant is None
        return [
            Cell(_(_EXPECTED[variable.expected_trend]) if variable.expected_trend else ""),
            Cell(f"{titles[required]} ▾", "", change, required, titles, bold=bool(required))
            if settable
            else Cell(""),
            Cell(each.moves),
            Cell(each.verdict, caution=each.contradicts),
        ]


class TypingPage(QWidget):
    fit_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._in_use = ""
        self._target = label(bold=True)
        self.line = QLineEdit()
        self.line.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.line.setAccessibleName(_("Your own formula"))
        self.line.setToolTip(tooltip(_("Type a formula in the symbols below, and press Enter.")))
        self.fit_button = button(_("Fit"), _("Fit and score your formula."), self.fit_wanted.emit)
        self.line.returnPressed.connect(self.fit_button.click)
        self.copy_button = button(
            _("Start from the formula in use"),
            _("Put it here with its constants named, for you to change."),
            lambda: self._put(self._in_use),
        )
        self.grid = Grid({_(title): _(tip) for title, tip in _ABOUT.items()})
        self.grid.activated.connect(self._insert_symbol)
        how = _(
            "Letters such as a, b or C1 are constants to be fitted, and numbers stay as typed. Use"
            " + − * / ^, brackets, sqrt, log, log10, exp, sin, cos, tan and abs. Double-click an"
            " input to insert it. After Fit, Continue searches on from your formula."
        )
        typing = row(self._target, (self.line, 1), self.fit_button, self.copy_button)
        self.setLayout(column(typing, label(how, wrap=True), (self.grid, 1)))

    def show_inputs(self, target: Variable | None, inputs: list[Input]) -> None:
        self._target.setText(f"{target.symbol} =" if target else "")
        varying = [each.variable.symbol for each in inputs if each.variable.constant is None]
        self.line.setPlaceholderText(f"C1 + C2*{varying[-1]}^C3" if varying else "")
        self.grid.show_rows([each.about() for each in inputs])

    def show_formulas(self, in_use: str, typed: str) -> None:
        """What the engineer is in the middle of typing stays."""
        self._in_use = in_use
        self.copy_button.setEnabled(bool(in_use))
        if typed and not self.line.isModified():
            self.line.setText(typed)

    def _put(self, text: str) -> None:
        self.line.selectAll()
        self.line.insert(text)
        self.line.setFocus()

    def _insert_symbol(self) -> None:
        self.line.insert(self.grid.current_name() or "")
        self.line.setFocus()
