"""The default search on planted laws: what it finds, what it picks, and how it is steered."""

from functools import cache

import numpy as np
import pytest
import sympy

from benchmarks.drive import simulated_drive, thrust, torque
from benchmarks.recovery import Law
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Cancelled
from tbmgui.dimensions.variables import Variable
from tbmgui.expressions.formula import Formula
from tbmgui.expressions.homogeneity import is_homogeneous
from tbmgui.formulas.constants import evaluate
from tbmgui.formulas.front import SearchSettings
from tbmgui.formulas.search.run import search_formulas
from tbmgui.formulas.soundness import Domain
from tests.planted_samples import INPUTS, planted, sample_from

QUICK = SearchSettings(effort="quick")
DRIVE = {
    "D": ("Cutterhead diameter (m)", "m"),
    "v": ("Advance rate (mm/min)", "mm/min"),
    "n": ("Rotation speed (r/min)", "r/min"),
    "G": ("Shear modulus (GPa)", "GPa"),
    "c": ("Cohesion (MPa)", "MPa"),
    "UCS": ("Compressive strength (MPa)", "MPa"),
    "BTS": ("Tensile strength (MPa)", "MPa"),
}


def error_against(law, formula, sample):
    """As a share of the law's spread."""
    truth = law(*sample.x.T[:2])
    return np.sqrt(np.mean((evaluate(formula, sample) - truth) ** 2)) / truth.std()


def beyond_reach(strength, p):
    return 5 + np.hypot(strength - 1.7, p - 2.2) + np.abs(p - strength)


@cache
def unsettled():
    sample = planted(beyond_reach)
    return sample, search_formulas(sample, QUICK)


@pytest.mark.parametrize(
    ("law", "arguments", "text", "unit"),
    [
        (thrust, "v n UCS c", "D**2*(1.581*UCS*sqrt(v/(n*D)) + 8*c)", "kN"),
        (torque, "v n UCS BTS", "D**2*(0.4*BTS*v/n + 0.015*UCS*D)", "kN*m"),
    ],
)
def test_the_simulated_drive_gives_its_laws_homogeneous(law, arguments, text, unit):
    drive = simulated_drive(1000, seed=5).query("`Advance rate (mm/min)` > 0")
    columns = {symbol: drive[column].to_numpy() for symbol, (column, _unit) in DRIVE.items()}
    noise = np.random.default_rng(0).normal(1, 0.02, len(drive))
    inputs = tuple(Variable(column=s, symbol=s, unit=unit) for s, (_c, unit) in DRIVE.items())
    y = law(*map(columns.get, arguments.split())) * noise
    sample = sample_from(np.column_stack(list(columns.values())), y, inputs)
    sample = sample.changed(target=sample.target.changed(unit=unit))
    front = search_formulas(sample, SearchSettings())
    ranges = {s: (0.5 * values.min(), 2 * values.max(), None) for s, values in columns.items()}
    assert Law("", text, unit, ranges).is_recovered(front.chosen.formula.expression)
    assert [(notice.kind, notice.columns) for notice in front.notices] == [("constant", ("D",))]
    assert {candidate.homogeneous for candidate in front.candidates} == {True, False}
    for candidate in front.candidates:
        assert not candidate.homogeneous or is_homogeneous(candidate.formula, sample.target, inputs)


@pytest.mark.parametrize(
    ("text", "low"),
    [
        ("3*a**2*b - 2*a + 1.5", -2),
        ("4*sqrt(a)*b + 2", 0),
        ("5*a/(1 + 0.6*b)", 1),
        ("2*a*exp(-0.8*b)", -1),
        ("3 + 2*log(a) - 0.7*b", 0.5),
        ("2.5*a*sin(b)", 0.3),
    ],
)
def test_each_kind_of_shape_is_in_reach_with_zero_and_negative_inputs(text, low):
    law = Law("", text, None, dict.fromkeys("abz", (low, 4, None)))
    x, y = law.draw(1000, 0.005, seed=0)
    x.iloc[:20, :2] = low
    y[:20] = Formula(text=text).evaluate(x[:20])
    assert law.is_recovered(law.regressor(effort="quick").fit(x, y).formula_)


def test_the_check_of_recovery_tells_a_near_miss_from_the_law():
    law = Law("", "2*a*sqrt(b) + 3*b", None, dict.fromkeys("ab", (1, 3, None)))
    verdicts = {
        "2.01*a*sqrt(b) + 2.99*b": True,
        "2.0*a*b**0.51 + 3.0*b": False,
        "2.0*a*sqrt(b) + 3.0*b + 0.001*a": False,
        "2.0*a*sqrt(b) + 4.0*b": False,
    }
    assert {text: law.is_recovered(Formula(text=text).expression) for text in verdicts} == verdicts


def test_exponents_are_simple_and_constants_short_in_the_usual_units():
    sample = planted(lambda s, p: 7.25 * s ** (2 / 3) * p + 12, rows=600, noise=0.02)
    sample = sample.changed(x=sample.x * [10, 4, 1], y=sample.y * 10)
    found = search_formulas(sample, QUICK).chosen.formula.expression
    assert {power.exp for power in found.atoms(sympy.Pow)} == {sympy.Rational(2, 3)}
    assert all(float(n) == float(f"{float(n):.5g}") for n in found.atoms(sympy.Float))


def test_other_units_give_the_same_physical_formula():
    sample, front = unsettled()
    units = (INPUTS[0].changed(unit="kPa"), INPUTS[1].changed(unit="in/rev"), INPUTS[2])
    other = sample.changed(
        inputs=units,
        x=sample.x * [1000, 1 / 25.4, 1],
        target=sample.target.changed(unit="MN"),
        y=sample.y / 1000,
    )
    again = search_formulas(other, QUICK).chosen.formula
    assert 1000 * evaluate(again, other) == pytest.approx(evaluate(front.chosen.formula, sample))


def test_watching_changes_nothing_and_the_front_trades_size_for_accuracy():
    (sample, front), live = unsettled(), []
    assert search_formulas(sample, QUICK, on_front=live.append) == front
    assert len(live) > 2
    others = [c for c in front.candidates if c is not front.chosen and not c.homogeneous]
    assert len(others) > 6
    assert (np.diff([c.size for c in others]) > 0).all()
    assert (np.diff([c.training_error for c in others]) < 0).all()
    for candidate in front.candidates:
        miss = evaluate(candidate.formula, sample) - sample.y
        assert candidate.training_error == pytest.approx(np.sqrt(np.mean(miss**2)))
        assert candidate.size <= QUICK.max_size
        assert not Domain(sample).flaws(candidate.formula)


def test_stop_keeps_the_best_so_far_and_going_on_loses_nothing():
    sample, front = unsettled()
    answers = iter([False] * 6)
    stopped = search_formulas(sample, QUICK, stop=lambda: next(answers, True))
    closest = [min(c.training_error for c in f.candidates) for f in (stopped, front)]
    assert closest[1] < closest[0] < 0.8 * sample.y.std()
    known = [candidate.formula for candidate in front.candidates]
    further = search_formulas(sample, QUICK, 1, stop=lambda: True, start_from=known)
    assert min(c.training_error for c in further.candidates) < 1.003 * closest[1]


def test_a_time_limit_that_is_already_spent_still_gives_a_front():
    sample, front = unsettled()
    known = [candidate.formula for candidate in front.candidates]
    late = search_formulas(sample, QUICK, start_from=known, max_seconds=1e-9)
    assert len(late.candidates) >= 4
    assert late.chosen.training_error < 0.5 * sample.y.std()


def test_cancel_ends_the_search():
    def cancel(done, doing):
        if done > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        search_formulas(planted(beyond_reach), QUICK, progress=cancel)


def test_a_required_trend_and_sign_hold_against_the_data():
    inputs = (INPUTS[0].changed(required_trend=1), *INPUTS[1:])
    sample = planted(lambda s, p: 3 * p - (s - 1.6) ** 2 - 2.5).changed(inputs=inputs)
    front = search_formulas(sample, QUICK.changed(positive=True))
    grid = dict(zip(sample.symbols, np.meshgrid(*[np.linspace(0.8, 3.2, 13)] * 3), strict=True))
    assert "p" in front.chosen.formula.symbols
    for candidate in front.candidates:
        values = candidate.formula.evaluate(grid)
        assert values.min() > 0
        assert np.diff(values, axis=1).min() > -1e-9


def test_absolute_error_ignores_stray_readings():
    sample = planted(np.multiply, rows=300, noise=0.02)
    sample = sample.changed(y=sample.y + 30 * (np.arange(300) % 15 == 0))
    found = search_formulas(sample, QUICK.changed(error="absolute")).chosen.formula
    assert error_against(np.multiply, found, sample) < 0.02


def test_relative_error_heeds_small_values():
    sample = planted(lambda s, p: s**3 * p**3 + 2, rows=400, noise=0)
    measured = sample.y * np.random.default_rng(1).normal(1, 0.03, 400)
    front = search_formulas(sample.changed(y=measured), QUICK.changed(error="relative"))
    assert evaluate(front.chosen.formula, sample) == pytest.approx(sample.y, rel=0.03)


@pytest.mark.parametrize("rows", [25, 300])
def test_noise_gives_the_mean(rows):
    sample = planted(lambda s, p: 10, rows=rows, noise=1)
    found = search_formulas(sample, QUICK).chosen.formula
    assert float(found.expression) == pytest.approx(sample.y.mean())


def test_one_odd_stretch_is_no_law_but_a_law_survives_it():
    sample = planted(lambda s, p: 10, rows=300, noise=1)
    x, launch = sample.x.copy(), sample.stretch == sample.stretch[0]
    x[launch, 2] *= 0.2  # while the shield leaves its shaft, the idle channel reads low too
    y = sample.y - 6 * launch
    front = search_formulas(sample.changed(x=x, y=y), QUICK)
    assert any("idle" in each.formula.symbols for each in front.candidates)
    assert front.chosen.formula.symbols == []
    assert [notice.kind for notice in front.notices] == ["mean"]
    with_law = search_formulas(sample.changed(x=x, y=y + 2 * x[:, 1]), QUICK)
    assert "p" in with_law.chosen.formula.symbols


def test_a_missing_dimension_and_an_excluded_input_are_named():
    assert [notice.kind for notice in unsettled()[1].notices] == ["units"]
    inputs = (*INPUTS[:2], Variable(column="Speed", symbol="n", unit="r/min"))
    sample = planted(lambda s, p: s * p**2, noise=0.01).changed(inputs=inputs)
    front = search_formulas(sample, QUICK)
    assert front.chosen.homogeneous
    assert [(notice.kind, notice.columns) for notice in front.notices] == [("excluded", ("Speed",))]


def test_what_cannot_be_searched_is_refused():
    with pytest.raises(Refusal, match="at least 5 rows"):
        search_formulas(planted(np.add).take(np.arange(4)), QUICK)
    with pytest.raises(Refusal, match="target is zero"):
        search_formulas(planted(lambda s, p: s > 2, noise=0), QUICK.changed(error="relative"))
    with pytest.raises(Refusal, match="stays positive"):
        search_formulas(planted(lambda s, p: -s * p), QUICK.changed(positive=True))
