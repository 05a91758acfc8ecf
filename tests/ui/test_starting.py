"""The window's first seconds, while libraries still load."""

import subprocess
import sys
import threading

import pytest

from tbmgui.study.example import EXAMPLE
from tbmgui.study.storage import write_study
from tbmgui.ui import window as window_module
from tests.small_study import trained


@pytest.fixture
def loading(qtbot, monkeypatch, answer, tmp_path):
    """A window whose later tabs load only once `window.go_on` is set."""
    go_on, load = threading.Event(), window_module.load_the_rest
    monkeypatch.setattr(
        window_module, "load_the_rest", lambda progress: (go_on.wait(120), load(progress))
    )
    window = window_module.MainWindow(tmp_path / "home")
    window.go_on = go_on
    window.show()
    yield window
    go_on.set()
    window.close()
    window.deleteLater()


def test_a_log_opens_before_the_other_tabs_have_loaded(loading, qtbot):
    loading.open_files([EXAMPLE])
    qtbot.waitUntil(
        lambda: loading.takes_logs and bool(loading.session.contents.site), timeout=60_000
    )
    loading.workbench.go_to("Dimensions")
    assert list(loading.workbench.built) == ["Import"]
    loading.go_on.set()
    loading.settle()
    assert loading.workbench.built["Dimensions"].isVisible()


def test_train_asked_for_early_is_done_later(loading, qtbot, tmp_path):
    write_study(trained(), tmp_path / "study.tbm")
    loading.open_files([tmp_path / "study.tbm"])
    qtbot.waitUntil(loading.menus.train.isEnabled, timeout=60_000)
    loading.menus.train.trigger()
    assert not loading.jobs.running()
    loading.go_on.set()
    loading.settle()
    assert len(loading.session.contents.runs) == len(trained().runs) + 1


def test_the_first_tab_and_predicting_need_no_library_of_training_or_print():
    script = (
        "import sys, tbmgui.ui.documents, tbmgui.cli.applying\n"
        "print({'sklearn', 'matplotlib', 'pyqtgraph', 'scipy.linalg'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
