"""The Import tab's forms: how a file is read, its open questions, and which columns to keep."""

from collections.abc import Callable
from functools import partial

from pydantic import ValidationError
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QWidget

from tbmgui.basics.language import N_, _
from tbmgui.logs.options import ReadOptions
from tbmgui.logs.table import Question, Source, Table
from tbmgui.ui.widgets.banner import Banner
from tbmgui.ui.widgets.form import Choice
from tbmgui.ui.widgets.layout import button, column, row, tooltip

_VALUES = {
    "separator": {
        ",": N_("comma"),
        ";": N_("semicolon"),
        "tab": N_("tab"),
        "|": N_("bar"),
        "space": N_("space"),
        "spaces": N_("several spaces"),
    },
    "decimal": {"point": N_("point: 1.5"), "comma": N_("comma: 1,5")},
    "encoding": {
        "utf-8": "UTF-8",
        "utf-8-sig": "UTF-8 (BOM)",
        "utf-16": "UTF-16",
        "gb18030": "GBK",
        "cp1252": "Windows-1252",
    },
    "dates": {
        "day-first": N_("day first"),
        "month-first": N_("month first"),
        "year-first": N_("year first"),
    },
}
Check = Qt.CheckState


class ReadingForm(QWidget):
    """The reading choices. Each that is left automatic shows what was found."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._options = ReadOptions()
        self.choices = {name: Choice() for name in ("sheet", *_VALUES)}
        self.header_rows = QLineEdit()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for name, field in ReadOptions.model_fields.items():
            if field.title:
                editor = self.choices.get(name, self.header_rows)
                editor.setToolTip(tooltip(_(field.description or "")))
                editor.setAccessibleName(_(field.title))
                self._form.addRow(_(field.title), editor)
        for name, choice in self.choices.items():
            choice.chosen.connect(partial(self._choose, name))
        self.header_rows.editingFinished.connect(self._type_header_rows)

    def show_options(self, options: ReadOptions, source: Source | None) -> None:
        """Without a `source`, nothing could be read, and every choice is offered."""
        self._options = options
        taken = source.taken if source else ReadOptions()
        sheets = source.sheets if source else filter(None, [options.sheet])
        offered = {
            name: {v: _(title) for v, title in titles.items()} for name, titles in _VALUES.items()
        }
        offered["sheet"] = {sheet: sheet for sheet in sheets}
        for name, choice in self.choices.items():
            titles, own, found = offered[name], getattr(options, name), getattr(taken, name)
            first = automatic(None if own else titles.get(found, found))
            choice.offer({None: first} | titles | ({own: titles.get(own, own)} if own else {}), own)
        self.header_rows.setText(options.header_rows or "")
        self.header_rows.setPlaceholderText(automatic(taken.header_rows))
        self._form.setRowVisible(self.choices["sheet"], bool(offered["sheet"]))
        self._form.setRowVisible(self.choices["separator"], not taken.sheet)
        is_pasted = source is not None and source.text is not None
        self._form.setRowVisible(self.choices["encoding"], not taken.sheet and not is_pasted)

    def _type_header_rows(self) -> None:
        try:
            self._choose("header_rows", "".join(self.header_rows.text().split()) or None)
        except ValidationError:
            self.header_rows.setText(self._options.header_rows or "")

    def _choose(self, name: str, value: str | None) -> None:
        if value != getattr(self._options, name):
            # Another sheet has its own header and columns.
            dropped = {"header_rows": None, "keep": None} if name == "sheet" else {}
            self._options = self._options.changed(**{name: value}, **dropped)
            self.edited.emit(self._options)


def automatic(found: str | None) -> str:
    return _("{found} (found)").format(found=found) if found else _("automatic")


class QuestionBar(QWidget):
    """The first question that a table leaves open, with a button for each answer."""

    def __init__(self, answered: Callable[[str, str], None]) -> None:
        super().__init__()
        self._answered = answered
        self._question: Question | None = None
        self.banner = Banner()
        tip = _("Read every such cell of the file in this way.")
        self.buttons = [button("", tip, partial(self._answer, at)) for at in range(3)]
        self.setLayout(row((self.banner, 1), *self.buttons))
        self.hide()

    def ask(self, table: Table | None) -> None:
        columns = table.columns if table else ()
        self._question = question = next((c.question for c in columns if c.question), None)
        self.setVisible(question is not None)
        if question:
            self.banner.say(
                _("{doubt} Which is it?").format(doubt=question.message), tone="caution"
            )
            meanings = list(question.answers.values())
            for at, answer in enumerate(self.buttons):
                answer.setVisible(at < len(meanings))
                answer.setText("".join(meanings[at : at + 1]))

    def _answer(self, at: int) -> None:
        if self._question:
            self._answered(self._question.option, list(self._question.answers)[at])


class ColumnPicker(QWidget):
    """Ticks the columns to keep."""

    def __init__(self) -> None:
        super().__init__()
        self._recognised: set[str] = set()
        self.search = QLineEdit(placeholderText=_("Find a column"))
        self.search.setToolTip(tooltip(_("List only the columns with this in their names.")))
        self.search.textChanged.connect(self._filter)
        self.list = QListWidget()
        self.list.setToolTip(tooltip(_("Only the ticked columns are read and stored.")))
        shortcuts = row(
            button(_("All"), _("Tick every column."), lambda: self._tick(lambda _name: True)),
            button(
                _("Recognised"),
                _("Tick the tunnelling parameters, positions and times."),
                lambda: self._tick(self._recognised.__contains__),
            ),
        )
        self.setLayout(column(self.search, (self.list, 1), shortcuts))

    def offer(self, table: Table, keep: tuple[str, ...] | None) -> None:
        self.search.setClearButtonEnabled(True)  # not at start-up: its icon is slow to load
        self._recognised = set(recognised_columns(table))
        self.list.clear()
        self.list.addItems([own.name for own in table.columns])
        self._tick(lambda name: keep is None or name in keep)
        self._filter(self.search.text())

    def kept(self) -> tuple[str, ...] | None:
        """None if that is all of them."""
        names = tuple(item.text() for item in self._items() if item.checkState() == Check.Checked)
        return None if len(names) == self.list.count() else names

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(at) for at in range(self.list.count())]

    def _tick(self, wanted: Callable[[str], bool]) -> None:
        for item in self._items():
            item.setCheckState(Check.Checked if wanted(item.text()) else Check.Unchecked)

    def _filter(self, text: str) -> None:
        for item in self._items():
            item.setHidden(text.casefold() not in item.text().casefold())


def recognised_columns(table: Table) -> tuple[str, ...]:
    return tuple(own.name for own in table.columns if own.quantity or own.kind == "time")
