"""The Clean tab: what each rule removes, and the engineer's last word on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QTabWidget

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress
from tbmgui.basics.records import Array
from tbmgui.cleaning.rules import CleaningRules, Limits, Reason
from tbmgui.exhibits.axes import label_of
from tbmgui.exhibits.chart import Chart
from tbmgui.exhibits.cleaning import (
    REMOVALS,
    after_chart,
    before_chart,
    box_chart,
    counts_listing,
    removed_listing,
    searched_columns,
)
from tbmgui.exhibits.listing import Listing
from tbmgui.study import cleaning
from tbmgui.study.contents import Contents
from tbmgui.study.features import chosen_inputs, sampled
from tbmgui.study.parameters import parameters
from tbmgui.ui.session import Session
from tbmgui.ui.tab import Tab
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.widgets.form import Choice, NumberEdit, RecordForm
from tbmgui.ui.widgets.layout import (
    button,
    column,
    folded,
    label,
    panel,
    row,
    scrolling,
    split,
    tooltip,
)
from tbmgui.ui.widgets.table import ListingView

_SWITCHES = ("null_push", "missing", "ranges", "stuck", "spikes", "magnitudes")
_THRESHOLDS = (
    "null_push_percent",
    "bridged_rows",
    "wild_factor",
    "stuck_rows",
    "spike_fence",
    "spike_rule",
)


@dataclass(frozen=True)
class _View:
    columns: dict[str, str]
    column: str
    before: Chart
    after: Chart
    boxes: list[Chart]
    counts: Listing
    removed: Listing
    removed_rows: Array
    summary: str
    refusal: Refusal | None


class CleanTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._removed_rows: Array = np.empty(0, dtype=int)
        self._zoomed_on: object = None
        self.counts, self.removed = ListingView(), ListingView()
        self.applied = label(wrap=True)
        self.counts.table.setFixedHeight(8 * (self.fontMetrics().height() + 7) + 8)
        self.removed.table.cells.digits = 7
        self.removed.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.removed.table.selectionModel().selectionChanged.connect(self._select_removed)
        self.switches = RecordForm(CleaningRules, _SWITCHES)
        self.thresholds = RecordForm(
            CleaningRules, _THRESHOLDS, {"site": _("site"), "paper": _("paper")}
        )
        for form in (self.switches, self.thresholds):
            form.edited.connect(self._set_rules)

        self.channel = Choice(_("The column that is drawn along the tunnel."))
        self.channel.setMinimumContentsLength(20)
        self.channel.chosen.connect(lambda _column: self.refresh())
        self.lowest, self.highest = NumberEdit(), NumberEdit()
        limits = QFormLayout()
        for title, box in ((_("Lowest"), self.lowest), (_("Highest"), self.highest)):
            box.setToolTip(tooltip(_("Rows beyond this are left out. Empty is no limit.")))
            box.editingFinished.connect(self._set_limits)
            limits.addRow(title, box)

        self.before, self.after = ChartView(session), ChartView(session)
        self.after.follow(self.before)
        for chart in (self.before, self.after):
            chart.boxed.connect(self._drop_stretch)
        self.boxes = [ChartView(session) for _load in range(3)]
        self.no_boxes = label(_("No channel was searched for spikes."))
        self.pages = QTabWidget()
        self.pages.addTab(
            split((self.before, 1), (self.after, 1), vertical=True), _("Along the tunnel")
        )
        self.pages.addTab(panel(row(self.no_boxes, *self.boxes)), _("Spike box plots"))
        self.pages.addTab(self.removed, _("Removed rows"))

        self._make_buttons()
        settings = column(
            self.counts,
            self.switches,
            folded(_("Thresholds"), self.thresholds),
            folded(_("Limits of the column shown"), limits),
            self.applied,
            None,
        )
        actions = row(self.channel, None, self.dragging, self.drop, self.restore, self.reset)
        self.body.setLayout(
            row(split((scrolling(settings), 28), (column(actions, self.pages), 72)))
        )
        session.selection_changed.connect(self._follow_selection)
        self._follow_selection()

    def _make_buttons(self) -> None:
        self.dragging = button(
            _("Leave out a stretch"),
            _("Press, then drag across the stretch on a plot along the tunnel."),
            self._arm_dragging,
        )
        self.dragging.setCheckable(True)
        self.drop = button(
            "",
            _("Leave out the selected rows. Select by dragging on a plot with Shift held."),
            lambda: self._change_selected(_("Leave out rows"), cleaning.with_rows_dropped),
        )
        self.restore = button(
            "",
            _("Keep the selected rows whatever a rule says. A row with a gap stays out."),
            lambda: self._change_selected(_("Restore rows"), cleaning.with_rows_restored),
        )
        self.reset = button(
            _("Clear changes by hand"),
            _("Forget every row and stretch that was left out or restored by hand."),
            lambda: self.edit(_("Clear changes by hand"), cleaning.without_hand_edits),
        )

    def refresh(self) -> None:
        recipe = self.contents.recipe
        ready = self.contents.site is not None and recipe.target is not None
        self.body.setVisible(ready)
        if not self.contents.site:
            self.guide(_("Open the machine's logs first."), "Import")
        elif not ready:
            self.guide(_("Choose the target first."), "Dimensions")
        else:
            self.switches.show_record(recipe.cleaning)
            self.thresholds.show_record(recipe.cleaning)
            self.reset.setEnabled(cleaning.without_hand_edits(self.contents).recipe != recipe)
            wanted = self.channel.value()
            self.view(lambda contents, progress: _view(contents, wanted, progress), self._show)

    def _show(self, view: _View) -> None:
        self.channel.offer(view.columns, view.column)
        subject = self.contents.revision, view.column, view.before.x_label
        keep_zoom, self._zoomed_on = subject == self._zoomed_on, subject
        self.after.show_chart(view.after, keep_zoom=keep_zoom)
        self.before.show_chart(view.before, keep_zoom=keep_zoom)
        for place, widget in enumerate(self.boxes):
            widget.setVisible(place < len(view.boxes))
            widget.show_chart(view.boxes[place] if place < len(view.boxes) else None)
        self.no_boxes.setVisible(not view.boxes)
        self.counts.show_listing(replace(view.counts, note=""))
        self.applied.setText(view.counts.note)
        self.removed.show_listing(view.removed)
        self._removed_rows = view.removed_rows
        self._follow_selection()
        limits = self._limits()
        self.lowest.set_value(limits.lowest)
        self.highest.set_value(limits.highest)
        if view.refusal:
            self.refuse(view.refusal)
        self.guide(view.summary, "Features")

    def _limits(self) -> Limits:
        name, known = self.channel.value(), self.contents.recipe.cleaning.limits
        return next((each for each in known if each.column == name), Limits(column=name))

    def _set_rules(self, rules: CleaningRules) -> None:
        self.edit(
            _("Change a cleaning rule"), lambda contents: contents.with_recipe(cleaning=rules)
        )

    def _set_limits(self) -> None:
        def limited(contents: Contents) -> Contents:
            limits = self._limits().changed(
                lowest=self.lowest.value(), highest=self.highest.value()
            )
            return contents if limits == self._limits() else cleaning.with_limits(contents, limits)

        if self.channel.value():
            self.edit(_("Set limits"), limited)

    def _arm_dragging(self) -> None:
        self.pages.setCurrentIndex(0)
        for chart in (self.before, self.after):
            chart.plot.canvas.boxing = self.dragging.isChecked()

    def _drop_stretch(self, box: QRectF) -> None:
        if self.dragging.isChecked():
            self.dragging.click()
            self.session.select(np.empty(0, dtype=int))
            self.edit(
                _("Leave out a stretch"),
                lambda contents: cleaning.with_stretch_dropped(contents, box.left(), box.right()),
            )

    def _change_selected(self, title: str, change: Callable[[Contents, Array], Contents]) -> None:
        rows = self.session.selection
        self.session.select(np.empty(0, dtype=int))
        self.edit(title, lambda contents: change(contents, rows))

    def _select_removed(self) -> None:
        self.session.select(self._removed_rows[self.removed.table.selected_rows()])

    def _follow_selection(self) -> None:
        count = len(self.session.selection)
        self.drop.setText(_("Leave out selected ({count})").format(count=count))
        self.restore.setText(_("Restore selected ({count})").format(count=count))
        self.drop.setEnabled(count > 0)
        self.restore.setEnabled(count > 0)
        table = self.removed.table
        table.cells.marked = np.isin(self._removed_rows, self.session.selection)
        if table.cells.marked.any() and not table.isVisible():
            table.verticalScrollBar().setValue(int(table.cells.marked.argmax()))
        table.viewport().update()


def _inputs(contents: Contents) -> tuple[str, ...]:
    """None where too few rows are left to choose them by."""
    try:
        return chosen_inputs(contents).columns
    except Refusal:
        return ()


def _view(contents: Contents, wanted: str | None, progress: Progress) -> _View:
    variables, refusal = parameters(contents, progress).variables, None
    try:
        found = sampled(contents, progress).cleaned
    except Refusal as too_little:
        # This tab is where the engineer sees why too few rows are left.
        found, refusal = cleaning.cleaned(contents, _inputs(contents), progress), too_little
    names = dict.fromkeys([*found.shown_columns, *variables])
    columns = {n: label_of(variables[n]) for n in names if found.frame[n].dtype.kind in "iuf"}
    shown = wanted if wanted in columns else found.channels.target
    progress(0.8, _("Drawing the rows"))
    boxes = []
    for name in searched_columns(found):
        boxes.append(box_chart(found, name))
        progress(0.9, _("Drawing the rows"))
    summary = _("{kept:,} of {read:,} rows are kept. Imported values are never changed.")
    return _View(
        columns=columns,
        column=shown,
        before=before_chart(found, variables[shown]),
        after=after_chart(found, variables[shown]),
        boxes=boxes,
        counts=counts_listing(found, contents.recipe.cleaning),
        removed=removed_listing(found, variables),
        removed_rows=found.rows(*REMOVALS),
        summary=summary.format(kept=found.screening.count(Reason.KEPT), read=len(found.frame)),
        refusal=refusal,
    )
