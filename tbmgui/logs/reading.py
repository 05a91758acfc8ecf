"""Site files, folders and pasted text, read as one log."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.dimensions.recognition import recognise
from tbmgui.logs.cells import NoTable
from tbmgui.logs.files import files_in, read_file, read_pasted
from tbmgui.logs.merging import Merger
from tbmgui.logs.options import ReadOptions
from tbmgui.logs.table import Table

# Takes the files' tables one by one, so that they need not fit in memory together.
Reduce = Callable[[Iterator[Table]], Table]

PREVIEW_ROWS = 500
MOST_CELLS = 400_000_000  # of one log, at 8 bytes each
_ROWS_AT_ONCE = 200_000


def read_logs(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    progress: Progress = silent,
    reduce: Reduce | None = None,
) -> Table:
    """The files, and those in the folders, as one table; or what `reduce` makes of them."""
    options = options or ReadOptions()
    files = _listed(paths)
    merger = Merger(whole_rows=not options.keep)
    tables = _tables(files, options, merger.pass_over, progress)

    def pieces() -> Iterator[Table]:
        """A month in one file is reduced a little at a time, so that Cancel is heard."""
        for read, table in enumerate(tables, 1):
            progress(read / len(files), _("Reading rows"))
            whole = merger.add(recognised(table))
            for start in range(0, len(whole.frame) or 1, _ROWS_AT_ONCE):
                progress(read / len(files), _("Reading rows"))
                yield whole.changed(frame=whole.frame.iloc[start : start + _ROWS_AT_ONCE])

    if reduce:
        table = reduce(pieces())
    elif len(files) == 1:
        table = recognised(next(tables))
    else:
        frames = []
        for table in tables:
            frames.append(merger.add(recognised(table)).frame)
            _check_cells(sum(frame.size for frame in frames), len(frames), len(files))
        table = recognised(merger.joined(frames))
    return table


def read_text(
    text: str, name: str, options: ReadOptions | None = None, progress: Progress = silent
) -> Table:
    """Cells that were pasted or typed in."""
    return recognised(read_pasted(text, name, options or ReadOptions(), progress))


def extended(log: Table, more: Table, options: ReadOptions) -> Table:
    """A log with further records, as if their files had been read together."""
    merger = Merger(whole_rows=not options.keep)
    return recognised(merger.joined([merger.add(table).frame for table in (log, more)]))


def in_terms_of(log: Table, new: Table, units: Mapping[str, str]) -> Table:
    """`new` with the names and units of `log`. `units` are the user's word on the log's values."""
    merger = Merger(whole_rows=False)
    merger.expect(log, units)
    return recognised(merger.conformed(new))


def size_of(paths: Sequence[Path]) -> int:
    """The bytes that are to be read."""
    return sum(path.stat().st_size for path in _listed(paths) if path.is_file())


def preview(paths: Sequence[Path], options: ReadOptions, progress: Progress = silent) -> Table:
    """The first rows of the first log, with all its columns, to choose among."""
    whole = options.changed(keep=None)
    causes: list[NoTable] = []
    for path in _listed(paths):
        try:
            return recognised(read_file(path, whole, PREVIEW_ROWS, progress))
        except NoTable as cause:
            causes.append(cause)
    raise causes[0]


def recognised(table: Table) -> Table:
    """With the quantity that each column holds, and a unit to suggest where none is stated."""
    found = recognise(table.frame, {column.name: column.unit for column in table.columns})
    columns = tuple(
        column.changed(
            quantity=_closer(found[column.name].quantity, column.quantity),
            unit=found[column.name].unit,
            suggested_unit=found[column.name].suggested_unit,
        )
        for column in table.columns
    )
    return table.changed(columns=columns)


def _closer(by_name: str | None, by_cells: str | None) -> str | None:
    """The cells of an interval tell its start from its end."""
    return by_cells or by_name if by_name == "chainage" else by_name or by_cells


def _check_cells(cells: int, read: int, files: int) -> None:
    """Refuse as soon as the first files show that all of them will not fit in memory."""
    expected = cells * files // read if read >= 3 else cells
    if expected > MOST_CELLS:
        raise Refusal(
            _(
                "These files hold about {cells:,} million cells, and the limit is "
                "{limit:,} million. Keep only the columns that you need (--keep), or summarise "
                "the boring cycles."
            ).format(cells=expected // 10**6, limit=MOST_CELLS // 10**6)
        )


def _listed(paths: Sequence[Path]) -> dict[Path, bool]:
    """Each file, and whether it was asked for by name."""
    if not paths:
        raise Refusal(_("Choose at least one file."))
    files: dict[Path, bool] = {}
    for path in paths:
        files |= dict.fromkeys(files_in(path), False) if path.is_dir() else {path: True}
    return files


def _tables(
    files: dict[Path, bool],
    options: ReadOptions,
    pass_over: Callable[[str], None],
    progress: Progress,
) -> Iterator[Table]:
    paths = list(files)
    conventions: dict[str, str | None] = {}
    passed_over = 0
    for at, path in enumerate(paths):
        step = part(progress, at / len(paths), (at + 1) / len(paths))
        try:
            table = read_file(path, options, None, step)
        except NoTable as cause:
            passed_over += 1
            if files[path] or passed_over == len(paths):
                raise
            pass_over(str(cause))
            continue
        if at == passed_over:
            _check_kept(table, paths[at:], options)
        asked = {column.question.option for column in table.columns if column.question}
        for option in asked - conventions.keys():
            conventions[option] = _shown_by(paths[at + 1 :], option, options, part(step, 1, 1))
        if answers := {option: answer for option in asked if (answer := conventions[option])}:
            table = read_file(path, options.changed(**answers), None, part(step, 1, 1))
            note = _("What this file leaves open is read as in the others: {choices}.")
            note = note.format(choices=", ".join(sorted(answers.values())))
            table = table.changed(notes=(*table.notes, note))
        taken = table.sources[0].taken
        conventions |= taken.model_dump(include={"decimal", "dates"}, exclude_none=True)
        yield table


def _shown_by(
    paths: list[Path], option: str, options: ReadOptions, progress: Progress
) -> str | None:
    """Day 3 of a month leaves the order of dates open, and day 13 settles it."""
    for path in paths:
        with suppress(NoTable):
            if answer := getattr(read_file(path, options, None, progress).sources[0].taken, option):
                return str(answer)
    return None


def _check_kept(first: Table, paths: list[Path], options: ReadOptions) -> None:
    """Refuse a misspelt column before the long read. The last file may have gained it."""
    for name in options.keep or ():
        try:
            first.column(name)
        except Refusal:
            preview(paths[::-1], options).column(name)
