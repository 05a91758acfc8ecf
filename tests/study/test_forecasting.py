"""The forecast from a study and a geologist's table."""

import numpy as np
import pytest

from tbmgui.basics.problems import Refusal
from tbmgui.evaluation.scores import score
from tbmgui.exhibits.forecast import forecast_listing, forecast_summary
from tbmgui.study.forecasting import outlook, replayed, with_plan, with_setting, with_utilisation
from tests.put_to_work import fitted, log, of_rate, of_torque, opened, table, torque
from tests.real_studies import yinsong

GROUND = "From (m),To (m),UCS (MPa),Lithology\n2198,2798,100,Granite\n2798,3198,150,Gneiss\n"


def ahead(contents, text=GROUND, **plan):
    return with_plan(contents, ahead=table(text), **plan)


def test_boring_hours_and_days_match_a_hand_calculation():
    contents = ahead(of_rate(), utilisation=50)
    found = outlook(contents)
    hardest = found.points.classes.names[-1]
    # 600 m at 60 mm/min and 400 m at 40 mm/min.
    hours = found.schedule.total_hours
    assert hours.likely == pytest.approx(600 / 3.6 + 400 / 2.4, rel=0.005)
    assert hours.shortest < hours.likely < hours.longest
    days = outlook(with_utilisation(contents, hardest, 25)).schedule.total_days.likely
    assert days == pytest.approx(600 / 3.6 / 12 + 400 / 2.4 / 6, rel=0.005)


def test_low_and_high_ground_widen_the_hours():
    text = "From (km),To (km),UCS min (MPa),UCS (MPa),UCS max (MPa)\n2.198,2.798,80,100,150\n"
    hours = outlook(ahead(of_rate(), text)).schedule.total_hours
    by_hand = [600 / (0.06 * 6000 / ucs) for ucs in (80, 100, 150)]
    assert [hours.shortest, hours.likely, hours.longest] == pytest.approx(by_hand, rel=0.005)


def test_metres_without_geology_are_owned_up_to():
    contents = ahead(
        of_rate(), "From (m),To (m),UCS (MPa)\n2298,2398,100\n2398,2448,\n2500,2600,100\n"
    )
    said = forecast_summary(contents.run, outlook(contents))
    assert "200 m take 55" in said and "202 m have no geology" in said


def test_rings_are_counted_whole_and_need_their_length():
    rows = log().drop(columns="Chainage (m)").assign(Ring=np.arange(1, 601))
    text = "From ring,To ring,UCS (MPa)\n701,800,100\n801,900,150\n"
    contents = ahead(fitted(opened(rows), "Advance rate", ["UCS"], "a/UCS"), text)
    assert "ring length" in " ".join(outlook(contents).notes)
    hours = outlook(with_plan(contents, ring_length=1.5)).schedule.total_hours.likely
    assert hours == pytest.approx(150 / 3.6 + 150 / 2.4, rel=0.005)


def test_a_setting_is_used_in_its_own_class_only():
    contents = ahead(of_torque())
    before = outlook(contents).forecast
    after = outlook(with_setting(contents, "Granite", "Penetration", 8)).forecast
    assert after.predicted[after.end <= 2798][-1] == pytest.approx(torque(100, 8, 1), rel=0.1)
    assert after.predicted[-1] == before.predicted[-1]


def test_new_ground_and_a_new_machine_are_flagged():
    text = (
        "From (m),To (m),UCS (MPa),Lithology,Diameter (m)\n3000,3100,100,Granite,8\n"
        "3100,3200,300,Granite,8\n3200,3300,100,Basalt,8\n3300,3400,100,Granite,10\n"
    )
    contents = ahead(of_torque(), text, from_face=False)
    reaches = forecast_listing(contents.run, outlook(contents)).frame
    assert reaches["Beyond the data"].tolist() == ["", "yes", "yes", "yes"]


def test_a_model_that_only_explains_names_the_reason():
    contents = fitted(opened(), "Torque", ["Thrust", "Penetration"], "a*F*sqrt(p)")
    with pytest.raises(Refusal, match=r"only explains\. It needs Thrust"):
        outlook(ahead(contents))


def test_a_missing_input_of_the_ground_is_named():
    with pytest.raises(Refusal, match=r"lacks.*Lithology"):
        outlook(ahead(of_torque(), "From (m),To (m),UCS (MPa)\n2198,2798,100\n"))


def test_a_setting_against_mechanics_is_refused():
    contents = ahead(fitted(opened(), "Thrust", ["Penetration"], "a + b*p"))
    with pytest.raises(Refusal, match="against mechanics with Penetration"):
        outlook(with_setting(contents, "", "Penetration", 8))


def test_another_formula_of_the_same_run_is_replayed_afresh():
    first, errors = of_rate().run, []
    second = fitted(opened(), "Advance rate", ["UCS"], "a + b*UCS").run.changed(made=first.made)
    for run in (first, second):
        found = replayed(of_rate().with_run(run))
        errors.append(score(found.measured, found.predicted).rmse)
    assert errors[1] > 2 * errors[0]


@pytest.mark.parametrize("target", ["Total F", "Total T"])
def test_on_yinsong_the_forecast_beats_both_plain_ones_and_its_band_holds(data, target):
    found = replayed(yinsong(data, target))
    ours, *plain = (
        score(found.measured, made).r2
        for made in (found.predicted, found.class_mean, found.last_mean)
    )
    assert found.reach == 100
    assert ours > max(plain)
    assert 0.85 <= found.coverage <= 0.95


def test_a_log_loaded_as_the_ground_ahead_is_refused():
    rows = "".join(f"{2200 + step / 100},100\n" for step in range(50_001))
    with pytest.raises(Refusal, match="and the limit is 100,000"):
        outlook(ahead(of_rate(), "Chainage (m),UCS (MPa)\n2199,100\n" + rows))
