"""A user who works whatever control is in sight, at random and without waiting."""

import random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QTabBar,
    QWidget,
)

from tbmgui.ui.widgets.chart import ChartView
from tbmgui.ui.workbench import PAGES

TYPED = (
    *("", "0", "1", "2", "3", "0,5", "1.5", "-4", "12", "1,234", "1e9", "95"),
    *("kN", "MPa", "m", "mm/min", "furlong", "8.03 m", "D", "q", "F", "v/n", "a*UCS + b"),
    *("a*v^b", "1/(v - 50)", "((", "<b>x", "=1+1", "推力", "lambda"),
)
KEYS = (Qt.Key.Key_Plus, Qt.Key.Key_Minus, Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Home)
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class RestlessUser:
    def __init__(self, window, seed):
        self.window = window
        self.random = random.Random(seed)
        self.last = ""  # the control that was worked
        self.ways = {
            QAbstractButton: self._press,
            QComboBox: self._choose,
            QLineEdit: self._type,
            QTabBar: self._turn_page,
            QAbstractItemView: self._edit_cell,
            ChartView: self._drag,
        }

    def change_tab(self):
        self.window.workbench.go_to(self.random.choice(PAGES).name)

    def work_a_control(self):
        bench = self.window.workbench
        in_sight = [
            (widget, way)
            for widget in bench.currentWidget().findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and not isinstance(widget, QHeaderView)
            for kind, way in self.ways.items()
            if isinstance(widget, kind)
        ]
        if in_sight:
            widget, way = self.random.choice(in_sight)
            self.last = f"{bench.page.name}: {type(widget).__name__}"
            way(widget)

    def _press(self, button):
        menu = button.menu() if hasattr(button, "menu") else None
        if menu is None:
            button.click()
            return
        menu.aboutToShow.emit()
        if menu.actions():
            self.random.choice(menu.actions()).trigger()

    def _choose(self, box):
        if box.count():
            box.setCurrentIndex(self.random.randrange(box.count()))
            box.activated.emit(box.currentIndex())

    def _type(self, line):
        if not line.isReadOnly():
            line.selectAll()
            line.insert(self.random.choice(TYPED))
            QTest.keyClick(line, Qt.Key.Key_Return)

    def _turn_page(self, bar):
        page = self.random.randrange(bar.count() or 1)
        if bar.isTabEnabled(page) and bar.isTabVisible(page):
            bar.setCurrentIndex(page)

    def _edit_cell(self, view):
        place = self._somewhere(view)
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, place)
        QTest.keyClick(view, self.random.choice((Qt.Key.Key_Space, Qt.Key.Key_F2)))
        for editor in view.viewport().findChildren(QWidget):
            if editor.isVisible() and isinstance(editor, QComboBox | QLineEdit):
                (self._choose if isinstance(editor, QComboBox) else self._type)(editor)
                break
        if popup := QApplication.activePopupWidget():
            popup.close()

    def _drag(self, chart):
        held = self.random.choice((PLAIN, Qt.KeyboardModifier.ShiftModifier))
        plot = chart.plot
        start, end = self._somewhere(plot), self._somewhere(plot)
        QTest.mousePress(plot.viewport(), LEFT, held, start)
        QTest.mouseMove(plot.viewport(), end)
        QTest.mouseRelease(plot.viewport(), LEFT, held, end)
        QTest.keyClick(chart, self.random.choice(KEYS))

    def _somewhere(self, view):
        size = view.viewport().size()
        return QPoint(*(self.random.randrange(1, max(side, 2)) for side in size.toTuple()))


def answer_dialogs(replace, log):
    """Whatever asks for a file gets the log, and other dialogs are dismissed."""
    for name, reply in {
        "getOpenFileName": (str(log), ""),
        "getOpenFileNames": ([str(log)], ""),
        "getSaveFileName": ("", ""),
        "getExistingDirectory": "",
    }.items():
        replace(QFileDialog, name, lambda *_a, reply=reply, **_k: reply)
    for kind in (QDialog, QFileDialog):
        replace(kind, "exec", lambda _dialog: 0)
    for kind, name in (
        (QMessageBox, "warning"),
        (QMessageBox, "information"),
        (QDesktopServices, "openUrl"),
    ):
        replace(kind, name, lambda *_a: None)
