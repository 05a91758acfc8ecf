"""Loading the libraries behind the window: first those that open a log, then the rest."""

import gc
from importlib import import_module

from tbmgui.basics.progress import Progress

# Otherwise the first job to need one would wait for it. In small steps, since closing waits too.
_ON_DEMAND = (
    "tbmgui.ui.widgets.plot",
    "scipy.special",
    "scipy.optimize",
    "scipy.stats",
    "sklearn",
    "sklearn.tree",
    "matplotlib",
    "tbmgui.export.pdf",
    "tbmgui.export.workbook",
)


def load_for_logs(progress: Progress) -> None:
    for name in ("pandas", "sympy", "tbmgui.ui.documents"):
        import_module(name)
        _loaded(progress)


def load_the_rest(progress: Progress) -> None:
    from tbmgui.dimensions.units import parse_unit
    from tbmgui.ui.workbench import PAGES

    parse_unit("m")  # the first loads the definitions of them all
    _loaded(progress)
    for name in _ON_DEMAND:
        import_module(name)
        _loaded(progress)
    for page in PAGES:
        page.tab  # noqa: B018
        _loaded(progress)
    _typeset_once()
    _loaded(progress)


def _typeset_once() -> None:
    """matplotlib builds its grammar of equations at the first, and that too is to be frozen."""
    from tbmgui.expressions.layout import equation
    from tbmgui.expressions.parser import parse
    from tbmgui.expressions.typeset import picture

    picture(equation("y", parse("x")))


def _loaded(progress: Progress) -> None:
    gc.freeze()  # walking the libraries' objects in a collection would stall the window
    progress(0, "")
