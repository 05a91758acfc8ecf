"""The real window. Beside each action's time stand the longest stall of the event loop, and the
longest that a job went without looking for Cancel. Run under `xvfb-run` where there is no screen.
"""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

from benchmarks.everywhere.watch import step

now = time.perf_counter


class Meter:
    def __init__(self, window):
        from PySide6.QtCore import QTimer

        from tbmgui.ui.jobs import Job

        self.window, self.beat = window, now()
        self.stall = self.deaf = 0.0
        self.heart = QTimer(interval=5, timeout=self.beat_now)
        self.heart.start()
        run, report = Job.run, Job._report

        def listened(job):
            self.deaf, job.looked = max(self.deaf, now() - job.looked), now()

        def timed_run(job):
            job.looked = now()
            run(job)
            listened(job)

        Job.run = timed_run
        Job._report = lambda job, *news: (listened(job), report(job, *news))

    def beat_now(self):
        self.stall, self.beat = max(self.stall, now() - self.beat), now()

    def start_anew(self):
        self.stall, self.deaf, self.beat = 0.0, 0.0, now()

    @contextmanager
    def action(self, name):
        self.start_anew()
        with step(name) as more:
            yield
            self.window.settle()
            more |= {"stall ms": round(1000 * self.stall), "Cancel ms": round(1000 * self.deaf)}
        for tab in self.window.workbench.built.values():
            if tab.problem:
                raise SystemExit(f"{name}: {tab.problem}")


def every_page(window, tab):
    from PySide6.QtWidgets import QTabWidget

    for pages in tab.findChildren(QTabWidget)[:1]:
        for place in [*range(1, pages.count()), 0]:
            if pages.isTabVisible(place) and pages.isTabEnabled(place):
                pages.setCurrentIndex(place)
                window.settle()


def pan(window, tab):
    from tbmgui.ui.widgets.chart import ChartView

    chart = next(view for view in tab.findChildren(ChartView) if view.isVisible())
    chart.plot.canvas.scaleBy((0.3, 1))
    for _frame in range(30):
        low, high = chart.plot.canvas.viewRange()[0]
        chart.plot.canvas.translateBy(x=(high - low) / 30)
        window.settle()


def main(folder):
    with step("start-up: window shown"):
        from tbmgui.ui.application import start_qt

        start_qt(None)
        from PySide6.QtCore import QEventLoop
        from PySide6.QtWidgets import QApplication

        from tbmgui.ui.window import MainWindow

        window = MainWindow(folder / "home")
        window.show()
        QApplication.processEvents()
    meter = Meter(window)
    with step("start-up: until it reads logs"):
        while not window.takes_logs:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    meter.beat_now()
    early = meter.stall
    with meter.action("start-up: the other tabs, behind it"):
        meter.stall = early
    from benchmarks.everywhere.site import GROUND, LOG, TARGET

    bench, session = window.workbench, window.session

    def tab(name):
        bench.go_to(name)
        window.settle()
        return bench.built[name]

    with meter.action("import"):
        window.open_files([folder / LOG])
    with meter.action("join"):
        tab("Import").geology.add([folder / GROUND])
    with meter.action("Import: each page"):
        every_page(window, tab("Import"))
    with meter.action("target and groups"):
        tab("Dimensions").target.pick(TARGET)
    with meter.action("cleaning"):
        tab("Clean")
    with meter.action("pan a plot, 30 frames"):
        pan(window, tab("Clean"))
    with meter.action("ranking"):
        tab("Features")
    for method in ("ensemble", "gplearn", "formula"):
        with meter.action(f"train: {method}"):
            settings = session.contents.recipe.training.changed(method=method)
            session.edit("", session.contents.with_recipe(training=settings))
            bench.train()
    for name, feature in (("Compare", "comparison"), ("Predict", "calculator")):
        with meter.action(feature):
            tab(name)
    with meter.action("prediction"):
        predicting = tab("Predict")
        predicting.pages.setCurrentWidget(predicting.cases)
        predicting.cases.open_files([folder / LOG])
    for name in ("Dimensions", "Clean", "Features", "Train", "Compare", "Predict"):
        with meter.action(f"{name}: each page"):
            every_page(window, tab(name))
    with meter.action("report preview"):
        exporting = tab("Export")
    for kind in exporting.formats:
        with meter.action(f"export {kind}"):
            for each, box in exporting.formats.items():
                box.setChecked(each == kind)
            exporting.export_to(folder / f"as {kind}")
    with meter.action("save"):
        window.documents.save_to(folder / "window.tbm")
    with meter.action("open"):
        window.open_files([folder / "window.tbm"])
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
