"""The tabs, each marked with its state and built when it is first looked at."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from tbmgui.basics.language import N_, _
from tbmgui.study.status import State, states
from tbmgui.ui.session import Session
from tbmgui.ui.tab import Tab
from tbmgui.ui.widgets.layout import label

if TYPE_CHECKING:
    from tbmgui.ui.tabs.train import TrainTab

SomeTab = TypeVar("SomeTab", bound=Tab)


class Page(NamedTuple):
    name: str
    source: str  # "module:class" of its tab
    manual: str

    @property
    def tab(self) -> type[Tab]:
        """The first call loads the tab's libraries."""
        kind: type[Tab] = resolve_name(f"tbmgui.ui.tabs.{self.source}")
        return kind


PAGES = (
    Page(N_("Import"), "importing:ImportTab", "site-files.md"),
    Page(N_("Dimensions"), "dimensions:DimensionsTab", "dimensions.md"),
    Page(N_("Clean"), "clean:CleanTab", "cleaning.md"),
    Page(N_("Features"), "features:FeaturesTab", "features.md"),
    Page(N_("Train"), "train:TrainTab", "training.md"),
    Page(N_("Compare"), "compare:CompareTab", "models.md"),
    Page(N_("Predict"), "predict:PredictTab", "predicting.md"),
    Page(N_("Export"), "export:ExportTab", "exports.md"),
)
SIGNS: dict[State, tuple[str, str]] = {
    "to do": ("○", N_("To do")),
    "done": ("✓", N_("Done")),
    "stale": ("↻", N_("Stale: something upstream has changed")),
    "problem": ("✖", N_("Has a problem")),
}
# Fusion's outline of an empty box cannot be seen in the dark theme.
STYLE = """
Workbench > QTabBar::tab {min-width: 104px; min-height: 28px}
QAbstractItemView::indicator:unchecked {border: 1px solid #8c8c8c; width: 12px; height: 12px}
"""


class Workbench(QTabWidget):
    """Until `open_all`, only the first tab is built; the others wait for their libraries."""

    entered = Signal()
    tab_built = Signal(str, QWidget)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.built: dict[str, Tab] = {}
        self._holders: dict[str, QVBoxLayout] = {}
        self._all_open = False
        self._notices: list[QWidget] = []
        self.setDocumentMode(True)
        self.tabBar().setExpanding(False)
        self.setStyleSheet(STYLE)
        for place, page in enumerate(PAGES):
            holder = QWidget()
            self._holders[page.name] = QVBoxLayout(holder)
            self._holders[page.name].setContentsMargins(0, 0, 0, 0)
            if place:
                self._notices.append(notice := label(_("Loading…")))
                self._holders[page.name].addWidget(notice, alignment=Qt.AlignmentFlag.AlignCenter)
            self.addTab(holder, "")
            keys = QShortcut(QKeySequence(f"Ctrl+{place + 1}"), self)
            keys.activated.connect(lambda name=page.name: self.go_to(name))
        self.currentChanged.connect(lambda place: self._build(PAGES[place]))
        session.changed.connect(self._mark_states)
        session.tab_wanted.connect(self.go_to)
        self._mark_states()

    @property
    def page(self) -> Page:
        return PAGES[self.currentIndex()]

    def go_to(self, name: str) -> None:
        self.setCurrentIndex([page.name for page in PAGES].index(name))
        self._build(self.page)
        self.entered.emit()

    def prepare(self) -> None:
        """Build the first tab while the user is still looking for a file."""
        self._build(PAGES[0])

    def open_all(self) -> None:
        self._all_open = True
        while self._notices:
            notice = self._notices.pop()
            notice.hide()
            notice.deleteLater()
        self._build(self.page)

    def show_tab(self, kind: type[SomeTab]) -> SomeTab:
        self.go_to(next(page.name for page in PAGES if page.tab is kind))
        tab = self.built[self.page.name]
        assert isinstance(tab, kind)
        return tab

    def train(self) -> None:
        self._training().train()

    def recompute(self) -> None:
        self._training().recompute()

    def _training(self) -> TrainTab:
        from tbmgui.ui.tabs.train import TrainTab

        return self.show_tab(TrainTab)

    def _build(self, page: Page) -> None:
        if page.name not in self.built and (self._all_open or page is PAGES[0]):
            tab = self.built[page.name] = page.tab(self.session)
            tab.problem_changed.connect(self._mark_states)
            self._holders[page.name].addWidget(tab)
            self.tab_built.emit(page.name, tab)
            tab.show()

    def _mark_states(self) -> None:
        known = states(self.session.contents)
        for place, page in enumerate(PAGES):
            troubled = page.name in self.built and self.built[page.name].problem
            sign, meaning = SIGNS["problem" if troubled else known[page.name]]
            self.setTabText(place, f"{sign}  {_(page.name)}")
            self.setTabToolTip(place, f"{_(meaning)} (Ctrl+{place + 1})")
