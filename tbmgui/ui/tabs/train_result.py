"""The Train tab's right side: a run's formula, scores and cautions, and the pages below them."""

import html
from dataclasses import dataclass, field, replace

import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QTabWidget, QWidget

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress
from tbmgui.exhibits import predictions, training
from tbmgui.exhibits.chart import Chart
from tbmgui.exhibits.checks import Check, checks
from tbmgui.exhibits.constants import constants_listing, in_short, with_names
from tbmgui.exhibits.listing import Listing
from tbmgui.expressions.formula import Formula
from tbmgui.expressions.layout import Box, equation
from tbmgui.expressions.similarity import in_groups
from tbmgui.expressions.typeset import picture
from tbmgui.study.contents import Contents
from tbmgui.study.groups import TARGET_GROUP, analyse, product_of
from tbmgui.study.runs import Run
from tbmgui.ui.session import Session
from tbmgui.ui.tabs.train_card import POINTS, Card, Headline, ScrolledEquation, of_run
from tbmgui.ui.tabs.train_inputs import SignsPage, TypingPage
from tbmgui.ui.widgets.banner import Banner
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.widgets.equation import EquationView
from tbmgui.ui.widgets.layout import button, column, label, panel, row, scrolling, split
from tbmgui.ui.widgets.table import ListingView

# In colours that show on both themes.
_MARKS = {"passed": ("✓", "#12A874"), "caution": ("⚠", "#E69F00"), "remark": ("•", "#8C8C8C")}


@dataclass(frozen=True)
class Result:
    """Everything that the view shows of a run."""

    run: Run
    headline: Headline
    checks: list[Check]
    charts: dict[str, Chart]
    listings: dict[str, Listing]
    places: list[tuple[float, float]]  # of the run's found formulas, on the search's chart
    pictures: dict[str, bytes] = field(default_factory=dict)
    named: str = ""  # the formula with names for its constants
    on_groups: str = ""  # what its form in π groups means, or why it has none


def result_of(contents: Contents, run: Run, progress: Progress) -> Result:
    """For a job's thread."""
    fit = predictions.measured_against_predicted(run.comparison, run.adopted)
    charts = {"fit": replace(fit, title=_("Measured against predicted"))}
    progress(0.1, "")
    listings = {"scores": training.scores_listing(run)}
    places: list[tuple[float, float]] = []
    if run.front:
        error = training.front_error_label(run)
        chart = training.front_chart(run.front, run.formula, error)
        charts["search"] = replace(chart, title=_("Unseen error against size: click a formula"))
        listings["found"] = training.front_listing(run.front, run.formula, error)
        places = [(each.size, each.held_out_error) for each in run.front.candidates]
    elif run.genetic:
        if len(run.genetic.runs) > 1:
            charts["search"] = training.operator_chart(run.genetic)
        listings["found"] = training.genetic_listing(run.genetic, run.formula)
        places = list(zip(*training.operator_places(run.genetic), strict=True))
    elif run.ensemble:
        charts["search"] = training.members_chart(run)
    if run.in_groups:
        listings["groups"] = training.groups_listing(run)
    progress(0.3, "")
    headline = of_run(contents, run)
    progress(0.5, "")
    result = Result(run, headline, checks(run), charts, listings, places)
    return _with_formula(result, run.formula, progress) if run.formula else result


def _with_formula(result: Result, formula: Formula, progress: Progress) -> Result:
    progress(0.6, "")
    run = result.run
    named = with_names(run, formula)[0]
    pictures = {"named": picture(equation(run.sample.target.symbol, named.expression, width=80))}
    progress(0.7, "")
    grouped, on_groups = _in_groups(run, formula)
    if grouped:
        pictures["groups"] = picture(grouped, points=POINTS)
    progress(0.8, "")
    listings = result.listings | {"constants": replace(constants_listing(run, formula), title="")}
    return replace(
        result, listings=listings, pictures=pictures, named=in_short(named), on_groups=on_groups
    )


def _in_groups(run: Run, formula: Formula) -> tuple[list[Box], str]:
    """The formula in π groups and then each of those groups, if it has such a form, and a note."""
    sample = run.sample
    # A column without a unit forms no group, and is in no homogeneous formula.
    known = [place for place, variable in enumerate(sample.inputs) if variable.unit]
    stated = sample.changed(inputs=[sample.inputs[at] for at in known], x=sample.x[:, known])
    analysis = analyse(stated, run.recipe.goal.basic_quantities)
    groups = analysis.groups
    names = {group.variable.symbol: name for name, group in groups.items()}
    grouped = TARGET_GROUP in groups and in_groups(formula, sample.target, sample.inputs, names)
    if not grouped:
        advice = analysis.problem or _("Pick one that is marked so under “All formulas”.")
        return [], " ".join([_("Only a homogeneous formula has a form in π groups."), advice])
    defined = [
        equation(name, product_of(groups[name])) for name in (TARGET_GROUP, *grouped.symbols)
    ]
    gap = Box("gap")
    note = _(
        "The same formula in dimensionless groups. Its numbers are pure, so it holds in any"
        " consistent units, with a revolution counted as 1. The Dimensions tab chooses the basic"
        " quantities."
    )
    beside = [
        Box("row", tuple(box for lines in defined[at : at + 4] for box in (*lines, gap, gap)))
        for at in range(0, len(defined), 4)
    ]
    return [*equation(TARGET_GROUP, grouped.expression), *beside], note


class ResultView(QWidget):
    formula_picked = Signal(int)  # its place among the run's found formulas
    recurrence_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.result: Result | None = None
        self.card, self.cautions, self.checks = Card(), Banner(), label(wrap=True)
        self.checks.setTextFormat(Qt.TextFormat.RichText)
        self.signs, self.typing = SignsPage(), TypingPage()
        self.charts = {name: ChartView(session) for name in ("search", "fit")}
        self.listings = {name: ListingView() for name in ("scores", "found", "constants", "groups")}
        self.pictures: dict[str, ScrolledEquation | EquationView] = {
            "named": ScrolledEquation(),
            "groups": EquationView(),
        }
        self.on_groups, self.recurrence = label(wrap=True), ListingView()
        self.test_terms = button(
            _("See how often each term recurs"),
            _("Search ten times more, on resampled stretches. This takes about ten seconds."),
            self.recurrence_wanted.emit,
        )
        self.pages = QTabWidget()
        self._pages = {name: self._add(*page) for name, page in self._laid_out().items()}
        self.setLayout(column(self.card, self.cautions, (self.pages, 1)))
        self.charts["search"].clicked.connect(self._pick_nearest)
        table = self.listings["found"].table
        table.setSelectionBehavior(table.SelectionBehavior.SelectRows)
        for signal in (table.clicked, table.activated):
            signal.connect(lambda cell: self.formula_picked.emit(cell.row()))
        self.show_result(None, None)

    def _laid_out(self) -> dict[str, tuple[str, QWidget | QLayout]]:
        listing, pictures = self.listings, self.pictures
        charts = split((self.charts["search"], 1), (self.charts["fit"], 1))
        checked = column(label(_("Checks"), bold=True), (scrolling(column(self.checks, None)), 1))
        summary = split((listing["scores"], 2), (checked, 3))
        constants = column(pictures["named"], (listing["constants"], 1))
        recurring = column(row(self.test_terms, None), (self.recurrence, 1))
        grouped = scrolling(column(self.on_groups, pictures["groups"], None))
        found = column((listing["found"], 1), label(_("Click a formula to use it.")))
        return {
            "result": (_("Result"), split((charts, 5), (summary, 3), vertical=True)),
            "found": (_("All formulas"), found),
            "constants": (_("Constants and terms"), split((constants, 5), (recurring, 3))),
            "groups": (_("π groups"), split((grouped, 1), (listing["groups"], 1))),
            "signs": (_("Inputs and signs"), self.signs),
            "typing": (_("Your own formula"), self.typing),
        }

    def _add(self, title: str, content: QWidget | QLayout) -> int:
        layout = column(content)
        layout.setContentsMargins(8, 8, 8, 8)
        return self.pages.addTab(panel(layout), title)

    def turn_to(self, page: str) -> None:
        self.pages.setCurrentIndex(self._pages[page])

    def show_result(self, result: Result | None, task: Headline | None) -> None:
        """Without a result it shows the task, if there is one."""
        self.card.show_headline(result.headline if result else task)
        self.pages.setVisible(bool(result or task))
        if result and result is self.result:
            return
        first, self.result = self.result is None, result
        said = result.checks if result else []
        self.cautions.say("\n".join(c.text for c in said if c.standing == "grave"), tone="caution")
        self.checks.setText(_marked([check for check in said if check.standing != "grave"]))
        for name, view in self.charts.items():
            view.show_chart(result.charts.get(name) if result else None)
            view.setVisible(view.chart is not None)
        for name, table in self.listings.items():
            table.show_listing(result.listings.get(name) if result else None)
        for name, equation_view in self.pictures.items():
            equation_view.show_picture(result.pictures.get(name, b"") if result else b"")
        self.on_groups.setText(result.on_groups if result else "")
        self.listings["groups"].setVisible(bool(result and result.run.in_groups))
        self.typing.show_formulas(*((result.named, result.run.typed) if result else ("", "")))
        self.show_recurrence(None)
        self._offer_pages(result)
        if result is None or first:
            self.turn_to("result" if result else "signs")

    def show_recurrence(self, listing: Listing | None) -> None:
        why = _(
            "A term that belongs to the ground turns up again when the search is repeated on other"
            " stretches. One that only fits these rows does not."
        )
        self.recurrence.show_listing(listing or Listing("", pd.DataFrame(), why))

    def _offer_pages(self, result: Result | None) -> None:
        run = result.run if result else None
        formula = run.formula if run else None
        found = run.found_formulas if run else []
        offered = {"result": run, "found": found, "constants": formula, "groups": formula}
        for name, applies in offered.items():
            self.pages.setTabVisible(self._pages[name], bool(applies))
        self.test_terms.setEnabled(bool(formula and formula.symbols))
        if formula in found:
            self.listings["found"].table.selectRow(found.index(formula))

    def _pick_nearest(self, x: float, y: float) -> None:
        if self.result and self.result.places:
            place = self.charts["search"].plot.nearest(self.result.places, (x, y))
            if place is not None:
                self.formula_picked.emit(place)


def _marked(said: list[Check]) -> str:
    line = '<tr><td width="18" style="color: {1}"><b>{0}</b></td><td>{2}</td></tr>'
    lines = (line.format(*_MARKS[check.standing], html.escape(check.text)) for check in said)
    return f'<table cellspacing="0" cellpadding="1">{"".join(lines)}</table>'
