"""The front, its default, and what the engineer should know of both."""

from collections.abc import Iterator
from math import log

import numpy as np

from tbmgui.basics.language import _
from tbmgui.basics.records import Notice
from tbmgui.dimensions.groups import group_of, out_of_reach, propose_basic
from tbmgui.evaluation.sample import Sample
from tbmgui.evaluation.scores import paired_difference
from tbmgui.formulas.front import Candidate, Front
from tbmgui.formulas.loss import ErrorKind, Loss
from tbmgui.formulas.search.finishing import Finished
from tbmgui.formulas.search.problem import independent_rows
from tbmgui.formulas.search.snapping import NOISE
from tbmgui.formulas.soundness import formula_notices

# With few or unlike stretches, noise hides large differences. No more than this is given away.
MOST_CONCEDED = 1.03
AWKWARD = 1.3  # the default must bear more than the search's own handicap
# Unless some formula gains this share of what it asks to be believed, the rows show no law.
SKILL = 0.35
SKILL_ELSEWHERE = 0.22  # and this share without the stretch where it gains most
HANDICAP_PER_DESCRIPTION = 0.0025
FOR_DIMENSIONS = 25.0  # the extra description that a homogeneous formula may need: some 8 nodes


def front_of(finished: list[Finished], sample: Sample, error: ErrorKind) -> Front:
    chosen = _default(finished, sample, error).candidate
    candidates: list[Candidate] = []
    ordered = sorted((f.candidate for f in finished), key=lambda c: (c.size, c.training_error))
    for candidate in ordered:
        rivals = [c for c in candidates if c.homogeneous or not candidate.homogeneous]
        if candidate is chosen or all(candidate.training_error < c.training_error for c in rivals):
            candidates.append(candidate)
    return Front(
        candidates=tuple(candidates),
        pick=candidates.index(chosen),
        notices=tuple(_notices(candidates, chosen, sample)),
    )


def _default(finished: list[Finished], sample: Sample, error: ErrorKind) -> Finished:
    """The simplest that is as good as the best within noise; a homogeneous one if there is one."""
    constant = min(finished, key=lambda f: (len(f.candidate.formula.symbols), f.description))
    if not any(_shows_a_law(f, constant, sample, error) for f in finished):
        return constant
    skilful = [
        f
        for f in finished
        if f.error <= constant.error
        and f.candidate.training_error <= constant.candidate.training_error
    ]
    pick = _simplest(skilful, sample)
    if homogeneous := [f for f in skilful if f.candidate.homogeneous]:
        sound = _simplest(homogeneous, sample)
        close = 2 * log(sound.error / pick.error) * len(sample.y) < NOISE
        if sound.description < pick.description + FOR_DIMENSIONS and (
            close or _is_within_noise(sound, pick, 1, sample)
        ):
            return sound
    return pick


def _shows_a_law(each: Finished, constant: Finished, sample: Sample, error: ErrorKind) -> bool:
    asked = max(each.description - constant.description, 1)
    gain = 2 * log(constant.error / each.error) * independent_rows(sample.y, sample.stretch)
    if gain <= SKILL * asked:
        return False
    # One odd stretch, such as the start of a drive, is matched by any input that was odd there too.
    stretches, place = np.unique(sample.stretch, return_inverse=True)
    if len(stretches) < 3:
        return True
    rest = place != np.bincount(place, constant.held_out - each.held_out).argmax()
    y = sample.y[rest]
    level = min(Loss(y, error).per_row(y - y.mean()).mean(), constant.held_out[rest].mean())
    with np.errstate(all="ignore"):
        gain = np.log(level / each.held_out[rest].mean()) * (2 if error == "absolute" else 1)
    return bool(gain * independent_rows(y, place[rest]) > SKILL_ELSEWHERE * asked)


def _simplest(finished: list[Finished], sample: Sample) -> Finished:
    rows = len(sample.y)
    belief = min(log(rows) / 7, 1.1)

    def merit(each: Finished) -> float:
        """A shape was chosen on all training rows, so even its held-out error flatters it."""
        flattery = belief * each.description / max(rows - each.candidate.size, 2)
        return 2 * log(each.error) + AWKWARD * each.handicap + flattery

    best = min(finished, key=merit)

    def as_good(other: Finished) -> bool:
        # The best of many pieces gains by chance. 4t² is chi-squared, whatever the kind of noise.
        chance = max(belief * (best.description - other.description) / 4, 1) ** 0.5
        return _is_within_noise(other, best, chance, sample)

    return min(
        filter(as_good, finished),
        key=lambda f: (f.description + f.handicap / HANDICAP_PER_DESCRIPTION, f.error),
    )


def _is_within_noise(other: Finished, best: Finished, errors: float, sample: Sample) -> bool:
    """Whether it is worse by no more than so many standard errors, between stretches."""
    if other.error <= best.error:
        return True
    excess = paired_difference(other.held_out, best.held_out, sample.stretch)
    return (
        other.error <= MOST_CONCEDED * best.error
        and excess.freedom > 0
        and excess.mean <= errors * excess.standard_error
    )


def _notices(candidates: list[Candidate], chosen: Candidate, sample: Sample) -> Iterator[Notice]:
    target, inputs = sample.target, sample.inputs
    if not chosen.formula.symbols and any(each.formula.symbols for each in candidates):
        message = _(
            "The default is the mean: what the longer formulas gain may be chance, or comes from "
            "one odd stretch. If that stretch is unlike the drive, leave it out on the Clean tab."
        )
        yield Notice(kind="mean", message=message)
        return
    if reason := out_of_reach(target, inputs):
        yield Notice(kind="units", message=reason)
        return
    sound = [candidate for candidate in candidates if candidate.homogeneous]
    known = [variable for variable in inputs if variable.unit is not None]
    excluded = tuple(
        variable.column
        for variable in known
        for others in [propose_basic([other for other in known if other is not variable])]
        if group_of(variable, others) is None and group_of(target, others) is not None
    )
    if not chosen.homogeneous:
        message = _(
            "The constants of this formula carry units, because no homogeneous formula of these "
            "inputs is as good: a quantity that matters is missing from the log. It holds only "
            "for machines and ground like these."
        )
        if sound:
            message += " " + _(
                "The best homogeneous formula has an error of {error:.4g}, against {least:.4g}."
            ).format(error=min(c.held_out_error for c in sound), least=chosen.held_out_error)
        yield Notice(kind="units", message=message)
    if excluded:
        message = _(
            "No homogeneous formula can hold {columns}: no other input cancels its dimension."
        )
        yield Notice(
            kind="excluded", columns=excluded, message=message.format(columns=", ".join(excluded))
        )
    yield from formula_notices(chosen.formula, sample)
