"""Other walks: WALK_SEED=7 WALK_ACTIONS=10000 pytest tests/ui/test_random_walk.py"""

import gc
import multiprocessing
import os
import threading

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from tbmgui.study.storage import read_study, write_study
from tbmgui.ui.jobs import Job
from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.workbench import PAGES
from tests.small_study import drive_text, saved_form, trained
from tests.ui.restless_user import RestlessUser, answer_dialogs

SEED, ACTIONS = int(os.environ.get("WALK_SEED", 0)), int(os.environ.get("WALK_ACTIONS", 2000))


@pytest.fixture
def dialogs(monkeypatch, tmp_path):
    log = tmp_path / "next week.csv"
    log.write_text(drive_text(80, seed=9), encoding="utf-8")
    answer_dialogs(monkeypatch.setattr, log)


def qt_objects(window):
    for chart in window.findChildren(ChartView):
        chart.plot  # noqa: B018 - built now, or those first drawn on the way would count as leaks
    gc.collect()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return len(window.findChildren(QObject))


def jobs_in_memory():
    return sum(isinstance(thing, Job) for thing in gc.get_objects())


def test_a_random_walk_raises_nothing_leaks_nothing_and_saves_all(
    window, settle, dialogs, tmp_path
):
    start, saved = tmp_path / "start.tbm", tmp_path / "saved.tbm"
    for path in (start, saved):
        write_study(trained(), path)
    threads = {thread for thread in threading.enumerate() if not thread.daemon}

    def tour():
        window.open_files([start])
        settle(window)
        for page in PAGES:
            window.workbench.go_to(page.name)
            settle(window)
        return qt_objects(window)

    def calm_down():
        window.jobs.cancel("train")
        settle(window)

    def save_and_compare():
        calm_down()
        window.documents.save_to(saved)
        settle(window)
        assert saved_form(read_study(saved)) == saved_form(window.session.contents)

    objects, jobs = tour(), jobs_in_memory()  # an earlier test's error may hold its job
    user, menus = RestlessUser(window, SEED), window.menus
    weights = {
        user.work_a_control: 120,
        user.change_tab: 14,
        menus.undo.trigger: 24,
        menus.redo.trigger: 8,
        menus.train.trigger: 2,
        menus.recompute.trigger: 1,
        window.jobs.cancel: 8,
        window.documents.autosave.save_now: 1,
        calm_down: 2,
        save_and_compare: 1,
        lambda: window.open_files([saved]): 1,
        lambda: window.open_files([start]): 2,
    }
    for action in user.random.choices(list(weights), list(weights.values()), k=ACTIONS):
        action()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect(0)
    save_and_compare()

    assert tour() < 1.25 * objects  # pages that were first opened on the way add a few
    assert jobs_in_memory() <= jobs
    assert {thread for thread in threading.enumerate() if not thread.daemon} == threads
    assert not multiprocessing.active_children()
