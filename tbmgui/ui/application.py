"""Starting Qt, and keeping its event loop responsive beside Python threads."""

import builtins
import os
import sys
from importlib.resources import files
from pathlib import Path

import platformdirs

from tbmgui.basics.problems import Refusal


def open_window(paths: list[Path], *, example: bool, platform: str | None) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not (platform or any(map(os.environ.get, screens))):
        raise Refusal(
            "There is no display to open the window on. `tbmgui fit` does the same job without"
            " one: see `tbmgui fit --help`."
        )
    start_qt(platform)
    from tbmgui.ui.errors import report_unexpected_errors
    from tbmgui.ui.window import MainWindow

    home = platformdirs.user_config_path("tbmgui", appauthor=False)
    window = MainWindow(home)
    report_unexpected_errors(window, home / "errors.log")
    window.show()
    if example:
        window.open_example()
    elif paths:
        window.open_files(paths)
    from PySide6.QtWidgets import QApplication

    return QApplication.exec()


def start_qt(platform: str | None) -> None:
    # Imported here, so that a machine without Qt's libraries still hears that it has no display.
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from tbmgui.ui.garbage import GarbageCollector

    # For its `__feature__` option, unused here, PySide reads the source of every module that is
    # imported after it, which slows the loading by a quarter.
    builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)
    application = QApplication(["tbmgui", *(["-platform", platform] if platform else [])])
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(files("tbmgui.resources") / "icon.svg")))
    # The window waits this long for the interpreter each time that a job holds it.
    sys.setswitchinterval(0.0002)
    GarbageCollector(application)
