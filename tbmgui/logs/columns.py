"""What each column holds: numbers, times, rock classes or text, and what stays in doubt."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress, awaited
from tbmgui.dimensions.recognition import quantity_named
from tbmgui.logs.cells import NO_READING, Cells, Mask, Tick, mask, matching, without
from tbmgui.logs.numbers import (
    Floats,
    Numbers,
    no_reading_codes,
    plain_numbers,
    quick_numbers,
    read_numbers,
)
from tbmgui.logs.options import DateOrder, DecimalMark, ReadOptions
from tbmgui.logs.rock_class import is_roman, rock_class
from tbmgui.logs.spans import middles
from tbmgui.logs.table import Column, Question
from tbmgui.logs.times import (
    MIDNIGHT,
    Reading,
    counted_dates,
    in_order,
    is_clock,
    minutes_in,
    read_times,
)

_DATE_NAME = re.compile(r"(?<![a-z])date|datum|日期|timestamp|zeitstempel", re.IGNORECASE)
_DURATION_NAME = re.compile(r"duration|down ?time|delay|dauer|时长|用时|耗时", re.IGNORECASE)
# Around the number of a place: Ch. 1300.5, R0100, 第100环.
_PLACE_LABEL = r"(?i)^(?:ch|sta|tm|r|ring|no|nr|第|#)[. -]{0,2}(\d[\d.,]*)环?$"


@dataclass
class Draft:
    """A column while it is read. It has `values`, or readings that its neighbours may settle."""

    column: Column
    cells: Cells
    values: Any = None
    numbers: Numbers | None = None
    times: list[Reading] = field(default_factory=list)
    mark: DecimalMark | None = None  # the decimal mark that it shows
    notes: list[str] = field(default_factory=list)

    def update(self, **changes: Any) -> None:
        self.column = self.column.changed(**changes)

    def blanked(self) -> Mask:
        """The cells that held something, and have no value."""
        missing = np.asarray(pd.isna(self.values))
        return missing & self.cells.filled() if missing.any() else missing


def read_columns(
    columns: list[Column],
    cells: list[Cells],
    options: ReadOptions,
    mark: DecimalMark | None,
    progress: Progress,
) -> tuple[list[Draft], ReadOptions]:
    """The columns with their values, and `options` with the decimal mark and date order found."""
    drafts: list[Draft] = []
    for column, own in zip(columns, cells, strict=True):
        doing = _("Reading {name}").format(name=column.name)
        tick = partial(progress, len(drafts) / len(columns), doing)
        tick()
        drafts.append(_draft(column, own, options, tick))
    marks = {mark, *(draft.mark for draft in drafts)} - {None}
    shown = marks.pop() if len(marks) == 1 else None
    for draft in drafts:
        if draft.numbers:
            progress(1, _("Reading {name}").format(name=draft.column.name))
            _settle_numbers(draft, draft.numbers, options.decimal or draft.mark or shown, options)
    dates = _settle_times([draft for draft in drafts if draft.times])
    return drafts, options.changed(decimal=options.decimal or shown, dates=options.dates or dates)


def _draft(column: Column, cells: Cells, options: ReadOptions, tick: Tick) -> Draft:
    draft = Draft(column, cells)
    named = quantity_named(column.name)
    quantity = named.key if named else None
    is_dated = quantity == "time" or _DATE_NAME.search(column.name)
    if is_dated and _take_times(draft, _dates_as_numbers(column, cells, options, tick)):
        return draft
    if cells.stored is not None and cells.texts.null_count == len(cells.texts):
        _take_numbers(draft, cells.stored)
        return draft
    if _take_quickly(draft, cells.texts):
        return draft

    draft.cells = cells = cells.without_dittos()
    texts = without(cells.texts, matching(cells.texts, NO_READING))
    if texts.null_count > cells.texts.null_count and _take_quickly(draft, texts):
        return draft
    if (quantity == "boring_time" or _DURATION_NAME.search(column.name)) and _take_durations(draft):
        return draft
    if named and named.kind == "position":
        texts = pc.replace_substring_regex(texts, _PLACE_LABEL, r"\1")
    written = len(texts) - texts.null_count
    stored = 0 if cells.stored is None else int(np.count_nonzero(~np.isnan(cells.stored)))
    if written > stored and _take_times(draft, read_times(texts, options.dates, tick)):
        return draft
    if _take_rock_classes(draft, texts, quantity == "rock_class"):
        return draft
    tick()
    is_property = named and named.kind == "ground" and not named.text
    # A million different cells such as K12+345.6 take seconds.
    numbers, notes = awaited(
        lambda: middles(texts, column) if is_property else (read_numbers(texts, column.unit), []),
        tick,
    )
    tick()
    strays = texts.filter(np.isnan(numbers.with_mark("point"))).drop_null()
    if written and _are_labels(texts, strays, stored, quantity):
        tick()
        _take_text(draft, Cells(texts, cells.stored).as_text())
    else:
        draft.numbers, draft.mark, draft.notes = numbers, numbers.shown_mark(), notes
    return draft


def _dates_as_numbers(
    column: Column, cells: Cells, options: ReadOptions, tick: Tick
) -> list[Reading]:
    """Under the name of a date, 20240403 and 45385 are dates too."""
    texts = cells.as_text()
    if texts.null_count == len(texts):
        return []
    readings = read_times(texts, options.dates, tick, compact=True)
    if readings or column.unit:
        return readings
    counts = plain_numbers(texts)
    if counts is None:
        counts = read_numbers(texts, None).with_mark("point")
    return counted_dates(counts, is_date=bool(_DATE_NAME.search(column.name)))


def _are_labels(texts: pa.Array, strays: pa.Array, stored: int, quantity: str | None) -> bool:
    """Whether the cells that are no numbers make the whole column text."""
    words, distinct = pc.unique(strays), len(pc.unique(texts.drop_null()))
    if quantity == "lithology":
        return len(words) > 0
    if 2 * len(strays) > len(texts) - texts.null_count + stored:
        # A logger may write "off" in most rows, among readings that vary.
        return len(words) > 2 or distinct + stored <= 10
    # A few codes that recur, such as 1, 16 and 12A.
    are_codes = len(words) > 1 and matching(words, r"\d+[a-z]").any() and quantity is None
    return bool(are_codes and distinct <= 20 and len(strays) > 2 * len(words))


def _take_times(draft: Draft, readings: list[Reading]) -> bool:
    draft.times = readings
    if readings:
        draft.update(kind="time", unit=None)
    return bool(readings)


def _take_quickly(draft: Draft, texts: pa.Array) -> bool:
    if found := quick_numbers(texts):
        values, draft.mark = found
        _take_numbers(draft, values)
    return bool(found)


def _take_durations(draft: Draft) -> bool:
    minutes = minutes_in(draft.cells.texts)
    if np.count_nonzero(~np.isnan(minutes)) * 2 <= draft.cells.filled().sum():
        return False
    draft.values = minutes
    draft.update(unit="min")
    message = _("“{name}” is read as hours:minutes:seconds, and given in minutes.")
    draft.notes.append(message.format(name=draft.column.name))
    return True


def _take_text(draft: Draft, texts: pa.Array) -> None:
    """Labels that look alike are made alike, whatever their spaces and accents are made of."""
    encoded = texts.dictionary_encode()
    labels = pc.utf8_normalize(encoded.dictionary, "NFC")
    labels = pc.replace_substring_regex(labels, r"[\s\pZ\x00]+", " ")
    draft.values = pd.array(pc.utf8_trim_whitespace(labels).take(encoded.indices), dtype="str")
    draft.update(kind="text", unit=None)


def _take_numbers(draft: Draft, values: Floats) -> None:
    if draft.cells.stored is not None and values is not draft.cells.stored:
        values = np.where(np.isnan(values), draft.cells.stored, values)
    codes = no_reading_codes(values)
    draft.values = np.where(codes, np.nan, values) if codes.any() else values


def _take_rock_classes(draft: Draft, texts: pa.Array, named_so: bool) -> bool:
    distinct = pc.unique(texts).drop_null()
    if not 0 < len(distinct) <= 100:
        return False
    spelled = distinct.to_pylist()
    classes = np.array([*map(rock_class, spelled), None], float)
    values = classes[pc.index_in(texts, distinct).fill_null(len(spelled)).to_numpy()]
    is_sure = named_so or any(map(is_roman, spelled))
    if not is_sure or np.isnan(values[mask(texts.is_valid())]).mean() > 0.3:
        return False
    _take_numbers(draft, values)
    # Zones and units are numbered in this way too, so only the name makes it a rock class.
    pairs = sorted(
        (value, text) for value, text in zip(classes, spelled, strict=False) if value > 0
    )
    draft.notes.append(
        _("“{name}” is read as ordered classes: {classes}.").format(
            name=draft.column.name,
            classes=", ".join(f"{text} = {value:g}" for value, text in pairs),
        )
    )
    return True


def _settle_numbers(
    draft: Draft, numbers: Numbers, mark: DecimalMark | None, options: ReadOptions
) -> None:
    _take_numbers(draft, numbers.with_mark(mark or "point"))
    if numbers.is_chainage:
        draft.update(
            unit=numbers.unit or draft.column.unit, quantity=draft.column.quantity or "chainage"
        )
    elif numbers.unit:
        draft.update(unit=numbers.unit)
    doubtful = np.flatnonzero(numbers.differing())
    if not len(doubtful):
        return
    example = draft.cells.texts[doubtful[0]].as_py()
    meanings = {key: f"{values[doubtful[0]]:.12g}" for key, values in numbers.readings.items()}
    words = {"name": draft.column.name, "example": example}
    # Where commas separate the cells, and in a workbook, a point is a decimal point.
    if mark is None and ("," in example or options.separator not in (",", None)):
        message = _("In “{name}”, {example} may be {point} or {comma}.").format(**words, **meanings)
        draft.update(question=Question(option="decimal", message=message, answers=meanings))
    elif mark and not draft.mark and not options.decimal:
        message = _("In “{name}”, {example} is read as {value}, going by the other columns.")
        draft.notes.append(message.format(**words, value=meanings[mark]))


def _settle_times(drafts: list[Draft]) -> DateOrder | None:
    """Choose among the readings of the dates, and add to them a time of day that stands apart."""
    clocks = [draft for draft in drafts if is_clock(draft.times[0].values)]
    dates = [draft for draft in drafts if not any(draft is clock for clock in clocks)]
    shown = Counter(draft.times[0].order for draft in dates if len(draft.times) == 1)
    del shown[None]
    for draft in clocks:
        draft.values = draft.times[0].values
    for draft in dates:
        readings = [r for r in draft.times if r.order in shown] or draft.times
        ordered = [reading for reading in readings if in_order(reading.values)]
        taken = (ordered or readings)[0]
        draft.values = taken.values
        if len(readings) > 1 and len(ordered) == 1:
            shown[taken.order] += 1
            message = _("The dates in “{name}” are read {order}, which keeps the log in order.")
            draft.notes.append(message.format(name=draft.column.name, order=taken.order))
        elif len(readings) > 1:
            draft.update(question=_date_question(draft, ordered or readings))
    _join_clocks(drafts, clocks)
    return next(iter(shown)) if len(shown) == 1 else None


def _date_question(draft: Draft, readings: list[Reading]) -> Question:
    first, second = (reading.values for reading in readings[:2])
    row = int(np.argmax((first != second) & ~np.isnat(first)))
    answers = {str(r.order): str(r.values[row].astype("M8[D]")) for r in readings}
    message = _("In “{name}”, {example} may be any of these dates: {dates}.").format(
        name=draft.column.name, example=draft.cells.texts[row], dates=", ".join(answers.values())
    )
    return Question(option="dates", message=message, answers=answers)


def _join_clocks(drafts: list[Draft], clocks: list[Draft]) -> None:
    def is_bare_date(draft: Draft) -> bool:
        known = draft.values[~np.isnat(draft.values)]
        return not is_clock(known) and bool((known == known.astype("M8[D]")).all())

    days = [at for at, draft in enumerate(drafts) if is_bare_date(draft)]
    joined: set[int] = set()
    # A shift report gives the date only in the first row of each day.
    bare = {at: pd.Series(drafts[at].values).ffill().to_numpy() for at in days}
    for at, clock in enumerate(drafts):
        if not any(clock is other for other in clocks):
            continue
        if not days:
            # A log that runs past midnight goes on, and does not start again.
            wraps = np.diff(pd.Series(clock.values).ffill(), prepend=clock.values[:1])
            passed = np.cumsum(wraps < -np.timedelta64(12, "h"))
            clock.values = clock.values + passed.astype("m8[D]")
            continue
        nearest = max((day for day in days if day < at), default=days[0])
        date = drafts[nearest]
        clock.values = bare[nearest] + (clock.values - MIDNIGHT)
        clock.update(question=date.column.question)
        if nearest not in joined:
            joined.add(nearest)
            date.values = np.where(np.isnat(clock.values), date.values, clock.values)
            message = _("The date in “{date}” and the time of day in “{clock}” are read as one.")
            date.notes.append(message.format(date=date.column.name, clock=clock.column.name))
