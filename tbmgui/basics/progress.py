"""The plain callback through which a long computation reports, and is cancelled."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")

# Takes the share done (0 to 1) and what is being done. Raises Cancelled to end the work.
Progress = Callable[[float, str], None]


class Cancelled(Exception):
    """The user gave up on the computation."""


def silent(done: float, doing: str) -> None:
    """Report to nobody."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a step that fills the stretch from `start` to `end` of the whole."""
    return lambda done, doing: progress(start + (end - start) * done, doing)


def awaited(work: Callable[[], Result], tick: Callable[[], None]) -> Result:
    """For a library's long call, which cannot report. On Cancel it is left to run out by itself."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.1).done:
        tick()
    return outcome.result()
