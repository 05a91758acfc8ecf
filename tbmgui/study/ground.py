"""A geology table for the alignment ahead, as reaches in a model's own inputs."""

import numpy as np
import pandas as pd

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.records import Array
from tbmgui.dimensions.units import convert
from tbmgui.dimensions.variables import Variable
from tbmgui.dimensions.vocabulary import quantity_of
from tbmgui.forecast.alignment import Ground
from tbmgui.logs.geology import Geology, join_geology, position_columns
from tbmgui.logs.table import Column, Table
from tbmgui.study.contents import Contents
from tbmgui.study.new_rows import NewRows
from tbmgui.study.runs import Run

MOST_REACHES = 100_000
# What a header adds to a parameter's name, for each of the geologist's three estimates.
_LIKELY = ("likely", "mean", "mittel", "平均")
_LOW = ("low", "min", "下限", "最小")
_HIGH = ("high", "max", "上限", "最大")


def ground_ahead(
    contents: Contents, run: Run, along: Column, needed: list[Variable]
) -> tuple[Ground, list[str]]:
    """With the notes on what was assumed. Positions are in the unit of `along`."""
    ahead = contents.plan.ahead
    own = contents.site.geologies if contents.site else ()
    geologies = [Geology(table=ahead)] if ahead else own
    cuts = np.unique(np.concatenate([[], *(_cuts(geology, along) for geology in geologies)]))
    if ahead and len(cuts):  # the study's own geology fills in what this table does not give
        others = np.concatenate([[], *(_cuts(geology, along) for geology in own)])
        cuts = np.union1d(cuts, others[(others > np.nanmin(cuts)) & (others < np.nanmax(cuts))])
    cuts = cuts[~np.isnan(cuts)]
    if len(cuts) < 2:
        raise Refusal(
            _(
                "Load a table of the ground ahead: one row for each reach, with “From” and “To” "
                "{position}, and {columns}."
            ).format(
                position=along.name,
                columns=", ".join(dict.fromkeys(v.column for v in needed)) or _("its rock class"),
            )
        )
    if len(cuts) - 1 > MOST_REACHES:
        message = _(
            "The ground ahead falls into {count:,} reaches, and the limit is {limit:,}. Load a "
            "geology table with one row for each reach, and not a machine's log."
        )
        raise Refusal(message.format(count=len(cuts) - 1, limit=MOST_REACHES))
    # The middles of the reaches are joined to the geology just as the rows of a log are.
    middles = pd.DataFrame({along.name: (cuts[:-1] + cuts[1:]) / 2})
    table = Table(frame=middles, columns=(along,), sources=geologies[0].table.sources)
    if ahead:
        table = join_geology(table, geologies)
    rows = NewRows(contents, run, table)
    for variable, values in zip(run.sample.inputs, run.sample.x.T, strict=True):
        quantity = quantity_of(variable.quantity)
        if quantity and quantity.kind == "machine":
            rows.defaults[variable.column] = values[-1]  # the geologist does not list the machine
    likely = rows.inputs(needed, _LIKELY)
    low, high = (rows.inputs([], ends) for ends in (_LOW, _HIGH))
    low, high = (np.where(np.isnan(end), likely, end) for end in (low, high))
    places = [run.sample.inputs.index(each) for each in needed]
    gap = np.isnan(likely[:, places]).sum(axis=1) > 0
    unlike = np.any([np.zeros(len(gap), dtype=bool), *rows.unlike().values()], axis=0)
    # That the machine is the same, and the geology the study's own, goes without saying.
    plain = {*rows.defaults, *(geology.name for geology in own if not ahead)}
    notes = [note for about, note in rows.notes.items() if about not in plain]
    return Ground(cuts[:-1], cuts[1:], likely, low, high, gap, unlike), notes


def _cuts(geology: Geology, along: Column) -> Array:
    """Where the ground can change: at the ends of intervals, and halfway between boreholes."""
    by_ring = along.quantity in ("ring", "stroke")
    ends = []
    for column in filter(None, position_columns(geology, by_ring)):
        values = geology.table.values(column.name).to_numpy(float)
        ends.append(values if by_ring else convert(values, column.unit or "m", along.unit or "m"))
    if by_ring and ends:  # a ring is counted whole, and its number stands at its middle
        first, last = np.min(ends, axis=0), np.max(ends, axis=0)
        return np.r_[first - 0.5, last + 0.5]
    if len(ends) != 1:
        return np.concatenate([[], *ends])
    points = np.unique(ends[0])
    return np.r_[points, (points[:-1] + points[1:]) / 2]
