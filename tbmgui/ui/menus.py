"""The menus and their shortcuts."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from tbmgui import __version__
from tbmgui.basics.language import _
from tbmgui.ui.preferences import LANGUAGES
from tbmgui.ui.theme import THEMES

if TYPE_CHECKING:
    from tbmgui.study.study import Study
    from tbmgui.ui.window import MainWindow

Key = QKeySequence.StandardKey


def _add(menu: QMenu, text: str, do: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    if isinstance(keys, str):
        action.setShortcut(QKeySequence(keys))
    else:
        action.setShortcuts(keys)
    action.triggered.connect(lambda: do())
    return action


def _add_choice(
    menu: QMenu, titles: Mapping[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for value, title in titles.items():
        action = group.addAction(menu.addAction(title))
        action.setCheckable(True)
        action.setChecked(value == current)
        action.setData(value)
    group.triggered.connect(lambda action: choose(action.data()))


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        bar, preferences = window.menuBar(), window.preferences

        file = bar.addMenu(_("&File"))
        _add(file, _("&Open logs or a study…"), window.choose_files, Key.Open)
        _add(file, _("Open a &folder of logs…"), window.choose_folder)
        self._recent = file.addMenu(_("Open &recent"))
        self._recent.aboutToShow.connect(self._list_recent)
        _add(file, _("Open the simulated &example"), window.open_example)
        template = _add(file, _("Use this recipe on &new logs…"), self._use_as_template)
        file.addSeparator()
        self.save = _add(file, _("&Save"), lambda: window.documents.save(), Key.Save)
        save_as = _add(file, _("Save &as…"), lambda: window.documents.save_as(), "Ctrl+Shift+S")
        file.addSeparator()
        _add(file, _("&Quit"), window.close, "Ctrl+Q")

        edit = bar.addMenu(_("&Edit"))
        self.undo = _add(edit, _("&Undo"), lambda: window.session.undo(), Key.Undo)
        self.redo = _add(edit, _("&Redo"), lambda: window.session.redo(), Key.Redo)
        edit.addSeparator()
        _add(edit, _("&Paste cells as a new study"), self._paste, Key.Paste)

        study = bar.addMenu(_("&Study"))
        self.train = _add(
            study, _("&Train"), lambda: window.when_ready(window.workbench.train), "Ctrl+T"
        )
        self.recompute = _add(
            study,
            _("&Recompute what is stale"),
            lambda: window.when_ready(window.workbench.recompute),
            "F5",
        )

        view = bar.addMenu(_("&View"))
        themes = {name: _(title) for name, title in THEMES.items()}
        _add_choice(view.addMenu(_("&Theme")), themes, preferences.theme, self._choose_theme)
        languages = view.addMenu(_("&Language"))
        _add_choice(languages, LANGUAGES, preferences.language, self._choose_language)

        manual = bar.addMenu(_("&Help"))
        _add(manual, _("&Manual for this tab"), window.show_manual, "F1")
        _add(manual, _("&Tutorial"), lambda: window.manual.show_page("tutorial.md"))
        _add(manual, _("&About"), self._about)

        self._need_data = (template, self.save, save_as, self.train)
        for action in (*self._need_data, self.undo, self.redo, self.recompute):
            action.setEnabled(False)

    def follow(self, study: "Study") -> None:
        contents = study.contents
        for action in self._need_data:
            action.setEnabled(contents.site is not None)
        self.recompute.setEnabled(any(map(contents.is_stale, contents.runs_in_use)))
        for action, verb, label in (
            (self.undo, _("&Undo"), study.undo_label),
            (self.redo, _("&Redo"), study.redo_label),
        ):
            action.setEnabled(bool(label))
            action.setText(f"{verb}: {label.replace('&', '&&')}" if label else verb)

    def _list_recent(self) -> None:
        self._recent.clear()
        for name in self._window.preferences.recent:
            action = self._recent.addAction(name.replace("&", "&&"))
            action.triggered.connect(lambda *, name=name: self._window.open_files([Path(name)]))

    def _paste(self) -> None:
        self._window.when_ready(lambda: self._window.documents.paste(), for_logs=True)

    def _use_as_template(self) -> None:
        if paths := self._window.ask_for_files(_("Logs for this recipe")):
            self._window.documents.use_as_template(paths)

    def _choose_theme(self, name: str) -> None:
        self._window.preferences.theme = name

    def _choose_language(self, code: str) -> None:
        self._window.preferences.language = code
        self._window.banner.say(
            "The language changes when tbmgui next starts. 语言将在下次启动时更改。",
            action="OK",
            then=lambda: self._window.banner.say(""),
        )

    def _about(self) -> None:
        text = _(
            "Formulas for a tunnel boring machine's thrust, torque and penetration rate, from"
            " site logs. It uses Qt under the LGPL, and no network.\n\n"
            "The Chinese translation is model-made."
        )
        QMessageBox.about(self._window, _("About"), f"tbmgui {__version__}\n\n{text}")
