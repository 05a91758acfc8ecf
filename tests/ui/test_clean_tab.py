import re

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt

from tbmgui.cleaning.rules import Reason
from tbmgui.study.features import sampled
from tbmgui.ui.tabs.clean import CleanTab
from tests.planted_leaks import study_of
from tests.simulated_drives import HEADERS, drive


@pytest.fixture(scope="module")
def faulty():
    frame = drive(600)
    frame.loc[[55, 222], "F"] += 3000
    frame.loc[[10, 11, 400], "v"] = 0
    frame.loc[500:, "T"] *= -1
    return study_of(frame.rename(columns=HEADERS), "Thrust")


@pytest.fixture
def tab(open_tab, faulty):
    return open_tab(CleanTab, faulty)


def counts(tab):
    frame = tab.counts.table.cells.frame
    return {rule: rows for rule, rows in zip(frame["Rule"], frame["Rows"], strict=True) if rows}


def test_each_rule_has_its_count_its_colour_and_its_switch(tab, settle):
    assert counts(tab) == {"Null push": 3, "Spike": 2, "Kept": 595}
    assert {mark.label: len(mark.x) for mark in tab.before.chart.marks} == counts(tab)
    assert (tab.before.chart.x_label, tab.before.chart.x_reversed) == ("Chainage (m)", True)
    assert re.search(r"Advance rate ≤ (0.99\d|1|1.0\d) mm/min", tab.applied.text())  # 2% of 50
    assert "Torque, taken as magnitudes: 100" in tab.applied.text()

    tab.switches.editors["spikes"].click()
    settle(tab)
    assert counts(tab) == {"Null push": 3, "Kept": 597}
    assert tab.no_boxes.isVisibleTo(tab.no_boxes.parentWidget())


def test_a_threshold_and_a_limit_are_typed_in(tab, settle):
    fence = tab.thresholds.editors["spike_fence"]
    fence.setText("20,5")
    fence.editingFinished.emit()
    tab.channel.pick("Chainage")
    settle(tab)
    tab.highest.setText("8990")
    tab.highest.editingFinished.emit()
    settle(tab)
    assert counts(tab) == {"Null push": 3, "Out of range": 7, "Kept": 590}


def test_a_stretch_is_left_out_by_dragging_and_comes_back(tab, settle, qtbot):
    tab.dragging.click()
    canvas, viewport = tab.before.plot.canvas, tab.before.plot.viewport()
    start, middle, end = (
        tab.before.plot.mapFromScene(canvas.mapViewToScene(QPointF(x, 11000)))
        for x in (8850, 8800, 8700)
    )
    qtbot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
    for place in (middle, end):
        qtbot.wait(30)  # pyqtgraph drops moves that follow each other at once
        qtbot.mouseMove(viewport, place)
    qtbot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=end)
    settle(tab)
    assert counts(tab)["Left out by hand"] == pytest.approx(100, abs=3)
    assert not tab.dragging.isChecked()

    tab.reset.click()
    settle(tab)
    assert counts(tab)["Kept"] == 595


def test_rows_selected_on_a_plot_are_marked_in_the_table_and_can_be_restored(tab, settle, faulty):
    imported = faulty.site.log.frame.copy()
    tab.before.plot.canvas.boxed.emit(QRectF(9000 - 1.5 * 56.5, 0, 4.5, 1e5))
    assert sorted(tab.session.selection) == [54, 55, 56]
    cells = tab.removed.table.cells
    assert cells.frame[cells.marked][["Row", "Reason"]].to_numpy().tolist() == [[56, "Spike"]]

    tab.restore.click()
    settle(tab)
    assert counts(tab)["Spike"] == 1
    tab.removed.table.selectRow(0)
    assert list(tab.session.selection) == [10]
    tab.session.select(np.array([55, 300]))
    tab.drop.click()
    settle(tab)
    assert list(sampled(tab.contents).cleaned.rows(Reason.BY_HAND)) == [55, 300]
    pd.testing.assert_frame_equal(tab.contents.site.log.frame, imported)


def test_where_too_few_rows_are_left_the_tab_shows_why(open_tab):
    frame = drive(40)
    frame.loc[5:, "v"] = 0
    tab = open_tab(CleanTab, study_of(frame.rename(columns=HEADERS), "Thrust"))
    assert "5 of 40 rows are usable" in tab.banner.text()
    assert counts(tab) == {"Null push": 35, "Kept": 5}
