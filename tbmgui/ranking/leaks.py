"""Columns that give the target away, because they were computed from it or measure it again."""

from collections.abc import Iterator, Sequence

import pandas as pd

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.dimensions.headers import read_header, split_words
from tbmgui.dimensions.units import convert, parse_unit
from tbmgui.dimensions.vocabulary import vocabulary
from tbmgui.evaluation.splits import thinned
from tbmgui.ranking import copies
from tbmgui.ranking.candidates import Candidate
from tbmgui.ranking.computed_columns import computed_columns, rescaled_channels
from tbmgui.ranking.explained import MOST_CATEGORIES
from tbmgui.ranking.identities import FEWEST_ROWS

ROWS = 1000


def leaks_by_meaning(target: Candidate, candidates: Sequence[Candidate]) -> dict[str, str]:
    """The reason for each column whose name or formula shows that it leaks."""
    leaks = {c.column: reason for c in candidates if (reason := _by_meaning(c, target))}
    return leaks | _derived_from(leaks, candidates)


def leaks_in_data(
    frame: pd.DataFrame,
    along: pd.DataFrame,
    target: Candidate,
    candidates: Sequence[Candidate],
    progress: Progress = silent,
) -> dict[str, str]:
    """The same by the values. Both tables keep the file's columns.

    `frame` holds training rows, and `along` a run of consecutive rows with the test rows blank.
    """
    leaks: dict[str, str] = {}
    frame = frame.iloc[thinned(len(frame), ROWS)]

    def rest() -> dict[str, Candidate]:
        return {c.column: c for c in candidates if c.column not in leaks}

    leaks |= rescaled_channels(frame, target, rest(), part(progress, 0, 0))
    if not all(candidate.understood for candidate in candidates):
        leaks |= computed_columns(frame, target, rest(), part(progress, 0, 0.4))
        for rows in _parts(frame, rest()):
            leaks |= computed_columns(rows, target, rest(), part(progress, 0.4, 0.5), fewest=2)
        leaks |= _copies(frame, along, target, rest(), part(progress, 0.5, 1))
    return leaks | _derived_from(leaks, candidates)


def _derived_from(leaks: dict[str, str], candidates: Sequence[Candidate]) -> dict[str, str]:
    reason = _("It is computed from {column}, which gives the target away.")
    return {
        candidate.column: reason.format(column=min(through))
        for candidate in candidates
        if candidate.column not in leaks and (through := candidate.sources & leaks.keys())
    }


def _by_meaning(candidate: Candidate, target: Candidate) -> str | None:
    names = {"target": target.column}
    if target.column in candidate.sources:
        return _("It is computed from {target}.").format(**names)
    mine, theirs = candidate.nature, target.nature
    # Words that merely occur in two headers make no two readings of one channel.
    if mine and theirs and theirs.is_parameter and (theirs.kind == "operation" or target.quantity):
        if mine.key == theirs.key and not (mine.several and mine.kind == "ground"):
            return _("It is another statistic or reading of {target}.").format(**names)
        if mine.derived_from and theirs.key in mine.sources:
            return _("It is computed from {target}, or follows directly from it.").format(**names)
        if theirs.derived_from and theirs.channel in mine.sources:
            return _("It holds the {quantity} that {target} is computed from.").format(
                quantity=_(vocabulary()[theirs.channel].title).lower(), **names
            )
    if candidate.column in target.sources and not theirs and candidate.variable.role == "response":
        return _("{target} is computed from it.").format(**names)
    if candidate.understood:
        return None
    header, aim = read_header(candidate.column), read_header(target.column)
    if header.stem == aim.stem and header.statistic != aim.statistic:
        return _("It is another statistic or reading of {target}.").format(**names)
    named = set(split_words(target.column)) < set(split_words(candidate.column))
    if named and ((header.computed and not aim.computed) or header.statistic is None):
        return _("By its name it is computed from {target}.").format(**names)
    return None


def _parts(frame: pd.DataFrame, rest: dict[str, Candidate]) -> Iterator[pd.DataFrame]:
    """An identity's factor may differ between machines or materials, which a label tells apart."""
    labels = [
        name
        for name, candidate in rest.items()
        if (frame[name].dtype == "str" and not candidate.quantity)
        or candidate.variable.quantity == "diameter"
    ]
    for name in [n for n in labels if 2 <= frame[n].nunique() <= MOST_CATEGORIES][:2]:
        commonest = frame[frame[name] == frame[name].mode().iloc[0]]
        if len(commonest) >= 2 * FEWEST_ROWS:
            yield commonest


def _copies(
    frame: pd.DataFrame,
    along: pd.DataFrame,
    target: Candidate,
    rest: dict[str, Candidate],
    progress: Progress,
) -> dict[str, str]:
    frame = frame[[target.column, *rest]]
    frame = frame.loc[:, frame.nunique() > 1].select_dtypes(["number", "string"])
    numbers = frame.select_dtypes("number")
    if target.variable.quantity == "torque":  # which is modelled without its sign
        frame[list(numbers)] = numbers = numbers.abs()
    aim = frame.pop(target.column)
    alike = {n for n in numbers if copies.likeness(numbers[n], aim) >= copies.ALIKE}
    others = frame[[name for name in frame if name not in alike]]

    def reason(name: str) -> str | None:
        if copies.is_class_of(frame[name], aim):
            return _("It sorts {target} into classes.")
        if name not in numbers:
            return None
        same_unit = _in_unit_of(target, rest[name], frame[name])
        apart = others.drop(columns=name, errors="ignore")
        if same_unit is not None and copies.is_second_reading(same_unit, aim, apart):
            return _("It follows {target} closely and at the same size, like a second reading.")
        if name in alike and copies.is_downstream(frame[name], aim, apart):
            return _("It follows {target} closely, as an effect of it would, and not as a cause.")
        if copies.is_echo(along[name].to_numpy(float), along[target.column].to_numpy(float)):
            return _("It is {target} from neighbouring rows, shifted or smoothed.")
        return None

    leaks = {}
    suspects = [name for name in frame if not rest[name].understood]
    for done, name in enumerate(suspects):
        progress(done / len(suspects), _("Looking for copies of the target"))
        if found := reason(name):
            leaks[name] = found.format(target=target.column)
    return leaks


def _in_unit_of(target: Candidate, candidate: Candidate, values: pd.Series) -> pd.Series | None:
    """None where it measures something else. Where a unit is unknown, the values as they are."""
    mine, theirs = candidate.variable.unit, target.variable.unit
    if not (mine and theirs):
        return values
    if parse_unit(mine).dimension != parse_unit(theirs).dimension:
        return None
    return pd.Series(convert(values.to_numpy(float), mine, theirs), values.index)
