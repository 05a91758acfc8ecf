import numpy as np
import pandas as pd
import pytest

from tbmgui.dimensions.recognition import recognise
from tbmgui.dimensions.variables import Variable
from tbmgui.ranking.candidates import Candidate
from tbmgui.ranking.leaks import leaks_by_meaning, leaks_in_data
from tests.planted_leaks import LEAKS, leaking


def leaks(frame, target):
    candidates = {
        name: Candidate(Variable(column=name, symbol="x", quantity=found.quantity), found.related)
        for name, found in recognise(frame, {}).items()
    }
    aim = candidates.pop(target)
    named = leaks_by_meaning(aim, list(candidates.values()))
    rest = [candidate for name, candidate in candidates.items() if name not in named]
    return set(named | leaks_in_data(frame, frame, aim, rest))


def drive(seed, rows=400):
    """Simulated channels that all follow the ground, as a site's do, under meaningless names."""
    rng = np.random.default_rng(seed)
    ground = rng.normal(size=rows)

    def channel(size, follows, scatter):
        return size * np.exp(follows * ground + scatter * rng.normal(size=rows))

    return pd.DataFrame(
        {
            "c1": channel(6, 0.05, 0.1),  # rotation
            "c2": channel(45, -0.2, 0.2),  # rate
            "c3": channel(12000, 0.2, 0.1),  # thrust
            "c4": channel(2000, 0.15, 0.2),  # torque
            "c5": channel(2, 0, 0.3),
        }
    )


def with_indices(frame):
    n, v, thrust, torque = (frame[name] for name in ("c1", "c2", "c3", "c4"))
    return frame.assign(
        d1=v / n,
        d2=thrust * n / v / 53,
        d3=torque * n / v,
        d4=(thrust + 2000 * np.pi * n * torque / v) / 50,
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "saved",
    [
        lambda frame: with_indices(frame),
        lambda frame: with_indices(frame.round(1)),
        lambda frame: with_indices(frame).round(2),
        lambda frame: with_indices(frame).map(lambda value: float(f"{value:.4g}")),
    ],
    ids=["whole", "from rounded", "two decimals", "four digits"],
)
def test_computed_columns_go_and_measured_ones_stay_whatever_their_names(seed, saved):
    frame = saved(drive(seed))
    assert leaks(frame, "c2") == {"d1", "d2", "d3", "d4"}
    assert leaks(frame, "c4") == {"d3", "d4"}


def test_gaps_zeros_and_rows_edited_by_hand_do_not_hide_an_identity():
    frame = drive(0).assign(d=lambda f: f.c3 / f.c2).round(3)
    frame.loc[::7, "d"] = np.nan
    frame.loc[::11, "c2"] = 0
    frame.loc[::30, "d"] *= 3
    assert leaks(frame, "c3") == {"d"}


def test_a_copy_a_difference_and_a_second_reading_leak():
    frame = drive(1)
    noise = np.random.default_rng(5).normal(1, 0.03, len(frame))
    assert leaks(frame.assign(d=frame.c3 / 9.81 + 40), "c3") == {"d"}
    assert leaks(frame.assign(d=frame.c3 - frame.c4), "c3") == {"d"}
    assert leaks(frame.assign(d=frame.c3 * 0.94 * noise), "c3") == {"d"}


def test_another_statistic_leaks_by_its_name_alone():
    frame = drive(2).rename(columns={"c3": "load mean", "c5": "load std"})
    assert leaks(frame, "load mean") == {"load std"}


def test_an_unknown_column_is_the_computed_one_among_known_ones():
    names = {"c1": "RPM", "c2": "Advance rate", "c3": "Thrust", "c4": "Torque"}
    frame = drive(3).rename(columns=names)
    frame.insert(0, "K7", (frame.Thrust / frame["Advance rate"] / 3.7).round(1))
    assert leaks(frame, "Thrust") == {"K7"}


@pytest.mark.parametrize("noise", [0, 0.001, 0.01])
@pytest.mark.parametrize("correlated", [False, True])
@pytest.mark.parametrize(
    "law",
    [
        lambda f: 2.7 * f.c2 * f.c3 / f.c1,
        lambda f: 0.4 * f.c3 * np.sqrt(f.c2),
        lambda f: 3.1 * f.c2**2,
        lambda f: 0.3 * f.c3 + 40 * f.c2 + 900,
    ],
)
def test_a_true_law_is_no_leak(law, correlated, noise):
    rng = np.random.default_rng(4)
    frame = drive(4) if correlated else drive(4).apply(rng.permutation)
    frame["y"] = law(frame) * rng.normal(1, noise, len(frame))
    assert leaks(frame, "y") == set()
    assert leaks(frame.round(3), "y") == set()


def test_a_law_with_the_factor_one_is_no_leak_among_independent_inputs():
    frame = drive(6).apply(np.random.default_rng(6).permutation)
    assert leaks(frame.assign(y=frame.c1 * frame.c2), "y") == set()
    assert leaks(frame.assign(y=frame.c3 * (1 + frame.c5 / 30)), "y") == set()


def test_a_noise_free_law_in_measured_quantities_stays_learnable():
    frame = drive(7).rename(columns={"c1": "Penetration", "c3": "Thrust"})
    frame.insert(0, "Torque", frame.Thrust * frame.Penetration)
    assert leaks(frame, "Torque") == set()


@pytest.mark.parametrize("copy", [lambda f: f / 5000, lambda f: (f / 5000 + 0.3).round(2)])
def test_a_known_channel_that_is_the_target_rescaled_leaks(copy):
    frame = drive(7).rename(columns={"c1": "Penetration", "c3": "Thrust"})
    known = frame[["Thrust", "Penetration"]]
    assert leaks(known.assign(**{"Face pressure": copy(frame.Thrust)}), "Thrust") == {
        "Face pressure"
    }


def test_a_known_cause_stays_however_closely_the_target_follows_it():
    frame = drive(7).rename(columns={"c1": "Penetration", "c2": "UCS", "c5": "Face pressure"})
    causes, noise = frame[["Penetration", "UCS", "Face pressure"]], np.random.default_rng(0)
    for law in (
        900 * causes.Penetration,
        200 * causes.UCS + 50,
        5000 * causes["Face pressure"] * noise.normal(1, 0.01, len(frame)),
    ):
        assert leaks(causes.assign(Thrust=law), "Thrust") == set()


def test_the_vocabulary_knows_what_is_computed_from_what():
    names = [
        "RPM",
        "Advance rate",
        "Thrust",
        "Torque",
        "Penetration",
        "FPI",
        "TPI",
        "Specific energy",
    ]
    frame = with_indices(drive(8)).drop(columns="c5").set_axis(names, axis=1).iloc[:5]
    assert leaks(frame, "Advance rate") == {"Penetration", "FPI", "TPI", "Specific energy"}
    assert leaks(frame, "Penetration") == {"Advance rate", "FPI", "TPI", "Specific energy"}
    assert leaks(frame, "Torque") == {"TPI", "Specific energy"}


def lawful(rows=400):
    """Simulated: y follows a and b with 5% noise, and c bears on nothing."""
    rng = np.random.default_rng(11)
    ground = np.repeat(rng.uniform(40, 160, rows // 25), 25)
    frame = pd.DataFrame(
        {"a": ground, "b": rng.uniform(3, 12, rows), "c": rng.uniform(1, 2, rows)}
    ).round(2)
    return frame.assign(y=(31 * frame.a * frame.b**0.6 * rng.normal(1, 0.05, rows)).round(1))


@pytest.mark.parametrize("kind", LEAKS)
def test_a_nameless_leak_goes_and_the_true_inputs_stay(kind):
    frame = lawful()
    frame.insert(3, "z", LEAKS[kind](frame.y, frame.b))
    assert leaking(frame) == {"z"}


def test_an_identity_with_a_factor_for_each_machine_is_found():
    frame = drive(9).assign(machine=np.where(np.arange(400) % 5 < 3, "east", "west"))
    frame["d"] = frame.c3 / frame.c2 / frame.machine.map({"east": 35, "west": 56})
    assert leaks(frame, "c3") == {"d"}


def test_a_name_can_show_that_a_column_is_computed_from_the_target():
    frame = drive(10).rename(columns={"c3": "drag", "c5": "drag per area", "c1": "drag area"})
    assert leaks(frame, "drag") == {"drag per area"}


@pytest.mark.parametrize("noise", [0, 0.02])
def test_a_smooth_a_stepped_or_a_periodic_cause_is_no_echo(noise):
    rng, place = np.random.default_rng(12), np.arange(420)
    causes = {
        "wave": 3 + np.sin(place / 15),
        "walk": 9 + rng.normal(0, 0.1, 420).cumsum(),
        "steps": np.repeat(rng.uniform(1, 3, 14), 30),
        "trials": 1 + place % 14 / 10,
    }
    for cause in causes.values():
        frame = pd.DataFrame({"x": cause, "other": rng.uniform(1, 1.2, 420)}).round(4)
        frame["y"] = 2.3 * frame.x**2 * frame.other * rng.normal(1, noise, 420)
        assert leaking(frame) == set()


def test_a_straight_line_in_one_input_is_a_law_unless_its_slope_converts_units():
    frame = drive(13).apply(np.random.default_rng(13).permutation)
    assert leaks(frame.assign(y=2.3 * frame.c2 + 1), "y") == set()
    assert leaks(frame[["c2"]].assign(y=10 * frame.c2), "y") == set()
    assert leaks(frame.assign(y=0.06 * frame.c2), "y") == {"c2"}


def test_classes_that_cause_the_target_are_no_leak():
    rng = np.random.default_rng(14)
    frame = pd.DataFrame({"kind": rng.choice(list("abc"), 300), "x": rng.uniform(1, 1.2, 300)})
    assert leaking(frame.assign(y=frame.kind.map({"a": 3, "b": 5, "c": 9}) * frame.x)) == set()


def test_a_product_law_of_ground_and_machine_is_no_leak():
    rng = np.random.default_rng(15)
    strength, rate, diameter = rng.uniform([40, 3, 4], [200, 12, 10], (300, 3)).T.round(1)
    frame = {"UCS (MPa)": strength, "Thrust (kN)": strength * rate * diameter}
    frame |= {"Penetration (mm/rev)": rate, "Diameter (m)": diameter, "K": rng.random(300)}
    assert leaking(frame, "Thrust") == set()


def test_a_copy_is_found_in_a_dozen_rows():
    frame = lawful().iloc[::33]
    assert leaking(frame.assign(z=frame.y / 9.81)) == {"z"}


def test_a_laws_leading_term_is_no_copy_wherever_the_target_stands():
    rng = np.random.default_rng(16)
    a, b, c = rng.uniform(1, [100, 5, 5], (300, 3)).T
    assert leaking({"a": a, "y": a * b, "b": b}) == set()
    assert leaking({"k": 1 * (b > 2.5), "c": c, "y": 10 * (b > 2.5) + c}) == set()
    assert leaking({"a": a, "b": b, "c": c, "y": (a + b + c) * rng.normal(1, 0.01, 300)}) == set()
