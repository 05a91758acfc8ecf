"""Collecting garbage on the window's thread, and the slow part of it while the user rests."""

import gc

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from tbmgui.ui.jobs import Jobs

EVERY_MS = 150
REST = 20  # turns in which next to nothing was allocated
OVERDUE = 10  # times the usual wait for a full collection, for a user who never rests


class GarbageCollector(QTimer):
    """A collection on a job's thread would destroy widgets there, which Qt does not survive."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=EVERY_MS)
        self._rested = 0
        gc.disable()
        self.timeout.connect(self.take_turn)
        self.start()

    def take_turn(self) -> None:
        counts, limits = gc.get_count(), gc.get_threshold()
        young, middle, old = (count > most for count, most in zip(counts, limits, strict=True))
        self._rested = 0 if young else self._rested + 1
        if old and self._rested > REST and _is_busy():  # NumPy works without allocating objects
            self._rested = 0
        if old and (self._rested > REST or counts[2] > OVERDUE * limits[2]):
            gc.collect()
        elif young:
            gc.collect(1 if middle else 0)


def _is_busy() -> bool:
    windows = QApplication.topLevelWidgets()
    return not all(jobs.idle() for window in windows for jobs in window.findChildren(Jobs))
