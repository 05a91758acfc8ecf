"""The Compare tab's pages. Each builds its charts and tables in a job, when it is looked at."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout, QWidget

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress
from tbmgui.evaluation.comparison import Comparison, Part
from tbmgui.evaluation.stored import ArrayModel
from tbmgui.exhibits import comparison as side_by_side
from tbmgui.exhibits import members, predictions, validation
from tbmgui.exhibits.axes import label_of, with_unit
from tbmgui.exhibits.chart import Chart
from tbmgui.exhibits.listing import Listing
from tbmgui.study.contents import Contents
from tbmgui.study.runs import Run
from tbmgui.study.validation import FILE, group_columns, groups_of, placing
from tbmgui.ui.session import Session
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.widgets.equation import EquationView
from tbmgui.ui.widgets.form import Choice
from tbmgui.ui.widgets.layout import Item, button, column, label, row, split
from tbmgui.ui.widgets.table import ListingView

Exhibit = Chart | Listing | None


@dataclass(frozen=True)
class Subject:
    """What a page shows: a run, the model looked at, and the pick from the page's own choice."""

    contents: Contents
    run: Run
    name: str
    pick: str
    progress: Progress

    @property
    def comparison(self) -> Comparison:
        return self.run.comparison

    @property
    def beside(self) -> list[str]:
        """The model, and those that it is worth drawing against."""
        names = [self.name, self.run.adopted, self.comparison.recommended, "linear"]
        return list(dict.fromkeys(names))


class Page(QWidget):
    """`options` and `exhibits` run on a job's thread, and so are static."""

    picked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: list[ChartView | ListingView] = []
        self.choice: Choice | None = None

    def build(self) -> None:
        """When first looked at: making every page's charts at once would hold up the window."""
        if not self.views:
            self.setLayout(outer := column((self.arranged(), 1)))
            outer.setContentsMargins(6, 6, 6, 6)

    def arranged(self) -> QWidget | QLayout:
        """The views, made in the order of `exhibits`."""
        raise NotImplementedError

    @staticmethod
    def options(subject: Subject) -> dict[str, str]:
        return {}

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        raise NotImplementedError

    def fill(self, options: dict[str, str], pick: str, exhibits: Sequence[Exhibit]) -> None:
        if self.choice is not None:
            self.choice.offer(options, pick)
            self.choice.setEnabled(bool(options))
        for view, exhibit in zip(self.views, exhibits, strict=True):
            if isinstance(view, ChartView):
                view.show_chart(exhibit if isinstance(exhibit, Chart) else None)
            else:
                view.show_listing(exhibit if isinstance(exhibit, Listing) else None)

    def chart(self) -> ChartView:
        self.views.append(view := ChartView(self._session))
        return view

    def listing(self) -> ListingView:
        self.views.append(view := ListingView())
        return view

    def chooser(self, title: str, tip: str, *after: Item) -> QLayout:
        self.choice = Choice(tip)
        self.choice.setMinimumContentsLength(26)
        self.choice.setAccessibleName(title)
        self.choice.chosen.connect(lambda _value: self.picked.emit())
        return row(label(title), self.choice, *after, None)


class Overview(Page):
    def arranged(self) -> QWidget:
        self.standings = self.listing()
        self.equation = EquationView()
        return split((column((self.standings, 1), self.equation), 4), (self.chart(), 3))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (
            side_by_side.standings(subject.comparison, subject.run.adopted),
            predictions.measured_against_predicted(subject.comparison, subject.name),
        )


class AlongTheTunnel(Page):
    def arranged(self) -> QWidget:
        above, below = self.chart(), self.chart()
        below.follow(above)
        return split((above, 5), (below, 4), vertical=True)

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        order = placing(subject.contents, subject.run, subject.progress)[0]
        return predictions.predictions_along(subject.comparison, subject.name, order)


class Errors(Page):
    def arranged(self) -> QWidget:
        return split((self.listing(), 1), (self.chart(), 1))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (
            predictions.error_bands(subject.comparison),
            predictions.error_band_bars(subject.comparison, subject.name),
        )


class Response(Page):
    def arranged(self) -> QWidget:
        inputs = self.chooser(_("Input"), _("The input that is varied."))
        curves = column(inputs, (self.chart(), 1))
        return split((curves, 1), (self.listing(), 1))

    @staticmethod
    def options(subject: Subject) -> dict[str, str]:
        sample = subject.run.sample
        varies = (sample.x != sample.x[0]).any(axis=0)  # a constant has no curve
        return {v.symbol: label_of(v) for v in compress(sample.inputs, varies)}

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        index = subject.run.sample.symbols.index(subject.pick)
        return (
            predictions.response_chart(subject.comparison, subject.beside, index),
            predictions.signs(subject.comparison, subject.name),
        )


class Sensitivity(Page):
    def arranged(self) -> QWidget:
        return self.chart()

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (predictions.sensitivity_bars(subject.comparison, subject.name),)


class OfSomeRows(Page):
    def rows_chooser(self) -> QLayout:
        return self.chooser(_("Rows"), _("Training rows as fitted always look best."))

    @staticmethod
    def options(subject: Subject) -> dict[str, str]:
        return {which: _(title) for which, title in side_by_side.PARTS.items()}

    @staticmethod
    def part(subject: Subject) -> Part:
        return next(which for which in side_by_side.PARTS if which == subject.pick)


class Indices(OfSomeRows):
    def arranged(self) -> QLayout:
        return column(self.rows_chooser(), (self.listing(), 1))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (side_by_side.indices(subject.comparison, OfSomeRows.part(subject)),)


class Accuracy(OfSomeRows):
    def arranged(self) -> QLayout:
        return column(self.rows_chooser(), (split((self.listing(), 1), (self.chart(), 1)), 1))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        asked = subject.comparison, OfSomeRows.part(subject)
        return side_by_side.accuracy_listing(*asked), side_by_side.accuracy_matrix(*asked)


class ScoreAnalysis(Page):
    def arranged(self) -> QWidget:
        return split((self.listing(), 3), (self.chart(), 4), (self.chart(), 4))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (
            side_by_side.score_analysis(subject.comparison),
            side_by_side.score_bars(subject.comparison, "training"),
            side_by_side.score_bars(subject.comparison, "test"),
        )


class Uncertainty(Page):
    def arranged(self) -> QWidget:
        return split((self.listing(), 1), (self.chart(), 1))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        comparison = subject.comparison
        return side_by_side.uncertainty(comparison), side_by_side.uncertainty_bars(comparison)


class TTests(Page):
    def arranged(self) -> QWidget:
        return self.listing()

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        return (side_by_side.t_tests(subject.comparison, subject.name),)


class Members(Page):
    def arranged(self) -> QLayout:
        member = self.chooser(_("Show"), _("The ensemble, or what can be read inside a member."))
        return column(member, (split((self.listing(), 2), (self.chart(), 1)), 1))

    @staticmethod
    def options(subject: Subject) -> dict[str, str]:
        titles = {
            "hensm": _("Shares and settings"),
            "mpmr": _("MPMR's probability bound"),
            "rvm": _("RVM's relevance vectors"),
            "fn": _("FN's equation"),
        }
        return {name: title for name, title in titles.items() if name in subject.run.models}

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        run, model = subject.run, subject.run.models.get(subject.pick)
        if run.ensemble is None or not isinstance(model, ArrayModel):
            return None, None
        scatter = predictions.measured_against_predicted(run.comparison, subject.pick)
        match subject.pick:
            case "rvm":
                vectors = members.relevance_vectors(run.sample, model)
                return vectors, members.relevance_weights(run.sample, model)
            case "mpmr":
                return members.probability_bounds(run.comparison), scatter
            case "fn":
                return members.functional_equation(run.sample, model), scatter
        return members.members(run.comparison, run.ensemble), scatter


class OnRequest(Page):
    """A page that refits every model, which takes too long to do unasked."""

    requested = Signal()

    def requester(self, text: str, tip: str) -> QWidget:
        self.request = button(text, tip, self.requested.emit)
        return self.request


class OtherSplits(OnRequest):
    def arranged(self) -> QLayout:
        request = self.requester(
            _("Test on other splits"),
            _(
                "Refit every model on five random splits. Then walk forward along the drive with "
                "the model that is shown, the one in use, the recommended one and the linear one."
            ),
        )
        why = label(_("How much does a random split flatter, and how far ahead does a model hold?"))
        table = self.listing()
        charts = split((self.chart(), 1), (self.chart(), 1), vertical=True)
        return column(row(request, why, None), (split((table, 1), (charts, 1)), 1))

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        if (splits := subject.run.other_splits) is None:
            return None, None, None
        order, position = placing(subject.contents, subject.run, subject.progress)
        distance = {"ring": _("Rings ahead"), "time": _("Hours ahead"), "row": _("Rows ahead")}
        if position:
            distance["chainage"] = with_unit(_("Distance ahead"), position.unit)
        comparison = subject.comparison
        return (
            validation.optimism(comparison, splits),
            *validation.walking_forward(comparison, splits, distance[order.basis]),
        )


def _grouping(name: str) -> str:
    """A column's name is the user's own, and is not translated."""
    return _(FILE) if name == FILE else name


class Groups(OnRequest):
    def arranged(self) -> QLayout:
        request = self.requester(
            _("Leave each group out"),
            _("Refit every model without each group in turn, and test it on that group."),
        )
        tip = _("A rock class, tunnel or file that sorts the rows into at most twelve groups.")
        tables = split((self.listing(), 8), (self.listing(), 7))
        return column(self.chooser(_("Group by"), tip, request), (tables, 1))

    @staticmethod
    def options(subject: Subject) -> dict[str, str]:
        names = group_columns(subject.contents, subject.run, subject.progress)
        return {name: _grouping(name) for name in names}

    @staticmethod
    def exhibits(subject: Subject) -> Sequence[Exhibit]:
        run, pick = subject.run, subject.pick
        if not pick:
            return None, None
        groups, tested = (
            groups_of(subject.contents, run, pick, subject.progress),
            run.left_out.get(pick),
        )
        return (
            predictions.errors_by_group(run.comparison, subject.name, _grouping(pick), groups),
            validation.groups_left_out(run.comparison, _grouping(pick), tested) if tested else None,
        )

    def fill(self, options: dict[str, str], pick: str, exhibits: Sequence[Exhibit]) -> None:
        super().fill(options, pick, exhibits)
        self.request.setEnabled(bool(options))
        if self.choice is not None:
            self.choice.setPlaceholderText(_("no rock class, tunnel or file to group by"))
