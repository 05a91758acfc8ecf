import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tbmgui.study.importing import imported
from tbmgui.study.study import Study
from tbmgui.ui.tabs import importing
from tbmgui.ui.tabs.importing import ImportTab

LOG = "Chainage (m),Thrust (kN),Torque (kNm),Oil\n5,9000,1500,1\n15,9100,1600,2\n25,9200,1700,3\n"
GROUND = "From,To,Lithology,Rock class\n0,10,granite,IIIa\n10,20,shale,IV\n"


@pytest.fixture
def write(tmp_path):
    def written(text, name="log.csv"):
        (tmp_path / name).write_text(text)
        return [tmp_path / name]

    return written


@pytest.fixture
def tab(open_tab, settle, write):
    tab = open_tab(ImportTab)
    tab.open_logs(write("Report\n" + LOG))
    settle(tab)
    return tab


def shown(tab):
    return tab.rows.cells.frame


def add_ground(tab, settle, paths):
    tab.pages.setCurrentWidget(tab.geology)
    tab.geology.add(paths)
    settle(tab)


def test_the_table_its_notes_and_the_choices_taken_are_shown(tab):
    assert shown(tab)["Torque (kN·m)"].tolist() == [1500, 1600, 1700]
    assert tab.notes.toPlainText() == "Title rows above the data left out: 1."
    assert tab.reading.header_rows.placeholderText() == "2 (found)"


def test_a_changed_choice_reads_again_and_can_be_undone(tab, settle):
    tab.reading.header_rows.setText("3")
    tab.reading.header_rows.editingFinished.emit()
    settle(tab)
    assert list(shown(tab))[:2] == ["5", "9000"]
    tab.session.undo()
    settle(tab)
    assert len(shown(tab)) == 3
    assert tab.reading.header_rows.text() == ""


def test_pasted_cells_ask_their_question_in_place(tab, settle):
    QGuiApplication.clipboard().setText("Ring\tThrust (kN)\n1\t1,234\n2\t2,345\n")
    tab.paste()
    settle(tab)
    assert "1,234 may be 1234 or 1.234" in tab.questions.banner.text()
    tab.questions.buttons[1].click()
    settle(tab)
    assert tab.questions.isHidden()
    assert imported(tab.contents).values("Thrust").tolist() == [1.234, 2.345]


def test_a_refused_file_leaves_the_study_and_can_be_read_another_way(tab, settle, write):
    tab.open_logs(write("a|b\nx|2\ny|4\n", "odd.txt"))
    settle(tab)
    before = tab.contents
    tab.reading.choices["separator"].pick(";")
    settle(tab)
    assert "odd.txt: It holds no table of numbers" in tab.problem
    assert tab.contents is before
    tab.reading.choices["separator"].pick("|")
    settle(tab)
    assert not tab.problem
    assert shown(tab)["b"].tolist() == [2, 4]


def test_giving_up_on_a_refused_file_shows_the_study_again(tab, settle, write):
    tab.open_logs(write("", "empty.csv"))
    settle(tab)
    assert tab.problem == "empty.csv: It is empty."
    tab.cancel.click()
    settle(tab)
    assert (tab.problem, len(shown(tab))) == ("", 3)


def test_large_logs_wait_for_their_columns(open_tab, settle, write, monkeypatch):
    monkeypatch.setattr(importing, "LARGE", 10)
    tab = open_tab(ImportTab)
    tab.open_logs([write(LOG)[0].parent])
    settle(tab)
    assert tab.contents.site is None
    assert tab.picker.kept() == ("Chainage", "Thrust", "Torque")
    tab.picker.list.item(2).setCheckState(Qt.CheckState.Unchecked)
    tab.confirm.click()
    settle(tab)
    assert list(shown(tab)) == ["Chainage (m)", "Thrust (kN)"]


def test_more_logs_keep_the_geology(tab, settle, write):
    add_ground(tab, settle, write(GROUND, "ground.csv"))
    tab.add_logs(write(LOG + "7,9300,1800,4\n", "more.csv"))
    settle(tab)
    assert "3 of 4 rows match" in tab.geology.note.text()
    marks = {mark.label: mark for mark in tab.geology.strip.chart.marks}
    assert marks["unmatched row"].x.tolist() == [25]
    assert (marks["shale"].base[0], marks["shale"].height[0]) == (10, 10)


def test_rock_properties_are_typed_pasted_doubted_and_edited(tab, settle, write, qtbot):
    add_ground(tab, settle, write(GROUND, "ground.csv"))
    page = tab.geology
    page.type_in.click()
    settle(tab)
    assert [row[:2] for row in page.editor.cells()[1:3]] == [["granite", "III"], ["shale", "IV"]]
    page.use.click()
    assert "at least one value" in tab.problem
    QGuiApplication.clipboard().setText("0,004\r\n0,002\r\n")
    page.editor.setCurrentCell(1, 4)
    qtbot.keyClick(page.editor, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    page.use.click()
    settle(tab)
    assert "Shear modulus is about 0.003 GPa" in page.note.text()
    page.change.click()
    page.editor.item(1, 4).setText("20")
    page.use.click()
    settle(tab)
    assert imported(tab.contents).values("Shear modulus")[:2].tolist() == [20, 0.002]


def test_a_join_that_fails_can_be_mended_by_choosing_its_columns(tab, settle, write):
    add_ground(tab, settle, write("a,b,UCS\n0,10,50\n10,30,60\n", "ground.csv"))
    assert "ground.csv: It cannot be joined" in tab.problem
    for name, column in (("start", "a"), ("end", "b")):
        tab.geology.rules[name].pick(column)
        settle(tab)
    assert imported(tab.contents).values("UCS").tolist() == [50, 60, 60]
    tab.geology.remove.click()
    settle(tab)
    assert len(imported(tab.contents).columns) == 4


def test_tracks_zoom_together_and_keep_their_zoom(tab, settle):
    page = tab.tracks
    tab.pages.setCurrentWidget(page)
    settle(tab)
    assert [pick.value() for pick in page.picks] == ["Thrust", "Torque", "Oil"]
    page.views[1].plot.setXRange(10, 20, padding=0)
    page.picks[2].pick("Thrust")
    settle(tab)
    assert page.views[2].chart.marks[0].y.tolist() == [9000, 9100, 9200]
    assert page.views[2].plot.canvas.viewRange()[0] == pytest.approx([10, 20], abs=0.2)


def test_tracks_open_on_the_whole_log_and_are_coloured_by_the_ground(tab, settle, write):
    add_ground(tab, settle, write(GROUND, "ground.csv"))
    page = tab.tracks
    tab.pages.setCurrentWidget(page)
    settle(tab)
    page.colour.pick("Rock class")
    settle(tab)
    assert page.views[0].plot.canvas.viewRange()[0] == pytest.approx([5, 25], abs=1)
    marks = {mark.label: mark.x.tolist() for mark in page.views[2].chart.marks}
    assert marks == {"III": [5], "IV": [15]}
    assert [mark.x.tolist() for mark in page.views[0].chart.marks] == [[25], [5], [15]]


def test_one_lithology_is_profiled_and_selected(tab, settle, write):
    add_ground(tab, settle, write(GROUND, "ground.csv"))
    page = tab.columns
    tab.pages.setCurrentWidget(page)
    settle(tab)
    page.group.pick("Lithology: shale (1)")
    settle(tab)
    assert page.profile.table.cells.frame.set_index("Column")["Mean"]["Thrust"] == 9100
    page.select.click()
    assert tab.session.selection.tolist() == [1]


def test_a_reopened_study_asks_for_files_that_are_not_beside_it(tab, settle, tmp_path, monkeypatch):
    (tmp_path / "sent").mkdir()
    tab.session.study.save(tmp_path / "sent" / "drive.tbm")
    tab.session.replace(Study.open(tmp_path / "sent" / "drive.tbm"))
    settle(tab)
    answers = iter([[], [str(tmp_path / "log.csv")]])
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (next(answers), ""))
    tab.reading.choices["decimal"].pick("point")
    settle(tab)
    assert "log.csv" in tab.problem
    tab.reading.choices["decimal"].pick("point")
    settle(tab)
    assert (tab.problem, tab.contents.site.origin.options.decimal) == ("", "point")
