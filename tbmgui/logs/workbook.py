"""Excel and OpenDocument workbooks, sheet by sheet."""

import datetime as dt
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any
from warnings import catch_warnings

import numpy as np
import pyarrow as pa
import python_calamine as calamine

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, awaited
from tbmgui.logs.cells import Body, Cells, Request, Sheet, Tick, check_width, head_rows, trimmed
from tbmgui.logs.options import ReadOptions

MOST_UNPACKED_BYTES = 2 * 10**9
MOST_CELLS = 60_000_000
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_CELLS_AT_ONCE = 100_000
_DAMAGE = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    UnicodeError,
)

Merge = tuple[tuple[int, int], tuple[int, int]]


def is_workbook(path: Path) -> bool:
    """By its first bytes: loggers write text under .xls, and people rename workbooks."""
    with path.open("rb") as file:
        return file.read(4) in (_ZIP, _COMPOUND)


class Workbook:
    def __init__(self, path: Path, tick: Tick) -> None:
        self._path, self._tick = path, tick
        with _guarded():
            with path.open("rb") as file:
                members = [] if file.read(4) == _COMPOUND else _checked_members(path)
            self._has_merges = "content.xml" not in members  # OpenDocument's are not read
            self._has_formats = "xl/workbook.xml" in members
            self._book = awaited(partial(_opened, path), tick)
        sheets = [
            s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.names = tuple(sheet.name for sheet in sheets)

    def find(self, wanted: str) -> str:
        alike = [name for name in self.names if name.strip().lower() == wanted.strip().lower()]
        if wanted not in self.names and not alike:
            raise Refusal(
                _("It has no sheet “{wanted}”. Its sheets are: {names}.").format(
                    wanted=wanted, names=", ".join(self.names)
                )
            )
        return wanted if wanted in self.names else alike[0]

    def sheet(self, name: str, options: ReadOptions) -> Sheet:
        load = partial(self._book.get_sheet_by_name, name, load_merged_cells=self._has_merges)
        with _guarded():
            sheet = awaited(load, self._tick)
        check_width(sheet.width)
        merges = sheet.merged_cell_ranges if self._has_merges else []
        downward = [merge for merge in merges if merge[0][1] == merge[1][1]]
        rows = list(islice(_rows(sheet, downward), head_rows(options)))
        head = [[_text(cell) for cell in row] for row in rows]
        percents = self._in_percent(sheet, rows) if self._has_formats else set()
        return Sheet(head, partial(_body, sheet, downward, percents), ReadOptions(sheet=name))

    def _in_percent(self, sheet: calamine.CalamineSheet, rows: list[list[Any]]) -> set[int]:
        """The columns headed % whose cells show as 75% and hold 0.75."""
        fractions = {
            at: found[-1]
            for at, cells in enumerate(zip(*rows, strict=True))
            if any(isinstance(cell, str) and re.search("[%％]", cell) for cell in cells)
            if (found := [n for n, own in enumerate(cells) if type(own) is float and 0 < own < 1])
        }
        if not fractions or sheet.start is None:
            return set()
        import openpyxl  # slow to load, but only it knows the cells' formats

        with _guarded(), self._path.open("rb") as file, catch_warnings(action="ignore"):
            formatted = openpyxl.load_workbook(file, read_only=True)[sheet.name]
            left = sheet.start[1] + 1
            cells = list(formatted.iter_rows(1, len(rows), left, left + sheet.width))
            formats = {at: cells[row][at].number_format or "" for at, row in fractions.items()}
        return {at for at, own in formats.items() if re.search(r'(?<!["\\])%', own)}


def _opened(path: Path) -> calamine.CalamineWorkbook:
    try:
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:
        # Only by its path does the reader tell a password from damage.
        return calamine.CalamineWorkbook.from_path(path)


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise Refusal(
            _("The workbook is protected by a password. Save a copy without one.")
        ) from error
    except BaseException as error:
        # A panic in the Rust reader arrives as an exception that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(
            _(
                "The workbook is damaged or cut short, or it is no workbook. "
                "Copy it again, or open it in Excel and save it anew."
            )
        ) from error


def _checked_members(path: Path) -> list[str]:
    """The archive's files. Refuses what would not fit in memory."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Refusal(
                _("It unpacks to more than {limit} GB. Save the log as CSV.").format(
                    limit=MOST_UNPACKED_BYTES // 10**9
                )
            )
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as member:
                    _check_extent(member.read(4096))
        return archive.namelist()


def _check_extent(start: bytes) -> None:
    if extent := _EXTENT.search(start):
        columns = sum((letter - 64) * 26**at for at, letter in enumerate(extent[1][::-1]))
        if columns * int(extent[2]) > MOST_CELLS:
            raise Refusal(
                _(
                    "A sheet reaches to cell {cell}, past the limit of {limit:,} cells. "
                    "Delete the unused rows and columns, or save the log as CSV."
                ).format(cell=(extent[1] + extent[2]).decode(), limit=MOST_CELLS)
            )


def _rows(sheet: calamine.CalamineSheet, merges: list[Merge]) -> Iterator[list[Any]]:
    """Rows from the sheet's top. A cell that is merged downward stands in each of its rows."""
    if sheet.start is None:
        return
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _right) in merges:
        if 0 <= column - sheet.start[1] < sheet.width:
            starting.setdefault(top, []).append((column - sheet.start[1], bottom))
    running: list[tuple[int, int, Any]] = []
    for at, row in enumerate(sheet.iter_rows(empty_as_none=True, preserve_errors=True)):
        if running or at in starting:
            running = [merge for merge in running if merge[1] >= at]
            running += [(column, end, row[column]) for column, end in starting.get(at, ())]
            for column, _end, cell in running:
                row[column] = cell
        yield row


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, dt.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(cell, calamine.CellError):
        return "#N/A"
    return "" if cell is None else str(cell).strip()


def _parted(cells: Sequence[Any]) -> tuple[pa.Array, Any]:
    if set(map(type, cells)) <= {float, int, type(None)}:
        return pa.nulls(len(cells), pa.string()), np.array(cells, float)
    numbers = [cell if type(cell) in (float, int) else None for cell in cells]
    texts = [_text(cell) if n is None else None for cell, n in zip(cells, numbers, strict=True)]
    return pa.array(texts, pa.string()), np.array(numbers, float)


def _body(
    sheet: calamine.CalamineSheet,
    merges: list[Merge],
    percents: set[int],
    request: Request,
    progress: Progress,
) -> Body:
    end = request.most_rows and request.first + request.most_rows
    rows = islice(_rows(sheet, merges), request.first, end)
    parts: list[list[tuple[pa.Array, Any]]] = [[] for _column in request.columns]
    done = 0
    while batch := list(islice(rows, 1 + _CELLS_AT_ONCE // sheet.width)):
        progress(min(done / sheet.height, 1), _("Reading rows"))
        columns = list(zip(*batch, strict=True))
        for pieces, at in zip(parts, request.columns, strict=True):
            texts, numbers = _parted(columns[at])
            pieces.append((texts, np.round(numbers * 100, 12) if at in percents else numbers))
        done += len(batch)
    return Body(
        [
            Cells(trimmed(pa.concat_arrays(texts)), np.concatenate(numbers))
            for texts, numbers in (zip(*pieces, strict=True) for pieces in parts)
        ]
    )
