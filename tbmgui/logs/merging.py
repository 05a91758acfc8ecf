"""Many files as one log: columns matched, units converted, identical records removed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.dimensions.headers import read_header
from tbmgui.dimensions.units import convert, unit_label
from tbmgui.dimensions.vocabulary import quantity_of
from tbmgui.logs.table import Column, Source, Table, plain

_DTYPES = {"number": "float64", "text": "str", "time": "datetime64[us]"}
_POSITIONS = ("time", "chainage", "chainage_start", "ring", "stroke")
_MOST_NOTES = 60


@dataclass(frozen=True)
class _Seen:
    start: pd.Timestamp
    end: pd.Timestamp
    records: NDArray[np.uint64]


class Merger:
    """Takes one file's table after another, and gives each back in the terms of the whole log."""

    def __init__(self, whole_rows: bool) -> None:
        self._whole_rows = whole_rows
        self._columns: dict[str, Column] = {}
        self._sizes: dict[str, float] = {}
        self._present: Counter[str] = Counter()
        self._seen: list[_Seen] = []
        self._sources: list[Source] = []
        self._notes: list[tuple[str, str]] = []
        self._repeats = 0
        self._given: Mapping[str, str] = {}
        self._expected: list[Column] = []

    def expect(self, log: Table, units: Mapping[str, str]) -> None:
        """Take the names and units of an earlier log. `units` are the user's word on its values."""
        self._given = units
        self._expected = [column.changed(question=None) for column in log.columns]
        self._columns = {column.name: column for column in self._expected}
        self._sizes = {name: _size(own) for name, own in log.frame.items() if own.notna().any()}

    def pass_over(self, cause: str) -> None:
        self._notes.append(("", _("Left out {cause}").format(cause=cause)))

    def add(self, table: Table) -> Table:
        """The table's new records, with the columns, notes and sources of the log so far."""
        source = table.sources[0]
        values = self._values(table)
        self._present.update([*values] * len(table.sources))
        self._sources += table.sources
        self._notes += [(source.name * (len(table.sources) == 1), note) for note in table.notes]
        frame = pd.DataFrame(
            _completed(values, self._columns.values(), table.frame.index), copy=False
        )
        return self.described(self._unseen(frame))

    def conformed(self, table: Table) -> Table:
        """The table's own columns and rows, under the names and in the units that are expected."""
        values = self._values(table)
        order = [name for name in self._columns if name in values]
        columns = [self._columns[name] for name in order]
        frame = pd.DataFrame(_completed(values, columns, table.frame.index), copy=False)
        notes = (*(note for _file, note in self._notes), *table.notes)
        return table.changed(frame=frame, columns=tuple(columns), notes=notes)

    def described(self, frame: pd.DataFrame) -> Table:
        several = len(self._sources) > 1
        notes = [f"{name}: {note}" if name and several else note for name, note in self._notes]
        if several and len(notes) > _MOST_NOTES:
            more = _("Further notes of these kinds: {count}.").format(
                count=len(notes) - _MOST_NOTES
            )
            notes = [*notes[:_MOST_NOTES], more]
        if partial := [name for name in self._columns if self._present[name] < len(self._sources)]:
            message = _("Columns that some files lack, and that are blank in their rows: {names}.")
            notes.insert(0, message.format(names=", ".join(partial)))
        if self._repeats:
            message = _("Records that an earlier file already had, left out: {count}.")
            notes.insert(0, message.format(count=self._repeats))
        return Table(
            frame=frame,
            columns=tuple(self._columns.values()),
            notes=tuple(notes),
            sources=tuple(self._sources),
        )

    def joined(self, frames: list[pd.DataFrame]) -> Table:
        if len(frames) == 1:
            return self.described(frames[0])
        columns = self._columns.values()
        parts = [_completed(dict(frame.items()), columns, frame.index) for frame in frames]
        frames.clear()
        # Column by column, so that the log is never held twice.
        whole = {
            name: pd.concat([part.pop(name) for part in parts], ignore_index=True)
            for name in self._columns
        }
        return self.described(pd.DataFrame(whole, copy=False))

    def _values(self, table: Table) -> dict[str, pd.Series]:
        file = table.sources[0].name
        return {
            name: self._conformed(table.frame[column.name], column, name, file)
            for column, name in zip(table.columns, self._matched(table, file), strict=True)
        }

    def _matched(self, table: Table, file: str) -> list[str]:
        """The log's name for each column: its own, or one that differs in case or spacing only."""
        own = {column.name for column in table.columns}
        loose = {plain(name).casefold(): name for name in self._columns if name not in own}
        names = [
            name if name in self._columns else loose.pop(plain(name).casefold(), name)
            for name in table.frame.columns
        ]
        for at, column in enumerate(table.columns):
            absent = (c for c in self._expected if c.name not in names and _alike(c, column))
            if names[at] not in self._columns and (known := next(absent, None)):
                message = _("“{own}” is taken for “{name}”, which the study has.")
                self._notes.append((file, message.format(own=column.name, name=known.name)))
                names[at] = known.name
        if self._columns and not self._columns.keys() & set(names):
            raise Refusal(
                _(
                    "{file} has no column in common with {first}. Import logs of one kind "
                    "together, and add a geology table as geology."
                ).format(
                    file=file, first=self._sources[0].name if self._sources else _("the study")
                )
            )
        return names

    def _conformed(self, values: pd.Series, column: Column, name: str, file: str) -> pd.Series:
        if name not in self._sizes:
            self._columns[name] = column.changed(name=name)
            if values.notna().any():
                self._sizes[name] = _size(values)
            return values
        known = self._columns[name]
        if column.question and not known.question:
            self._columns[name] = known = known.changed(question=column.question)
        words = {"file": file, "name": name}
        if values.isna().all():
            return values
        if column.kind != known.kind:
            if known.kind == "text" and column.kind == "number":
                return values.map("{:.15g}".format, na_action="ignore").astype("str")
            if values.nunique() > 2:
                message = _(
                    "{file}: “{name}” holds another kind of value than in the files before. "
                    "Correct the column, or keep only the others (--keep)."
                )
                raise Refusal(message.format(**words))
            message = _("“{name}” holds another kind of value here, and is left blank.")
            self._notes.append((file, message.format(**words)))
            return pd.Series(index=values.index, dtype=_DTYPES[known.kind])
        return self._in_unit(values, column, known, file)

    def _in_unit(self, values: pd.Series, column: Column, known: Column, file: str) -> pd.Series:
        name, unit = known.name, self._given.get(known.name, known.unit)
        if column.unit == unit or (column.unit and column.unit == known.unit):
            return values
        words = {"file": file, "name": name}
        if column.unit and unit:
            words |= {"own": unit_label(column.unit), "unit": unit_label(unit)}
            try:
                converted: pd.Series = convert(values, column.unit, unit)
            except Refusal as refusal:
                raise Refusal(f"{file}, {name}: {refusal}") from refusal
            message = _("“{name}” was converted from {own} to {unit}.")
            self._notes.append((file, message.format(**words)))
            return converted
        words["unit"] = unit_label(column.unit or unit)
        sizes = _size(values), self._sizes[name]
        # Positions grow as the drive goes on, and unlabelled files of one logger may differ widely.
        is_alike = column.unit == known.unit
        apart = 200 if is_alike or known.quantity in _POSITIONS else 8
        if min(sizes) and max(sizes) > apart * min(sizes) and words["unit"]:
            message = _(
                "{file}: “{name}” is in {unit} in some files, and has no unit and values of "
                "another size in others. Write the unit in each header."
            )
            raise Refusal(message.format(**words))
        if is_alike or not words["unit"]:
            return values
        message = _("Only some files give the unit of “{name}”. {unit} is taken for all.")
        self._notes.append((file, message.format(**words)))
        self._columns[name] = known.changed(unit=column.unit or known.unit)
        return values

    def _unseen(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Without the records of earlier files. A row that one file repeats may be real."""
        columns = self._columns.values()
        if not self._whole_rows and not any(
            c.quantity in _POSITIONS or c.kind == "time" for c in columns
        ):
            return frame  # a few channels of an idle machine are alike on any two days
        times = next((frame[column.name] for column in columns if column.kind == "time"), None)
        start, end = (pd.NaT, pd.NaT) if times is None else (times.min(), times.max())
        earlier = [seen for seen in self._seen if not (seen.end < start or seen.start > end)]
        records = _fingerprints(frame)
        self._seen.append(_Seen(start, end, np.sort(records)))
        repeated = np.zeros(len(frame), bool)
        for seen in earlier:
            nearest = np.searchsorted(seen.records[:-1], records)
            repeated |= seen.records[nearest] == records
        self._repeats += int(repeated.sum())
        return frame[~repeated].reset_index(drop=True) if repeated.any() else frame


def _alike(known: Column, column: Column) -> bool:
    """Whether two names mean one channel: "Total thrust" and "Thrust", but not "Thrust max"."""
    quantity = quantity_of(known.quantity)
    if quantity is None or quantity.several or column.quantity != known.quantity:
        return False
    return read_header(known.name).statistic == read_header(column.name).statistic


def _size(values: pd.Series) -> float:
    if values.dtype != float:
        return 0.0
    some = np.abs(values.to_numpy()[:: 1 + len(values) // 1000])
    return float(np.median(some[some > 0])) if (some > 0).any() else 0.0


def _completed(
    values: dict[str, pd.Series], columns: Iterable[Column], index: pd.Index
) -> dict[str, pd.Series]:
    """With every column of the log. One that is absent or empty is blank, in the log's type."""
    return {
        column.name: own
        if (own := values.get(column.name)) is not None and own.dtype == _DTYPES[column.kind]
        else pd.Series(index=index, dtype=_DTYPES[column.kind])
        for column in columns
    }


def _fingerprints(frame: pd.DataFrame) -> NDArray[np.uint64]:
    """A number per row, from its values and from how often the file had them before."""
    total = np.zeros(len(frame), np.uint64)
    for name, values in frame.items():
        cells = values.to_numpy()
        if cells.dtype == float:
            # The last digits differ after a conversion of units, or a trip through Excel.
            cells = ((cells + 0.0).view(np.uint64) + np.uint64(2**15)) >> np.uint64(16)
        salt = pd.util.hash_array(np.array([name], object)) | np.uint64(1)
        total += np.where(values.notna(), pd.util.hash_array(cells) * salt, np.uint64(0))
    again = pd.Series(total).duplicated(keep=False).to_numpy()
    total[again] += pd.Series(total[again]).groupby(total[again]).cumcount().to_numpy(np.uint64)
    return total
