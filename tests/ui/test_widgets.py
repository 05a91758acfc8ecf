import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication

from tbmgui.exhibits.chart import PALETTE, Chart, Line, Points
from tbmgui.formulas.front import SearchSettings
from tbmgui.ui.garbage import REST, GarbageCollector
from tbmgui.ui.tab import Tab
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.widgets.form import RecordForm
from tbmgui.ui.widgets.layout import row
from tbmgui.ui.widgets.marks import SCATTER_CELLS, thinned
from tbmgui.ui.widgets.table import FrameView


class Bench(Tab):
    def __init__(self, session):
        super().__init__(session)
        self.chart, self.table = ChartView(session), FrameView(session)
        self.body.setLayout(row((self.chart, 1), (self.table, 1)))

    def refresh(self):
        pass


@pytest.fixture
def bench(open_tab):
    return open_tab(Bench)


def scatter(y, **options):
    rows = np.arange(len(y))
    return Chart("", "x", "y", (Points(rows.astype(float), np.array(y, float), rows),), **options)


def test_ticks_owe_nothing_to_the_chart_before(bench, settle):
    for y in ([0.2, 0.4], [2e10, 4e10], [200, 800]):
        bench.chart.show_chart(scatter(y))
        settle(bench)
        bench.chart.grab()
        for side in ("left", "bottom"):
            assert bench.chart.plot.getAxis(side).autoSIPrefixScale == 1


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_point_is_painted_where_the_axes_say(bench, settle, logarithmic):
    bench.chart.show_chart(scatter([10, 300, 1000], y_logarithmic=logarithmic))
    settle(bench)
    picture = bench.chart.plot.viewport().grab().toImage()
    place = QPointF(1, np.log10(300) if logarithmic else 300)
    colour = picture.pixelColor(
        bench.chart.plot.mapFromScene(bench.chart.plot.canvas.mapViewToScene(place))
    )
    assert colour.getRgb()[:3] == pytest.approx(tuple(bytes.fromhex(PALETTE[0][1:])), abs=30)


def test_keys_zoom_and_show_all_again(bench, settle, qtbot):
    bench.chart.show_chart(scatter([1, 2, 3]))
    settle(bench)
    bench.chart.grab()
    whole = np.ptp(bench.chart.plot.canvas.viewRange()[0])
    qtbot.keyClick(bench.chart, Qt.Key.Key_Plus)
    assert np.ptp(bench.chart.plot.canvas.viewRange()[0]) == pytest.approx(0.8 * whole)
    qtbot.keyClick(bench.chart, Qt.Key.Key_Home)
    bench.chart.grab()
    assert np.ptp(bench.chart.plot.canvas.viewRange()[0]) == pytest.approx(whole, rel=0.02)


@pytest.mark.parametrize("kind", [Line, Points])
def test_thinning_keeps_a_lone_spike(kind):
    x, y = np.arange(1e6), np.random.default_rng(0).normal(size=10**6)
    y[654_321] = 50
    kept_x, kept_y = thinned(kind(x, y))
    assert len(kept_x) < 10_000
    assert (kept_x[kept_y.argmax()], kept_y.max()) == (654_321, 50)


def test_thinning_a_cloud_draws_no_stripes():
    x, y = np.arange(1e6), np.random.default_rng(0).random(10**6)
    across_its_cell = thinned(Points(x, y))[0] * (SCATTER_CELLS - 1) / x[-1] % 1
    assert across_its_cell.mean() == pytest.approx(0.5, abs=0.05)


def test_thinning_keeps_a_break_in_a_line():
    y = np.ones(100_000)
    y[54_321] = np.nan
    assert np.isnan(thinned(Line(np.arange(1e5), y))[1]).sum() == 1


def test_rows_boxed_in_a_plot_are_marked_in_the_table(bench, settle):
    bench.chart.show_chart(scatter([5, 9, 6, 1]))
    bench.table.show_frame(pd.DataFrame({"y": [5, 9, 6, 1]}))
    settle(bench)
    bench.chart.plot.canvas.boxed.emit(QRectF(-1, 4, 10, 3))
    assert bench.table.cells.marked.tolist() == [True, False, True, False]


@pytest.mark.parametrize("rows", [3, 20_000])
def test_a_table_copies_with_its_header_at_full_precision(bench, settle, rows):
    bench.table.show_frame(pd.DataFrame({"F (kN)": [1 / 3] * rows, "rock": "=granite"}))
    bench.table.selectAll()
    bench.table.copy()
    settle(bench)
    lines = QGuiApplication.clipboard().text().splitlines()
    assert lines == ["F (kN)\trock", *[f"{1 / 3}\t'=granite"] * rows]


def test_a_typed_letter_is_not_looked_for_in_every_row_of_a_long_log(bench, qtbot, monkeypatch):
    bench.table.show_frame(pd.DataFrame({"F": np.arange(50_000.0)}))
    asked = []
    monkeypatch.setattr(bench.table.cells, "text", lambda row, _place: asked.append(row) or "")
    qtbot.keyClick(bench.table, Qt.Key.Key_X)
    assert max(asked, default=0) < 100


def test_old_garbage_is_collected_once_the_user_rests(qapp):
    class Knot:
        pass

    collector, knot = GarbageCollector(qapp), Knot()
    collector.stop()
    gc.collect()
    knot.itself, alive = knot, weakref.ref(knot)
    for _round in range(gc.get_threshold()[2] + 1):
        gc.collect(1)
    del knot
    collector.take_turn()
    assert alive()
    for _turn in range(REST + 1):
        collector.take_turn()
    assert not alive()
    collector.deleteLater()


def test_a_form_objects_in_the_engineers_words_and_keeps_the_value(qtbot):
    form = RecordForm(SearchSettings, ["max_size"])
    qtbot.addWidget(form)
    form.show_record(SearchSettings(max_size=20))
    form.editors["max_size"].setText("12,5")
    form.editors["max_size"].editingFinished.emit()
    assert form._complaint.text().endswith("must be a whole number.")
    assert form.editors["max_size"].text() == "20"
