"""The main window. It shows at once; the science, and the tabs, load behind it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEventLoop, QSettings, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QStackedWidget

from tbmgui.basics.language import _
from tbmgui.ui.activity import Activity
from tbmgui.ui.jobs import Jobs
from tbmgui.ui.loading import load_for_logs, load_the_rest
from tbmgui.ui.manual import Manual
from tbmgui.ui.menus import Menus
from tbmgui.ui.preferences import Preferences
from tbmgui.ui.welcome import Welcome
from tbmgui.ui.widgets.banner import Banner
from tbmgui.ui.widgets.layout import column, panel

if TYPE_CHECKING:
    from tbmgui.ui.documents import Documents
    from tbmgui.ui.session import Session
    from tbmgui.ui.workbench import Workbench

FRAME = QSize(16, 48)  # room for the borders and the title bar, unknown until it is shown


class MainWindow(QMainWindow):
    """`home` is the folder for the preferences and the autosaved copies."""

    session: "Session"
    workbench: "Workbench"
    documents: "Documents"

    def __init__(self, home: Path) -> None:
        super().__init__()
        self._home = home
        self.preferences = Preferences(
            QSettings(str(home / "settings.ini"), QSettings.Format.IniFormat, self)
        )
        self.preferences.apply()
        self.jobs = Jobs(self)
        self.takes_logs = False  # it has a study, and the Import tab
        self.ready = False  # it has every tab
        self._waiting: list[Callable[[], object]] = []
        self._may_close = False
        self.banner = Banner()
        self.manual = Manual(self)
        self.welcome = Welcome(self.choose_files, self.open_example, self.open_files)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(panel(column(self.banner, (self._pages, 1))))
        self.activity = Activity(self.jobs)
        self.statusBar().addWidget(self.activity, 1)
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.setWindowTitle("tbmgui[*]")
        self.resize((self.screen().availableSize() - FRAME).boundedTo(QSize(1366, 860)))
        self.restoreGeometry(self.preferences.layout("window"))
        self.welcome.show_recent(self.preferences.recent)
        self._loader = Jobs(self)
        self._loader.start("load", load_for_logs, self._take_logs)

    def when_ready(self, action: Callable[[], object], *, for_logs: bool = False) -> None:
        """Act once every tab has loaded; `for_logs`, once the Import tab has."""
        if self.ready or (for_logs and self.takes_logs):
            action()
        else:
            self.statusBar().showMessage(_("Loading…"))
            self._waiting.append(lambda: self.when_ready(action, for_logs=for_logs))

    def settle(self, patience: float = 900) -> None:
        """For a script: run the event loop until all work is done and shown."""
        deadline, pause = time.monotonic() + patience, QEventLoop()
        while time.monotonic() < deadline:
            QTimer.singleShot(10, pause.quit)
            pause.exec()
            tabs = self.workbench.built.values() if self.takes_logs else ()
            if self._loader.idle() and self.jobs.idle() and all(tab.settled() for tab in tabs):
                QApplication.sendPostedEvents()  # layouts that the last result asked for
                return
        raise TimeoutError(f"The window was busy for over {patience} s.")

    def ask_for_files(self, title: str) -> list[Path]:
        folder = str(Path(self.preferences.recent[0]).parent) if self.preferences.recent else ""
        names, _kind = QFileDialog.getOpenFileNames(self, title, folder)
        return [Path(name) for name in names]

    def choose_files(self) -> None:
        self.open_files(self.ask_for_files(_("Open logs or a study")))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, _("Open a folder of logs")):
            self.open_files([Path(name)])

    def open_files(self, paths: list[Path]) -> None:
        if paths:
            self.when_ready(lambda: self.documents.open_files(paths), for_logs=True)

    def open_example(self) -> None:
        self.when_ready(lambda: self.documents.open_example(), for_logs=True)

    def show_manual(self) -> None:
        in_study = self._pages.currentWidget() is not self.welcome
        self.manual.show_page(self.workbench.page.manual if in_study else "tutorial.md")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_files([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.takes_logs and not self._may_close:
            self.documents.after_saving(self._close_for_good)
            if not self._may_close:
                event.ignore()
                return
        self.preferences.keep_layout("window", self.saveGeometry())
        for jobs in self.findChildren(Jobs):
            jobs.close()
        if self.takes_logs:
            self.documents.autosave.close()
        self.manual.close()
        event.accept()

    def _close_for_good(self) -> None:
        self._may_close = True
        self.close()  # does nothing while a close is already being handled

    def _take_logs(self, _nothing: None) -> None:
        from tbmgui.ui.documents import Documents
        from tbmgui.ui.session import Session
        from tbmgui.ui.workbench import Workbench

        self.session = Session(self.jobs, self)
        self.workbench = Workbench(self.session)
        self.documents = Documents(self, self.workbench, self.banner, self._home)
        self._pages.addWidget(self.workbench)
        self.workbench.entered.connect(lambda: self._pages.setCurrentWidget(self.workbench))
        self.workbench.tab_built.connect(self.preferences.follow_dividers)
        self.session.changed.connect(self._follow_study)
        self.documents.used.connect(self._remember)
        self.takes_logs = True
        self.documents.offer_recovery()
        # The tab first: it is built several times faster while no job wants the interpreter.
        self.workbench.prepare()
        self._loader.start("load", load_the_rest, self._open_all_tabs)
        self._resume()

    def _open_all_tabs(self, _nothing: None) -> None:
        self.workbench.open_all()
        self.ready = True
        self._resume()

    def _resume(self) -> None:
        self.statusBar().clearMessage()
        waiting, self._waiting = self._waiting, []
        for action in waiting:
            action()

    def _follow_study(self) -> None:
        study = self.session.study
        project = study.contents.title_block.project
        name = study.path.name if study.path else project or _("Unsaved study")
        self.setWindowTitle(f"{name}[*] – tbmgui")
        self.setWindowModified(study.unsaved)
        self.menus.follow(study)

    def _remember(self, path: Path) -> None:
        self.preferences.remember(path)
        self.welcome.show_recent(self.preferences.recent)
