"""One file, or pasted text, as a table; and the files that a folder stands for."""

import hashlib
import io
import re
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress
from tbmgui.logs.cells import NoTable, Sheet
from tbmgui.logs.delimited import text_sheet
from tbmgui.logs.layout import Layout, find_layout
from tbmgui.logs.options import ReadOptions
from tbmgui.logs.sheets import read_sheet
from tbmgui.logs.table import Source, Table
from tbmgui.logs.workbook import Workbook, is_workbook

MOST_TEXT_BYTES = 4 * 10**9
MOST_WORKBOOK_BYTES = 500 * 10**6
_NO_LOGS = {
    ".tbm",
    ".pdf",
    ".doc",
    ".docx",
    ".pptx",
    ".zip",
    ".png",
    ".jpg",
    ".md",
    ".ini",
    ".json",
    ".py",
}


def files_in(folder: Path) -> list[Path]:
    """What may be logs in a folder and its subfolders, with day 2 before day 10."""

    def counted(path: Path) -> list[str]:
        return [
            part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", str(path))
        ]

    found = [
        path
        for path in folder.rglob("*")
        if path.is_file() and path.suffix.lower() not in _NO_LOGS
        if not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise Refusal(_("The folder {path} holds no logs.").format(path=folder))
    return sorted(found, key=counted)


def read_file(path: Path, options: ReadOptions, most_rows: int | None, progress: Progress) -> Table:
    with _naming(path.name), ExitStack() as stack:
        if path.exists() and not path.is_file():
            raise NoTable(_("It is not a file."))
        size = path.stat().st_size
        if not size:
            raise NoTable(_("It is empty."))
        summed = stack.enter_context(_checksum(path))
        sheets: tuple[str, ...] = ()
        if is_workbook(path):
            _check_size(size, MOST_WORKBOOK_BYTES)
            book = Workbook(path, partial(progress, 0, _("Opening {name}").format(name=path.name)))
            sheets = book.names
            sheet, layout = _sheet_with_table(book, options)
        else:
            _check_size(size, MOST_TEXT_BYTES)
            sheet = text_sheet(lambda: path.open("rb"), size, options, progress)
            progress(0, _("Reading rows"))
            layout = find_layout(sheet.head, options.header_rows)
        progress(0, _("Reading rows"))
        table, taken = read_sheet(sheet, layout, options, most_rows, progress)
        checksum = "" if most_rows else summed.result()
    notes = table.notes
    if len(sheets) > 1 and not options.sheet:
        others = ", ".join(name for name in sheets if name != taken.sheet)
        message = _("Sheet “{sheet}” was read. The other sheets are: {others}.")
        notes = (message.format(sheet=taken.sheet, others=others), *notes)
    source = Source(
        name=path.name,
        checksum=checksum,
        rows=len(table.frame),
        taken=taken,
        sheets=sheets,
    )
    return table.changed(notes=notes, sources=(source,))


def read_pasted(text: str, name: str, options: ReadOptions, progress: Progress) -> Table:
    data = text.encode(errors="replace")
    with _naming(name):
        sheet = text_sheet(
            lambda: io.BytesIO(data), len(data), options.changed(encoding="utf-8"), progress
        )
        layout = find_layout(sheet.head, options.header_rows)
        table, taken = read_sheet(sheet, layout, options, None, progress)
    checksum = hashlib.sha256(data).hexdigest()
    source = Source(name=name, text=text, checksum=checksum, rows=len(table.frame), taken=taken)
    return table.changed(sources=(source,))


@contextmanager
def _naming(name: str) -> Iterator[None]:
    """Put the file's name before whatever is refused."""
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"{name}: {refusal}") from refusal
    except OSError as error:
        message = _("Cannot read {name}: {cause}.").format(name=name, cause=error.strerror or error)
        raise Refusal(message) from error


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            _(
                "It has {size:,} MB, and the limit is {limit:,} MB. "
                "Split it into CSV files, and import their folder."
            ).format(size=size // 10**6, limit=limit // 10**6)
        )


def _sheet_with_table(book: Workbook, options: ReadOptions) -> tuple[Sheet, Layout]:
    """The first sheet with a proper table, so not a cover; failing that, the fullest."""
    lesser: list[tuple[Sheet, Layout]] = []
    causes: list[NoTable] = []
    for name in [book.find(options.sheet)] if options.sheet else book.names:
        sheet = book.sheet(name, options)
        try:
            layout = find_layout(sheet.head, options.header_rows)
        except NoTable as cause:
            causes.append(cause)
            continue
        rows = sum(map(any, sheet.head[layout.first :]))
        if layout.header and (rows >= 10 or (rows >= 2 and len(layout.columns) > 2)):
            return sheet, layout
        lesser.append((sheet, layout))
    if not lesser:
        raise causes[0] if causes else NoTable(_("It is empty."))
    return max(lesser, key=lambda pair: _filled_cells(pair[0].head))


def _filled_cells(rows: Sequence[Sequence[str]]) -> int:
    return sum(bool(cell) for row in rows for cell in row)


@contextmanager
def _checksum(path: Path) -> Iterator[Future[str]]:
    """Worked out beside the reading, and given up with it."""
    ended = threading.Event()

    def work() -> str:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            while not ended.is_set() and (block := file.read(2**22)):
                digest.update(block)
        return digest.hexdigest()

    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(work)
        finally:
            ended.set()
