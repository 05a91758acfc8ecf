"""The files that a study is exported as."""

from __future__ import annotations

import json
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tbmgui.basics.files import replacing, unwritable
from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.export.results import prediction_frame, summary
from tbmgui.export.sources import as_c, as_latex, as_matlab, as_python
from tbmgui.export.statement import current_runs, statement_of, written_out
from tbmgui.export.tables import save_table
from tbmgui.expressions.formula import Formula
from tbmgui.study.contents import Contents
from tbmgui.study.runs import Run
from tbmgui.study.storage import write_study

if TYPE_CHECKING:
    from tbmgui.export.document import Document

FILE_NAMES = {
    "pdf": "report.pdf",
    "docx": "report.docx",
    "xlsx": "formula.xlsx",
    "python": "formula.py",
    "matlab": "formula.m",
    "c": "formula.c",
    "latex": "formula.tex",
}
_REPORTS = ("pdf", "docx")
_SOURCES = {"python": as_python, "matlab": as_matlab, "c": as_c, "latex": as_latex}


@dataclass(frozen=True)
class Output:
    format: str
    path: Path
    run: Run | None = None  # a report covers every target


def planned(contents: Contents, folder: Path, formats: Collection[str] | None) -> list[Output]:
    """The files for `formats`; for None, all that can hold the models."""
    runs = current_runs(contents)
    outputs = []
    for kind, name in FILE_NAMES.items():
        if formats is not None and kind not in formats:
            continue
        if kind in _REPORTS:
            outputs.append(Output(kind, folder / name))
            continue
        able = [run for run in runs if kind == "python" or isinstance(written_out(run), Formula)]
        if formats is not None and not able:
            raise Refusal(
                _("{name} cannot be written: the model is no formula. Export it as Python.").format(
                    name=name
                )
            )
        outputs += [Output(kind, _folder_of(contents, run, folder) / name, run) for run in able]
    return outputs


def write_exports(
    contents: Contents,
    folder: Path,
    formats: Collection[str] | None,
    progress: Progress = silent,
    report: Document | None = None,
) -> list[Path]:
    """`report` is that of these contents, if it is at hand.

    A format's libraries are loaded only if it is asked for.
    """
    outputs = planned(contents, folder, formats)
    if report is None and any(output.run is None for output in outputs):
        from tbmgui.export.report import report_of

        report = report_of(contents, part(progress, 0, 0.2))
    for done, output in enumerate(outputs):
        share = part(part(progress, 0.2, 1), done / len(outputs), (done + 1) / len(outputs))
        share(0, _("Writing {name}").format(name=output.path.name))
        make_folder(output.path.parent)
        if run := output.run:
            statement = statement_of(contents, run)
            if output.format == "xlsx":
                from tbmgui.export.workbook import MOST_ROWS, write_workbook

                share(0, "")
                x = run.sample.x[np.argsort(run.sample.row)[:MOST_ROWS]]
                write_workbook(statement, x, output.path, share)
            else:
                _write_text(_SOURCES[output.format](statement), output.path)
        elif report and output.format == "pdf":
            from tbmgui.export.pdf import write_pdf

            write_pdf(report, output.path, share)
        elif report:
            from tbmgui.export.word import write_word

            write_word(report, output.path, share)
    return [output.path for output in outputs]


def write_results(contents: Contents, folder: Path, progress: Progress = silent) -> None:
    """What `fit` and `run` leave behind."""
    runs = current_runs(contents)
    make_folder(folder)
    write_study(contents, folder / "study.tbm", part(progress, 0, 0.1))
    for done, run in enumerate(runs):
        share = part(part(progress, 0.1, 0.3), done / len(runs), (done + 1) / len(runs))
        own = _folder_of(contents, run, folder)
        make_folder(own)
        predicted = prediction_frame(run, part(share, 0, 0.5))
        save_table(predicted, own / "predictions.csv", part(share, 0.5, 1))
        _write_text(json.dumps(summary(run, predicted), indent=2) + "\n", own / "results.json")
    write_exports(contents, folder, ("python", "pdf"), part(progress, 0.3, 1))


def _folder_of(contents: Contents, run: Run, folder: Path) -> Path:
    """With several targets, each has a folder that is named by its symbol."""
    return folder / run.sample.target.symbol if len(contents.runs_in_use) > 1 else folder


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from error


def _write_text(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")
