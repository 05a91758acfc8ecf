"""Of the columns that an identity ties to the target, the one that was computed from the rest.

Where that is the target itself, the identity is a law, and nothing leaks.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import pandas as pd

from tbmgui.basics.language import _
from tbmgui.basics.progress import Progress
from tbmgui.dimensions.headers import read_header
from tbmgui.ranking.candidates import Candidate
from tbmgui.ranking.copies import TELLS, likeness
from tbmgui.ranking.explained import share_explained
from tbmgui.ranking.identities import Columns, Identity, independent

# Between the units of one quantity, apart from powers of ten: minutes and hours, tonne-force,
# feet, inches, pounds-force, pounds per square inch and pound-feet.
_CONVERSIONS = (1, 6, 3.6, 9.81, 3.048, 2.54, 4.448, 6.895, 1.356)
# A load may follow these by a law of cutting, and no logger computes them from a load.
_CUTTING = ("advance_rate", "rotation_speed", "penetration")
_UNLIKE_SENSORS = 0.02  # of the target's spread: two measured channels differ by more


def computed_columns(
    frame: pd.DataFrame,
    target: Candidate,
    rest: dict[str, Candidate],
    progress: Progress,
    fewest: int = 1,
) -> dict[str, str]:
    """The reason for each, from identities with at least the `fewest` other columns."""
    numeric = [name for name in frame.select_dtypes("number") if name in (target.column, *rest)]
    columns = Columns(frame[numeric], target.column)
    inquiry = _Inquiry(frame, columns, target, rest)
    # A leak explains the target too, so the plain cases go before a second explanation counts.
    for judge in (inquiry.by_form, inquiry.by_second_explanation):
        before = -1
        while len(inquiry.leaks) > before:
            before = len(inquiry.leaks)
            for identity in inquiry.identities(progress):
                if len(identity.powers) >= fewest and (culprit := judge(identity)):
                    inquiry.leaks[culprit] = _stated(identity, culprit, target.column)
    return inquiry.leaks


def rescaled_channels(
    frame: pd.DataFrame, target: Candidate, rest: dict[str, Candidate], progress: Progress
) -> dict[str, str]:
    """Known channels of the machine that are the target on another scale, whatever their names."""
    leaks = {}
    for name in frame.select_dtypes("number") if target.quantity else ():
        quantity = rest[name].quantity if name in rest else None
        if not quantity or quantity.kind != "operation" or quantity.key in _CUTTING:
            continue
        if likeness(frame[name], frame[target.column]) < 0.9:
            continue
        columns = Columns(frame[[target.column, name]], target.column)
        for identity in columns.identities([name], progress):
            straight = abs(identity.powers[name]) == 1 and name not in identity.measured
            if straight and identity.exact and identity.error < _UNLIKE_SENSORS:
                leaks[name] = _stated(identity, name, target.column)
    return leaks


@dataclass
class _Inquiry:
    frame: pd.DataFrame
    columns: Columns
    target: Candidate
    rest: dict[str, Candidate]
    leaks: dict[str, str] = field(default_factory=dict)
    _found: dict[int, list[Identity]] = field(default_factory=dict)  # by the count of leaks

    def identities(self, progress: Progress) -> Iterator[Identity]:
        """Those with no known leak among their members, and no smaller identity within them."""
        if len(self.leaks) not in self._found:
            found = self._found[len(self.leaks)] = []
            for identity in self.columns.identities(self._fair(), progress):
                smaller = (each for each in found if each.powers.keys() < identity.powers.keys())
                if not any(each.exact >= identity.exact for each in smaller):
                    found.append(identity)
        for identity in self._found[len(self.leaks)]:
            if self._suspects(identity) and not identity.powers.keys() & self.leaks.keys():
                yield identity

    def by_form(self, identity: Identity) -> str | None:
        """By the names, the order and the rounding of the columns, and by which are independent."""
        logs, target, suspects = self.columns.logs, self.target.column, self._suspects(identity)
        members = [name for name in logs if name in identity.powers or name == target]
        named = [name for name in suspects if read_header(name).computed]
        # Computed columns are added on the right, unless the rest would then be likelier sources.
        free = [name for name in suspects if independent(logs[members].drop(columns=name))]
        # Readings repeat, and what is computed from two of them repeats far less.
        distinct = self.columns.values[members].nunique()
        varied = [name for name in suspects if distinct[name] > 1.2 * distinct.drop(name).max()]
        culprit = (named or varied or free or suspects)[-1]
        if identity.exact and target in identity.measured:
            return culprit

        plain = all(abs(power) == 1 for power in identity.powers.values())
        if len(members) == 2:
            return culprit if plain and identity.exact and self._is_copy(culprit) else None
        unit_factor = _is_unit_factor(identity.coefficient)
        on_site = self.target.quantity and any(self.rest[n].understood for n in identity.powers)
        if on_site and (identity.exact or (plain and (named or unit_factor))):
            return culprit
        if independent(logs[list(identity.powers)]):
            defined = plain and identity.exact and (varied or (unit_factor and named))
            return culprit if defined else None
        if named and not read_header(target).computed and identity.error < 0.03:
            return culprit
        if not plain or not (identity.exact or unit_factor):
            return None
        between = target in members[1:-1]
        return culprit if unit_factor or named or free or between else None

    def by_second_explanation(self, identity: Identity) -> str | None:
        """The member that other columns can stand in for: it only adds the target's own scatter."""
        if not identity.exact or len(identity.powers) < 2:
            return None
        frame, members = self.frame, self.frame[list(identity.powers)]
        aim, shares = frame[self.target.column], {}
        for name in self._suspects(identity):
            outsiders = frame[[other for other in self._fair() if other not in members]]
            numbers = outsiders.select_dtypes("number")
            twins = [
                other
                for other in numbers
                if likeness(frame[other], frame[name]) > 0.999
                or likeness(frame[other], aim) > 0.999
            ]
            outsiders = outsiders.drop(columns=twins)
            shares[name] = share_explained(aim, outsiders, members.drop(columns=name))
        likeliest = max(shares, key=shares.__getitem__)
        enough = TELLS / 2 if _is_unit_factor(identity.coefficient) else 3 * TELLS
        return likeliest if shares[likeliest] >= enough else None

    def _is_copy(self, name: str) -> bool:
        """A straight line in one column is a law only where nothing else bears on the target."""
        values, aim = self.columns.values[name], self.columns.values[self.target.column]
        column, target = self.frame[name], self.frame[self.target.column]
        # One that holds in only most rows is a law with a step in it.
        if max(likeness(column, target), likeness(column.abs(), target.abs())) < 0.9:
            return False
        others = self.frame[[other for other in self._fair() if other != name]]
        if self.target.quantity or share_explained(target, others) >= TELLS:
            return True
        rivals = (each for found in self._found.values() for each in found if each.exact)
        if any(name not in each.powers for each in rivals):
            return True
        factor = math.log10(aim.std() / values.std())
        conversions = (sign * math.log10(each) for each in _CONVERSIONS for sign in (1, -1))
        converted = any(abs((factor + each + 0.5) % 1 - 0.5) < 5e-4 for each in conversions)
        return converted and others.shape[1] > 0

    def _fair(self) -> list[str]:
        return [name for name in self.rest if name not in self.leaks]

    def _suspects(self, identity: Identity) -> list[str]:
        return [
            name
            for name in self.columns.values
            if name in identity.powers.keys() - identity.measured
            and _may_be_computed(self.rest[name])
        ]


def _may_be_computed(candidate: Candidate) -> bool:
    statistic = candidate.related and read_header(candidate.column).meanings
    return not (candidate.understood or statistic)


def _is_unit_factor(coefficient: float) -> bool:
    """A definition has the factor 1, or what units bring in. A law's factor may be anything."""
    thousands = (math.log10(coefficient * minutes) / 3 for minutes in (1, 60, 1 / 60))
    return any(abs(each - round(each)) < 0.003 for each in thousands)


def _stated(identity: Identity, culprit: str, target: str) -> str:
    others = ", ".join(name for name in identity.powers if name != culprit)
    if not others:
        return _("It is {target} again, on another scale.").format(target=target)
    if identity.exact:
        message = _("With {others} it gives {target} exactly, so it was computed from them.")
    else:
        message = _("With {others} it gives {target} almost exactly, as a computed column would.")
    return message.format(others=others, target=target)
