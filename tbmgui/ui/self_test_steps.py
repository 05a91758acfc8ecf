"""The steps of the self-test. Each raises if something is wrong, or else says what it did."""

import runpy
import sys
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from pathlib import Path

import docx
import numpy as np
import openpyxl
import pandas as pd
from matplotlib.font_manager import fontManager
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from tbmgui.exhibits.predictions import measured_against_predicted
from tbmgui.export.figures import CHINESE_FONTS, save_figure
from tbmgui.export.outputs import FILE_NAMES
from tbmgui.export.tables import save_table
from tbmgui.study.runs import Run
from tbmgui.study.study import Study
from tbmgui.ui.tabs.export import ExportTab
from tbmgui.ui.window import MainWindow
from tbmgui.ui.workbench import PAGES

# The least test R² of each method on the example. The formula is last, to be the one exported.
LEAST_R2 = {"ensemble": 0.7, "gplearn": 0.2, "formula": 0.7}
FIGURES = {"png": b"\x89PNG", "svg": b"<svg", "pdf": b"%PDF"}


class Failure(Exception):
    pass


def check(holds: object, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


class Trial:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._errors: list[BaseException] = []  # raised in slots, where Qt would only print them
        sys.excepthook = lambda _kind, error, _trace: self._errors.append(error)
        self._window = MainWindow(folder / "home")

    def steps(self) -> list[Callable[[], str]]:
        return [
            self._open_window,
            self._open_example,
            *(partial(self._train, method) for method in LEAST_R2),
            self._show_tabs,
            self._save_and_reopen,
            self._export,
            self._save_figures,
            self._read_chinese_logs,
        ]

    def close(self) -> None:
        if self._window.takes_logs:
            self._window.session.replace(Study())  # so that nobody is asked about saving
        self._window.close()
        for settings in self._window.findChildren(QSettings):
            settings.sync()  # now, or the folder would be made again at the exit

    @property
    def _run(self) -> Run:
        run = self._window.session.contents.run
        if run is None:
            raise Failure("The study holds no model.")
        return run

    def _settle(self) -> None:
        window = self._window
        window.settle()
        if self._errors:
            raise self._errors[0]
        check(not window.banner.text(), window.banner.text())
        for name, tab in window.workbench.built.items():
            check(not tab.problem, f"{name}: {tab.problem}")

    def _open_window(self) -> str:
        self._window.show()
        self._settle()
        check(not self._window.windowIcon().pixmap(32).isNull(), "The icon cannot be drawn.")
        return f"Opened the window, on Qt's platform {QApplication.platformName()}"

    def _open_example(self) -> str:
        self._window.open_example()
        self._settle()
        site = self._window.session.contents.site
        rows = len(site.log.frame) if site else 0
        check(rows, "The example has no rows.")
        return f"Read the simulated example: {rows} rows"

    def _train(self, method: str) -> str:
        session = self._window.session
        training = session.contents.recipe.training
        small = training.changed(
            method=method,
            search=training.search.changed(effort="quick"),
            genetic=training.genetic.changed(population=300, generations=8),
        )
        session.edit("Self-test", session.contents.with_recipe(training=small))
        self._window.workbench.train()
        self._settle()
        run = self._run
        check(run.recipe.training.method == method, f"{method} gave no model.")
        r2 = run.comparison.scores(run.adopted).r2 or 0
        check(r2 >= LEAST_R2[method], f"{method} reached a test R2 of only {r2:.3f}.")
        return f"Trained by the method {method}: test R2 {r2:.3f}"

    def _show_tabs(self) -> str:
        for page in PAGES:
            self._window.workbench.go_to(page.name)
            self._settle()
            self._window.grab()  # paints, even with no screen
        check(self._window.workbench.show_tab(ExportTab).pages, "The report has no preview.")
        pages = [
            page.name for page in files("tbmgui.manual").iterdir() if page.name.endswith(".md")
        ]
        check(pages, "The manual is missing.")
        self._window.manual.show_page(min(pages))
        check(self._window.manual.toPlainText(), "The manual is blank.")
        self._window.manual.close()
        return f"Showed the {len(PAGES)} tabs and the manual"

    def _save_and_reopen(self) -> str:
        path, session = self._folder / "隧道 study.tbm", self._window.session
        saved = session.contents.runs
        for _time in range(2):  # the second replaces the file
            self._window.documents.save_to(path)
            self._settle()
        session.replace(Study())
        self._window.open_files([path])
        self._settle()
        check(len(session.contents.runs) == len(saved), "The study did not come back whole.")
        for before, after in zip(saved, session.contents.runs, strict=True):
            same = np.array_equal(before.predict(before.sample.x), after.predict(after.sample.x))
            check(same, f"Run {before.number} predicts otherwise after reopening.")
        return f"Saved and reopened the study: its {len(saved)} models predict as before"

    def _export(self) -> str:
        folder, tab = self._folder / "导出 files", self._window.workbench.show_tab(ExportTab)
        self._settle()
        for box in tab.formats.values():
            box.setChecked(True)
        tab.export_to(folder)
        self._settle()
        check_exports(folder, self._run)
        return f"Exported and read back {', '.join(FILE_NAMES.values())}"

    def _save_figures(self) -> str:
        chart = measured_against_predicted(self._run.comparison, self._run.adopted)
        for kind, mark in FIGURES.items():
            path = self._folder / f"图 figure.{kind}"
            save_figure(chart, path)
            check(mark in path.read_bytes()[:1000], f"{path.name} is no {kind} file.")
        font = next((name for name in CHINESE_FONTS if name in fontManager.get_font_names()), None)
        return f"Saved a figure as {', '.join(FIGURES)}; font for Chinese: {font or 'NONE FOUND'}"

    def _read_chinese_logs(self) -> str:
        thrust = [12000.5 + 37 * row for row in range(30)]
        log = pd.DataFrame({"总推力(kN)": thrust, "刀盘扭矩(kN·m)": thrust[::-1]})
        paths = [self._folder / f"掘进 log{suffix}" for suffix in (".csv", ".xlsx", " GB.csv")]
        save_table(log, paths[0])
        save_table(log, paths[1])
        log.to_csv(paths[2], index=False, encoding="gb18030")
        for path in paths:
            self._window.session.replace(Study())
            self._window.open_files([path])
            self._settle()
            site = self._window.session.contents.site
            same = site and site.log.values("总推力").tolist() == thrust
            check(same, f"{path.name} was not read as it was written.")
        return "Saved tables with Chinese headers, and read them from xlsx, UTF-8 and GB 18030"


def check_exports(folder: Path, run: Run) -> None:
    """The Python file is run. The others need programs that may be absent, so they are read."""
    path = {kind: folder / name for kind, name in FILE_NAMES.items()}
    for each in path.values():
        check(each.is_file(), f"{each.name} was not written.")
    sample = run.sample
    pdf = path["pdf"].read_bytes()
    check(pdf.startswith(b"%PDF") and b"%%EOF" in pdf[-32:], "The PDF report is not whole.")
    word = docx.Document(str(path["docx"]))
    check(word.tables and word.inline_shapes, "The Word report lacks its tables or figures.")
    header, *rows = openpyxl.load_workbook(path["xlsx"])["Predictions"].values
    live = all(str(row[-1]).startswith("=") for row in rows)
    check(live and len(rows) == len(sample.y), "The workbook lacks a cell formula for each row.")
    check(header == (*sample.symbols, "predicted"), "The workbook has other columns.")
    predict = runpy.run_path(str(path["python"]))["predict"]
    predicted = predict(**dict(zip(sample.symbols, sample.x.T, strict=True)))
    check(
        np.allclose(predicted, run.predict(sample.x), rtol=1e-9), "formula.py predicts otherwise."
    )
    for kind, mark in {"matlab": "function", "c": "double predict(", "latex": "\\begin{"}.items():
        check(mark in path[kind].read_text("utf-8"), f"{path[kind].name} holds no formula.")
