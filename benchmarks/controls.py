"""The window's controls, worked at random on a large study: the stalls, and the waits for Cancel.

xvfb-run -a python -m benchmarks.controls [--rows 1000000] [--actions 600] [--seed 0]
"""

import argparse
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.everywhere.site import GROUND, LOG, TARGET, write_site
from benchmarks.everywhere.window import Meter
from benchmarks.measure import show
from tbmgui.ui.application import start_qt

PATIENCE = 2.5  # seconds, after which a job is cancelled
UNDO_EVERY = 12  # actions, or the edits would soon leave nothing to work on


def trained_window(folder):
    from tbmgui.ui.window import MainWindow

    window = MainWindow(folder / "home")
    window.show()
    window.open_files([folder / LOG])
    window.settle()
    bench = window.workbench
    bench.built["Import"].geology.add([folder / GROUND])
    bench.go_to("Dimensions")
    window.settle()
    bench.built["Dimensions"].target.pick(TARGET)
    bench.train()
    window.settle()
    return window


def walk(window, actions, seed):
    from tests.ui.restless_user import RestlessUser

    meter, user, start = Meter(window), RestlessUser(window, seed), window.session.contents
    for count in range(1, actions + 1):
        meter.start_anew()
        if count % UNDO_EVERY == 0:
            user.last = "undo"
            window.session.edit("", start)
        elif user.random.random() < 0.1:
            user.change_tab()
            user.last = f"{window.workbench.page.name}: shown"
        else:
            user.work_a_control()
        try:
            window.settle(PATIENCE)
        except TimeoutError:
            window.jobs.cancel()
            window.settle()
        yield {"action": user.last, "stall ms": 1000 * meter.stall, "Cancel ms": 1000 * meter.deaf}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--actions", type=int, default=600)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    start_qt(None)
    from PySide6.QtWidgets import QMessageBox

    from tests.ui.restless_user import answer_dialogs

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_site(folder, options.rows)
        answer_dialogs(setattr, folder / LOG)
        QMessageBox.question = lambda *_asked: QMessageBox.StandardButton.Discard
        window = trained_window(folder)
        found = pd.DataFrame(walk(window, options.actions, options.seed))
        window.close()
    figures = found.drop(columns="action").quantile([0.5, 0.95, 0.99, 1]).round()
    show(f"{len(found)} actions", figures.reset_index(names="quantile").to_dict("records"))
    over = found[(found["stall ms"] > 100) | (found["Cancel ms"] > 500)]
    show("Over 100 ms, or 500 ms for Cancel", over.round().to_dict("records"))


if __name__ == "__main__":
    main()
