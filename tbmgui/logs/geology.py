"""Geology joined to the log: by intervals, boreholes or rings, and by lithology and class."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import Field

from tbmgui.basics.language import N_, _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, silent
from tbmgui.basics.records import Array, Record
from tbmgui.dimensions.recognition import recognise
from tbmgui.dimensions.units import convert
from tbmgui.logs.alignment import (
    NOWHERE,
    Coverage,
    by_intervals,
    by_points,
    interpolated,
    other_ends,
)
from tbmgui.logs.keys import by_keys, shared_keys
from tbmgui.logs.table import Column, Table

_RING = r"(?<![a-z])ring|环(?!境|向)"
_BOUNDS = {
    "chainage_start": r"(?<![a-z])(?:from|start|first|begin|von)|起|开始",
    "chainage_end": r"(?<![a-z])(?:to|ende?|last|bis)(?![a-z])|止|终|结束",
}
_CHAINAGES = ("chainage", "chainage_start", "chainage_end")
_NOT_GROUND = (*_CHAINAGES, "ring", "time", "identifier")


class JoinRules(Record):
    """None means: find it out from the columns."""

    method: Literal["intervals", "nearest", "interpolated", "keys"] | None = Field(
        None,
        title=N_("Join by"),
        description=N_(
            "Intervals run from one chainage or ring to another. Boreholes are points: take the "
            "nearest, or interpolate between them. Keys match ring, lithology and rock class."
        ),
    )
    start: str | None = Field(
        None,
        title=N_("From, or point"),
        description=N_("The geology's column with the start of each interval, or the borehole."),
    )
    end: str | None = Field(
        None, title=N_("To"), description=N_("The geology's column with the end of each interval.")
    )
    along: str | None = Field(
        None,
        title=N_("Along"),
        description=N_("The log's column with the same kind of position: its chainage or ring."),
    )


class Geology(Record):
    table: Table
    rules: JoinRules = JoinRules()

    @property
    def name(self) -> str:
        return self.table.sources[0].name


@dataclass(frozen=True)
class Join:
    """How one geology table met the log."""

    geology: Geology
    rules: JoinRules  # as they were taken
    columns: tuple[Column, ...]  # what it added
    matched: Array  # per row of the log
    along: Column | None  # the log's position, unless joined by keys
    position: Array | None  # per row of the log
    coverage: Coverage | None
    note: str


def join_geology(log: Table, geologies: Sequence[Geology], progress: Progress = silent) -> Table:
    return joins(log, geologies, progress)[0]


def joins(
    log: Table, geologies: Sequence[Geology], progress: Progress = silent
) -> tuple[Table, list[Join]]:
    """The log with the geology's columns, and each join in the order of `geologies`."""
    done: dict[int, Join] = {}
    # Rock properties go by the lithology and class that the other tables bring.
    for at in sorted(range(len(geologies)), key=lambda at: not position_columns(geologies[at])[0]):
        geology = geologies[at]
        progress(len(done) / len(geologies), _("Joining {name}").format(name=geology.name))
        try:
            log, done[at] = _join(log, geology)
        except Refusal as refusal:
            raise Refusal(
                f"{geology.name}: {str(refusal).removeprefix(geology.name + ': ')}"
            ) from refusal
    return log, [done[at] for at in sorted(done)]


def position_columns(
    geology: Geology, by_ring: bool = False
) -> tuple[Column | None, Column | None]:
    """The columns that say where each row of the geology starts and ends."""
    table, rules = geology.table, geology.rules
    if rules.start:
        return table.column(rules.start), table.column(rules.end) if rules.end else None
    numbers = [column for column in table.columns if column.kind == "number"]
    rings = [column for column in numbers if _is_ring(column)]
    chainages = [c for c in numbers if c.quantity in _CHAINAGES and c not in rings]
    places = rings if rings and (by_ring or not chainages) else chainages
    start, end = (next((c for c in places if _bound(c) == key), None) for key in _BOUNDS)
    if start and end:
        return start, end
    others = [column for column in places if column is not (start or end)]
    if (start or end) and others:
        return start or others[0], end or others[0]
    return next(iter(places), None), places[1] if len(places) == 2 else None


def _bound(column: Column) -> str | None:
    """Whether a position is the start of an interval or its end, if its name tells."""
    if column.quantity in _BOUNDS:
        return column.quantity
    name = column.name.replace("起止", "")  # "from and to", before either
    return next((key for key, word in _BOUNDS.items() if re.search(word, name, re.I)), None)


def _is_ring(column: Column) -> bool:
    return column.quantity == "ring" or bool(re.search(_RING, column.name, re.I))


def _log_position(log: Table, along: str | None, start: Column) -> tuple[Column, Array]:
    wanted = ("ring", "stroke") if _is_ring(start) else _CHAINAGES
    column = log.column(along) if along else next(filter(None, map(log.holding, wanted)), None)
    if column is None:
        raise Refusal(
            _(
                "It goes by “{name}”, and the log has no such position. "
                "Name the log's column Chainage or Ring, or choose it on the Import tab."
            ).format(name=start.name)
        )
    position = _numbers(log, column, column)
    if column.quantity == "chainage_start" and (end := log.holding("chainage_end")):
        middle = (position + _numbers(log, end, column)) / 2
        position = np.where(np.isnan(middle), position, middle)
    return column, position


def _numbers(table: Table, column: Column, like: Column) -> Array:
    """A column of positions, in the unit of `like`."""
    if column.kind != "number":
        raise Refusal(_("“{name}” holds no numbers to join by.").format(name=column.name))
    values = table.values(column.name).to_numpy()
    if _is_ring(column) or _is_ring(like) or column.unit == like.unit:
        return values
    # A chainage without a unit counts in metres, or in feet where the other does.
    unstated = "ft" if "ft" in (column.unit, like.unit) else "m"
    return np.round(convert(values, column.unit or unstated, like.unit or unstated), 9)


def _join(log: Table, geology: Geology) -> tuple[Table, Join]:
    table = geology.table
    start, end = position_columns(geology, by_ring=not any(map(log.holding, _CHAINAGES)))
    method = geology.rules.method or _method(start, end)
    along = position = coverage = None
    if method == "keys":
        keys = shared_keys(log, table)
        rows, remarks = by_keys(log, table, keys)
        used = [own for own, _logged in keys]
        rules = JoinRules(method=method)
    else:
        if start is None:
            raise Refusal(_("Choose the columns that say where each of its rows lies."))
        along, position = _log_position(log, geology.rules.along, start)
        starts = _numbers(table, start, along)
        used = [start, end] if end else [start]
        ends = _numbers(table, end, along) if end else starts
        if method == "intervals":
            ends = ends if end else other_ends(starts, forward=_bound(start) != "chainage_end")
            rows, coverage = by_intervals(position, starts, ends, whole=_is_ring(start))
        else:
            starts = (starts + ends) / 2
            rows, coverage = by_points(position, starts)
        if (rows == NOWHERE).all():
            raise _apart(along, position, np.concatenate([starts, ends]))
        remarks = coverage.remarks()
        if method != "intervals" and pd.Series(starts).dropna().duplicated().any():
            remarks.append(_("Of several rows at one point, the mean or the first label is taken."))
        rules = JoinRules(method=method, start=start.name, end=end and end.name, along=along.name)

    matched = rows != NOWHERE
    added: dict[str, tuple[Column, Array]] = {}
    for column in _carried(table, used):
        own = table.frame[column.name]
        values = own.array.take(rows, allow_fill=True)
        if position is not None and method != "intervals":
            values = _from_boreholes(column, own, position, starts, method == "interpolated")
        name = column.name
        while name in log.frame or name in added:
            name = f"{name} ({PurePath(geology.name).stem})"
        added[name] = column.changed(name=name, geology=geology.name), values
    if not added:
        # Bare intervals, such as collapses, mark the rows that lie in them.
        # Not translated: the recipe refers to the column by name, in any language.
        name = f"In {PurePath(geology.name).stem}"
        added[name] = Column(name=name, header=name, unit="1", geology=geology.name), matched * 1.0

    note = " ".join([_count(geology.name, matched, rules), *remarks])
    frame = pd.concat([log.frame, pd.DataFrame({n: v for n, (_c, v) in added.items()})], axis=1)
    columns = _recognised([column for column, _values in added.values()], log, frame)
    notes = (*log.notes, note, *(f"{geology.name}: {own}" for own in table.notes))
    joined = log.changed(frame=frame, columns=log.columns + columns, notes=notes)
    return joined, Join(geology, rules, columns, matched, along, position, coverage, note)


def _method(start: Column | None, end: Column | None) -> str:
    if start and (end or _bound(start)):
        return "intervals"
    return "nearest" if start and not _is_ring(start) else "keys"


def _from_boreholes(
    column: Column, own: pd.Series, position: Array, points: Array, between: bool
) -> Array:
    """Each property comes from the boreholes in which it was measured."""
    points = np.where(own.notna(), points, np.nan)
    rows = by_points(position, points)[0]
    if column.kind == "number" and column.quantity not in ("rock_class", "lithology"):
        if between:
            return np.where(rows == NOWHERE, np.nan, interpolated(position, points, own.to_numpy()))
        own = own.groupby(points).transform("mean")
    return own.array.take(rows, allow_fill=True)


def _carried(table: Table, used: list[Column]) -> list[Column]:
    """The columns that describe the ground, and not the interval itself."""

    def is_length(column: Column) -> bool:
        if len(used) != 2 or any(c.kind != "number" for c in (column, *used)):
            return False
        length = (table.frame[used[0].name] - table.frame[used[1].name]).abs()
        return bool(np.isclose(length, table.frame[column.name], atol=0.01).mean() > 0.8)

    return [
        column
        for column in table.columns
        if column not in used and column.quantity not in _NOT_GROUND and column.kind != "time"
        if table.frame[column.name].notna().any() and not is_length(column)
    ]


def _recognised(added: list[Column], log: Table, frame: pd.DataFrame) -> tuple[Column, ...]:
    """Beside the log, a short name such as G or c is understood that alone was not."""
    found = recognise(frame, {column.name: column.unit for column in (*log.columns, *added)})
    return tuple(
        column
        if column.quantity
        else column.changed(
            quantity=found[column.name].quantity, suggested_unit=found[column.name].suggested_unit
        )
        for column in added
    )


def _count(name: str, matched: Array, rules: JoinRules) -> str:
    ways = {
        "intervals": _("by intervals of {along}"),
        "nearest": _("by the nearest point along {along}"),
        "interpolated": _("by interpolation along {along}"),
        "keys": _("by its keys"),
    }
    return _("{name} is joined {way}: {matched:,} of {rows:,} rows match.").format(
        name=name,
        way=ways[rules.method or "keys"].format(along=rules.along),
        matched=int(matched.sum()),
        rows=len(matched),
    )


def _apart(along: Column, position: Array, places: Array) -> Refusal:
    def span(values: Array) -> str:
        known = pd.Series(values)
        return f"{known.min():.10g} – {known.max():.10g}"

    return Refusal(
        _(
            "No row of the log lies in it. It covers {geology}, and “{name}” covers {log}. "
            "Check that both count from the same origin, in the same unit."
        ).format(geology=span(places), name=along.name, log=span(position))
    )
