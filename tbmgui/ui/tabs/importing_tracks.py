"""The Import tab's tracks: columns along the tunnel, which zoom and pan together."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtWidgets import QWidget

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress
from tbmgui.exhibits.chart import Chart
from tbmgui.exhibits.geology import strip
from tbmgui.exhibits.logs import axes_of, categories_of, first_tracks, heading, positions, tracks
from tbmgui.logs.table import Column
from tbmgui.study.contents import Contents
from tbmgui.study.importing import joined
from tbmgui.ui.tab import Tab
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.widgets.form import Choice
from tbmgui.ui.widgets.layout import column, label, row

TRACKS = 3
ROW_NUMBER = ""


@dataclass(frozen=True)
class Drawn:
    axes: list[Column]  # these three are on offer
    columns: list[Column]
    categories: list[Column]
    along: str
    colour_by: Column | None
    shown: list[Column]
    tracks: list[Chart]
    ground: Chart | None
    span: tuple[float, float]


class TracksPage(QWidget):
    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self._tab = tab
        self._drawn_along: tuple[str, str] | None = None
        self.along = Choice(_("What the tracks run along."))
        self.colour = Choice(_("Colour the readings by lithology, rock class or another label."))
        self.picks = [Choice(_("The column that this track shows.")) for _at in range(TRACKS)]
        self.views = [ChartView(tab.session) for _at in range(TRACKS)]
        self.strip = ChartView(tab.session)
        self.strip.setFixedHeight(95)
        for view in (*self.views[1:], self.strip):
            view.follow(self.views[0])
        for choice in (self.along, self.colour, *self.picks):
            choice.chosen.connect(self.refresh)
        top = row(
            label(_("Along")),
            self.along,
            label(_("Tracks")),
            *((p, 1) for p in self.picks),
            label(_("Colour")),
            self.colour,
        )
        # The last track also holds the axis's name and the legend.
        layout = column(top, self.strip, *zip(self.views, (3, 3, 4), strict=True))
        top.setSpacing(8)
        layout.setSpacing(2)
        self.setLayout(layout)

    def refresh(self) -> None:
        along, picked = self.along.value(), [pick.value() for pick in self.picks]
        coloured = self.colour.value()

        def draw(contents: Contents, progress: Progress) -> Drawn:
            table, joins = joined(contents, progress)
            axes, columns = axes_of(table), first_tracks(table)
            axis = next((own for own in axes if own.name == along), next(iter(axes), None))
            axis = None if along == ROW_NUMBER else axis
            by_name = {own.name: own for own in columns}
            shown = [by_name.get(name, first) for name, first in zip(picked, columns, strict=False)]
            name = axis.name if axis else ROW_NUMBER
            categories = categories_of(table)
            colour_by = next((own for own in categories if own.name == coloured), None)
            beside = (join for join in joins if join.rules.along == name and not colour_by)
            ground = next((strip(join, ground_only=True) for join in beside), None)
            charts = tracks(table, axis, shown, colour_by)
            x = positions(table, axis)
            span = float(np.nanmin(x)), float(np.nanmax(x))
            return Drawn(axes, columns, categories, name, colour_by, shown, charts, ground, span)

        self._tab.view(draw, self._show)

    def forget(self) -> None:
        """Another study has other columns."""
        for choice in (self.along, self.colour, *self.picks):
            choice.offer({})

    def _show(self, drawn: Drawn) -> None:
        along, shown, ground = drawn.along, drawn.shown, drawn.ground
        axes = {own.name: heading(own) for own in drawn.axes}
        self.along.offer(axes | {ROW_NUMBER: _("Row")}, along)
        colours = {None: _("none")} | {own.name: own.name for own in drawn.categories}
        self.colour.offer(colours, drawn.colour_by and drawn.colour_by.name)
        titles = {own.name: heading(own) for own in drawn.columns}
        first = self.views[0].plot.canvas
        now = self._tab.contents.revision, along
        zoom = first.viewRange()[0] if now == self._drawn_along else None
        self._drawn_along = now
        self.strip.setVisible(ground is not None)
        self.strip.show_chart(ground)
        self.strip.plot.hideAxis("bottom")
        for at, (pick, view) in reversed(list(enumerate(zip(self.picks, self.views, strict=True)))):
            pick.setVisible(at < len(shown))
            view.setVisible(at < len(shown))
            if at < len(shown):
                pick.offer(titles, shown[at].name)
                view.show_chart(drawn.tracks[at])
        # Left to themselves, linked views would each ask for the range of its own data.
        for view in (self.strip, *self.views):
            view.plot.canvas.enableAutoRange(x=False)
        first.setXRange(*(zoom or drawn.span), padding=0 if zoom else 0.02)
