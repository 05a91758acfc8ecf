import multiprocessing

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication

from tbmgui.expressions.formula import Formula
from tbmgui.formulas.genetic_settings import GeneticSettings
from tbmgui.ui.tabs.train import TrainTab
from tests.small_study import trained, untrained


def pages(tab):
    book = tab.result.pages
    return [book.tabText(at) for at in range(book.count()) if book.isTabVisible(at)]


def signs(tab):
    return {row[0].text: row for row in tab.result.signs.grid.cells.rows}


def test_before_training_it_shows_the_inputs_and_what_mechanics_requires(open_tab):
    tab = open_tab(TrainTab, untrained())
    assert pages(tab) == ["Inputs and signs", "Your own formula"]
    assert {name: row[4].value for name, row in signs(tab).items() if row[4].value} == {
        "UCS": 1,
        "c_0": 1,
    }
    assert not tab.continue_button.isEnabled()


def test_the_front_fills_in_and_stop_keeps_it_and_continue_goes_on(open_tab, qtbot, settle):
    tab = open_tab(TrainTab, untrained())
    tab.settings.effort.editors["effort"].pick("thorough")
    settle(tab)
    tab.train_button.click()
    qtbot.waitUntil(lambda: tab.live.chart.chart is not None, timeout=120_000)
    assert tab.live.isVisible()
    tab.stop_button.click()
    settle(tab)
    first = tab.contents.run
    assert tab.result.isVisible()
    assert "stopped" in tab.runs.item(0).text()

    tab.continue_button.click()
    tab.stop_button.click()
    settle(tab)
    assert (tab.runs.count(), tab.contents.run.rounds) == (2, 2)
    tab.runs.setCurrentRow(0)
    settle(tab)
    assert tab.result.result.run is first


def test_cancel_brings_the_earlier_run_back(open_tab, settle):
    tab = open_tab(TrainTab, trained())
    tab.train_button.click()
    tab.session.jobs.cancel()
    settle(tab)
    assert tab.contents is trained()
    assert tab.result.isVisible()
    assert tab.train_button.isEnabled()
    assert "Training" not in tab.banner.text()


def test_a_click_on_the_chart_or_the_list_takes_that_formula_and_undo_retraces(
    open_tab, qtbot, settle
):
    tab, front = open_tab(TrainTab, trained()), trained().run.front
    chart, wanted = tab.result.charts["search"], front.candidates[0]
    height = wanted.held_out_error
    height = np.log10(height) if chart.chart.y_logarithmic else height
    place = chart.plot.canvas.mapViewToScene(QPointF(wanted.size, height))
    qtbot.mouseClick(
        chart.plot.viewport(), Qt.MouseButton.LeftButton, pos=chart.plot.mapFromScene(place)
    )
    settle(tab)
    assert tab.contents.run.formula == wanted.formula
    assert "plain average" in tab.result.cautions.text()
    assert "your pick" in tab.runs.item(0).text()

    table = tab.result.listings["found"].table
    table.clicked.emit(table.model().index(front.pick, 0))
    settle(tab)
    assert tab.contents.run.formula == front.chosen.formula
    tab.session.undo()
    settle(tab)
    assert table.selected_rows().tolist() == [0]


def test_the_formula_in_use_can_be_copied_edited_and_fitted(open_tab, qtbot, settle):
    tab = open_tab(TrainTab, trained())
    tab.result.card.copy()
    copied = QGuiApplication.clipboard().text()
    assert (
        Formula(text=copied.removeprefix("F = ")).expression == tab.contents.run.formula.expression
    )
    typing = tab.result.typing
    typing.copy_button.click()
    qtbot.keyClicks(typing.line, " + b*UCSS")
    qtbot.keyClick(typing.line, Qt.Key.Key_Return)
    settle(tab)
    assert "nearest: UCS" in tab.problem
    assert tab.contents is trained()

    typing.line.setText(typing.line.text().replace("*UCSS", ""))
    typing.fit_button.click()
    settle(tab)
    scores = tab.contents.run.comparison.scores
    assert (tab.problem, tab.contents.run.adopted) == ("", "typed")
    assert scores("typed", "training").rmse <= scores("formula", "training").rmse
    assert "b" in tab.result.listings["constants"].table.cells.frame["Constant"].tolist()


def test_a_required_trend_makes_the_run_stale_and_recomputing_obeys_it(open_tab, settle):
    tab = open_tab(TrainTab, trained())
    assert [cell.text for cell in signs(tab)["v"][5:]] == ["rises", "agrees"]
    signs(tab)["v"][4].change(-1)
    settle(tab)
    assert "stale" in tab.runs.item(0).text()
    assert not tab.continue_button.isEnabled()
    tab.banner.button.click()
    settle(tab)
    assert not tab.contents.is_stale(tab.contents.run)
    assert signs(tab)["v"][5].text != "rises"


def test_requiring_a_positive_result_asks_for_a_new_run(open_tab, settle):
    tab = open_tab(TrainTab, trained())
    box = tab.result.signs.positive.editors["positive"]
    box.click()
    settle(tab)
    assert tab.contents.recipe.training.search.positive == box.isChecked()
    assert "Press Train" in tab.banner.text()


def test_the_ensemble_reports_each_member(open_tab, settle):
    tab = open_tab(TrainTab, untrained())
    tab.settings.method.editors["method"].pick("ensemble")
    settle(tab)
    tab.train_button.click()
    assert not tab.stop_button.isEnabled()
    settle(tab)
    for member in ("MPMR", "RVM", "ELM", "FN"):
        assert any(member in step for step in tab.live.steps)
        assert member in tab.result.charts["search"].chart.y_names
    assert pages(tab) == ["Result", "Inputs and signs", "Your own formula"]


@pytest.fixture
def genetic_tab(open_tab):
    settings = GeneticSettings(population=60, generations=2, compare_sets=True, runs=1)
    contents = untrained().changed(recipe=untrained().recipe.under("paper"))
    return open_tab(
        TrainTab,
        contents.with_recipe(
            training=contents.recipe.training.changed(method="gplearn", genetic=settings)
        ),
    )


def test_gplearn_shows_its_sets_and_any_run_can_be_used(genetic_tab, settle):
    tab = genetic_tab
    tab.train_button.click()
    settle(tab)
    assert len(tab.result.charts["search"].chart.y_names) == 5
    assert len(tab.live.chart.chart.y_names) == 4, "the runs were shown as they ended"
    run = tab.contents.run
    place = next(at for at, formula in enumerate(run.found_formulas) if formula != run.formula)
    tab.use_formula(place)
    settle(tab)
    assert tab.contents.run.formula == run.found_formulas[place]
    assert tab.result.result.pictures["groups"], "folded back, it is homogeneous"


def test_cancelling_gplearn_leaves_no_process(genetic_tab, qtbot, settle):
    genetic_tab.train_button.click()
    qtbot.waitUntil(lambda: bool(multiprocessing.active_children()), timeout=60_000)
    genetic_tab.session.jobs.cancel()
    settle(genetic_tab)
    assert not multiprocessing.active_children()
    assert genetic_tab.contents.run is None
