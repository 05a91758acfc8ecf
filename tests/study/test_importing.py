import zipfile

import numpy as np
import pandas as pd
import pytest

from tbmgui.basics.problems import Refusal
from tbmgui.cleaning.cycles import CycleRules
from tbmgui.logs.options import ReadOptions
from tbmgui.study.contents import Contents
from tbmgui.study.importing import (
    from_logs,
    imported,
    is_continuous,
    located,
    reread,
    with_geology,
    with_more_logs,
    with_site,
)
from tbmgui.study.storage import read_study, write_study

HEADER = "Date;Chainage (m);Thrust (kN)\n"


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return written


@pytest.fixture
def site(write):
    log = write("week1.csv", HEADER + "28/03/2024;5;9.100\n29/03/2024;15;9.200\n")
    ground = write("ground.csv", "From,To,Rock class\n0,10,III\n10,40,IV\n")
    return from_logs([log], ReadOptions(decimal="comma"), [ground])


def test_next_weeks_file_is_read_by_the_same_choices_and_joined(site, write):
    later = reread(site, [write("week2.csv", HEADER + "03/04/2024;25;9.300\n")])
    table = imported(Contents(site=later))
    assert [table.values(name)[0] for name in ("Date", "Thrust", "Rock class")] == [
        pd.Timestamp("2024-04-03"),
        9300,
        4,
    ]
    assert later.revision != site.revision


def test_a_saved_study_takes_more_logs_without_its_first_files(site, write, tmp_path):
    write_study(Contents(site=site), tmp_path / "drive.tbm")
    (tmp_path / "week1.csv").unlink()
    more = write("week2.csv", HEADER + "29/03/2024;15;9.200\n30/03/2024;25;9.300\n")
    longer = with_more_logs(read_study(tmp_path / "drive.tbm").site, [more])
    assert imported(Contents(site=longer)).values("Thrust").tolist() == [9100, 9200, 9300]


def test_rows_picked_by_hand_outlast_new_geology_but_not_new_rows(site, write):
    contents = Contents(site=site)
    contents = contents.with_recipe(cleaning=contents.recipe.cleaning.changed(dropped_rows=(1,)))
    bare = with_site(contents, with_geology(site, 0, None))
    assert bare.recipe.cleaning.dropped_rows
    assert bare.revision != contents.revision
    later = reread(site, [write("week2.csv", HEADER + "30/03/2024;25;9.300\n")])
    assert not with_site(contents, later).recipe.cleaning.dropped_rows


def test_a_log_of_seconds_is_summarised_across_its_files(tmp_path, monkeypatch):
    boring = np.tile(np.r_[np.zeros(100), np.ones(300)], 3)
    log = pd.DataFrame(
        {
            "Time": pd.date_range("2024-03-20", periods=len(boring), freq="s"),
            "Thrust (kN)": boring * np.repeat([9000, 10000, 11000], 400),
            "Advance rate (mm/min)": boring * 50,
        }
    )
    log[:650].to_csv(tmp_path / "a.csv", index=False)
    log[650:].to_csv(tmp_path / "b.csv", index=False)
    assert is_continuous(from_logs([tmp_path]).log)
    cycles = from_logs([tmp_path], cycles=CycleRules()).log
    assert cycles.values("Thrust").tolist() == [9000, 10000, 11000]
    assert not is_continuous(cycles)
    monkeypatch.setattr("tbmgui.logs.reading._ROWS_AT_ONCE", 37)
    assert from_logs([tmp_path], cycles=CycleRules()).log.frame.equals(cycles.frame)


def test_without_logs_the_refusal_says_what_to_do():
    with pytest.raises(Refusal, match="Import tab"):
        imported(Contents())


def test_a_saved_study_names_its_files_and_not_their_folders(site, tmp_path):
    write_study(Contents(site=site), tmp_path / "drive.tbm")
    with zipfile.ZipFile(tmp_path / "drive.tbm") as archive:
        assert not any(tmp_path.name.encode() in archive.read(n) for n in archive.namelist())
    origin = read_study(tmp_path / "drive.tbm").site.origin
    assert located(origin, tmp_path) == site.origin
    assert located(origin, tmp_path / "elsewhere") is None


def test_geology_may_be_on_another_sheet_of_the_logs_workbook(tmp_path):
    with pd.ExcelWriter(tmp_path / "site.xlsx") as book:
        for name, columns in {
            "Log": {"Chainage": [5, 15], "Thrust": [9000, 9100], "Torque": [1500, 1600]},
            "Cutters": {"Cutter": [7, 8], "Wear": [3, 4]},
            "Ground": {"From": [0, 10], "To": [10, 20], "UCS": [80, 90]},
        }.items():
            pd.DataFrame(columns).to_excel(book, sheet_name=name, index=False)
    site = from_logs([tmp_path / "site.xlsx"], geology=[tmp_path / "site.xlsx"])
    assert imported(Contents(site=site)).values("UCS").tolist() == [80, 90]
