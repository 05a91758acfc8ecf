"""Copies of unsaved work, and finding those that a crash left behind."""

import secrets
import threading
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from tbmgui.basics.files import unwritable
from tbmgui.basics.progress import Progress
from tbmgui.study.contents import Contents
from tbmgui.study.storage import write_study
from tbmgui.ui.jobs import Jobs
from tbmgui.ui.session import Session

DELAY_MS = 20_000  # from the first unsaved edit to its copy


def _lock(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone, however old
    return lock


class Autosave(QObject):
    """Each window keeps one copy, locked while the window lives."""

    failed = Signal(object)

    def __init__(self, session: Session, folder: Path) -> None:
        super().__init__(session)
        self._session = session
        self.copy = folder / f"{secrets.token_hex(6)}.tbm"
        self._lock = _lock(self.copy)
        self._copied: Contents | None = None
        self._may_exist = False
        self._writing = threading.Lock()  # a cancelled job may still be finishing its copy
        self.jobs = Jobs(self)  # apart from the session's, which the user can cancel
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.save_now)
        session.changed.connect(self._follow)

    def orphans(self) -> list[Path]:
        """The copies of windows that are gone, newest first."""
        found = []
        for copy in self.copy.parent.glob("[!.]*.tbm"):
            lock = _lock(copy)
            if lock.tryLock(0):
                lock.unlock()
                found.append(copy)
        return sorted(found, key=lambda copy: copy.stat().st_mtime, reverse=True)

    def adopt(self, orphan: Path) -> None:
        """Keep a recovered copy as this window's own, until the work is saved or dropped."""
        self._discard()
        self._lock.unlock()
        self.copy, self._lock = orphan, _lock(orphan)
        self._lock.tryLock(0)
        self._copied, self._may_exist = self._session.contents, True

    def drop(self, orphan: Path) -> None:
        lock = _lock(orphan)
        if lock.tryLock(0):  # unless another window has recovered it meanwhile
            with suppress(OSError):
                orphan.unlink()
            lock.unlock()

    def save_now(self) -> None:
        contents, copy, lock = self._session.contents, self.copy, self._lock
        if not self._session.study.unsaved or contents is self._copied:
            return

        def write(progress: Progress) -> None:
            try:
                copy.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise unwritable(copy, error) from error
            if not lock.isLocked():
                lock.tryLock(0)
            with self._writing:
                write_study(contents, copy, progress)

        def written(_nothing: None) -> None:
            self._copied = contents
            self._follow()

        self._may_exist = True
        self.jobs.start("autosave", write, written, self.failed.emit)

    def close(self) -> None:
        self._timer.stop()
        self._discard()
        self._lock.unlock()

    def _follow(self) -> None:
        if not self._session.study.unsaved:
            self._discard_soon()
        elif not self._timer.isActive() and self._session.contents is not self._copied:
            self._timer.start()

    def _discard_soon(self) -> None:
        """Waiting here for a large copy to be given up, or removed, would stall the window."""
        copy = self.copy

        def remove(progress: Progress) -> None:
            with self._writing, suppress(OSError):
                progress(0, "")  # unless a newer copy is wanted by now
                copy.unlink()

        if self._may_exist:
            self._copied, self._may_exist = None, False
            self.jobs.start("autosave", remove, lambda _nothing: None)

    def _discard(self) -> None:
        self.jobs.close()
        self._copied, self._may_exist = None, False
        with suppress(OSError):
            self.copy.unlink()
