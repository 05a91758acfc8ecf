"""The report of a study: a page to sign for each target, then what a checker needs."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

import pandas as pd

from tbmgui import __version__
from tbmgui.basics.language import N_, _
from tbmgui.basics.progress import Progress, part, silent
from tbmgui.basics.records import Record
from tbmgui.exhibits.axes import with_unit
from tbmgui.exhibits.listing import Listing
from tbmgui.export.document import Block, Document, Heading, Paragraph
from tbmgui.export.report_basis import basis
from tbmgui.export.report_summary import summary
from tbmgui.export.statement import current_runs, statement_of
from tbmgui.study.choices import ParameterChoices
from tbmgui.study.contents import Contents
from tbmgui.study.importing import imported
from tbmgui.study.runs import Run
from tbmgui.study.site import Site

_MOST_NOTES = 20
# The values of settings, for the translator to find.
_VALUES = (
    *(N_("site"), N_("paper"), N_("forecast"), N_("explain"), N_("formula"), N_("ensemble")),
    *(N_("quick"), N_("normal"), N_("thorough"), N_("squared"), N_("absolute"), N_("relative")),
)


def report_of(contents: Contents, progress: Progress = silent) -> Document:
    runs = current_runs(contents)
    assert contents.site  # or the runs would be stale
    blocks: list[Block] = []
    bases: list[Block] = []
    for done, run in enumerate(runs):
        share = part(progress, done / len(runs), (done + 1) / len(runs))
        share(0, _("Gathering the report"))
        statement = statement_of(contents, run)
        share(0, _("Gathering the report"))
        title = _("{target}: the model").format(target=run.target)
        blocks.append(Heading(title, 1, new_page=bool(blocks)))
        blocks += _cancellable(summary(statement, run), share)
        title = _("{target}: how the model was found").format(target=run.target)
        bases.append(Heading(title, 1))
        bases += _cancellable(basis(contents.as_trained(run), run, statement, share), share)
    blocks += _data(contents.site, imported(contents, progress).notes)
    blocks += [*_derived(contents.recipe.parameters), *bases, *_repeating(runs)]
    return titled(contents, blocks)


def _cancellable(blocks: Iterator[Block], progress: Progress) -> Iterator[Block]:
    for done, block in enumerate(blocks):
        progress(done / (done + 10), _("Gathering the report"))
        yield block


def titled(contents: Contents, blocks: Sequence[Block]) -> Document:
    """These blocks under the study's title block."""
    runs, block = contents.runs_in_use, contents.title_block
    return Document(
        title=_("TBM performance model: {targets}").format(
            targets=", ".join(run.target for run in runs)
        ),
        project=block.project,
        signing=(
            (_("Author"), block.author),
            (_("Checker"), block.checker),
            (_("Date"), block.date or max(run.made for run in runs).date().isoformat()),
            (_("Signatures"), ""),
        ),
        logo=None if block.logo is None else block.logo.tobytes(),
        footer=" · ".join(filter(None, (block.project, f"tbmgui {__version__}"))),
        blocks=blocks,
    )


def _data(site: Site, notes: tuple[str, ...]) -> Iterator[Block]:
    yield Heading(_("The data"), 1, new_page=True)
    tables = site.log, *(geology.table for geology in site.geologies)
    files = [
        (" · ".join(filter(None, (source.name, source.taken.sheet))), source.rows, source.checksum)
        for table in tables
        for source in table.sources
    ]
    yield Listing(_("Source files"), pd.DataFrame(files, columns=[_("File"), _("Rows"), "SHA-256"]))
    yield from (Paragraph(note, "note") for note in notes[:_MOST_NOTES])
    if len(notes) > _MOST_NOTES:
        more = _("The Import tab lists {count} more notes.")
        yield Paragraph(more.format(count=len(notes) - _MOST_NOTES), "note")


def _derived(choices: ParameterChoices) -> Iterator[Block]:
    rows = [
        (
            with_unit(column, derivation.unit),
            derivation.formula.text,
            "; ".join(f"{name} = {source}" for name, source in derivation.columns.items()),
        )
        for column, derivation in choices.derived.items()
    ]
    if rows:
        frame = pd.DataFrame(rows, columns=[_("Column"), _("Formula, in SI units"), _("Where")])
        yield Listing(_("Derived columns"), frame)


def _repeating(runs: tuple[Run, ...]) -> Iterator[Block]:
    yield Heading(_("Settings and versions"), 1)
    note = _(
        "The study file holds the data and every choice. With the same versions, "
        "“tbmgui run STUDY.tbm --out FOLDER” repeats these results."
    )
    rows = []
    for setting, values in pd.DataFrame({run.target: _choices(run) for run in runs}).iterrows():
        each = "; ".join(f"{target}: {value}" for target, value in values.dropna().items())
        rows.append((setting, values.iloc[0] if values.nunique(dropna=False) == 1 else each))
    half = (len(rows) + 1) // 2
    pairs = [(*a, *b) for a, b in zip_longest(rows[:half], rows[half:], fillvalue=("", ""))]
    yield Listing(
        _("Settings and versions"),
        pd.DataFrame(pairs, columns=[_("Setting"), _("Value")] * 2),
        note,
    )


def _choices(run: Run) -> dict[str, str]:
    recipe, training = run.recipe, run.recipe.training
    searches: dict[str, list[Record]] = {
        "formula": [training.search],
        "gplearn": [training.genetic],
        "ensemble": [],
    }
    choices = {_("Trained"): run.made.date().isoformat(), _("Purpose"): _(recipe.goal.purpose)}
    for record in (recipe, training, *searches[training.method], recipe.cleaning):
        choices.update(_settings(record))
    for trend, title in ((1, _("Required to rise with")), (-1, _("Required to fall with"))):
        held = [v.symbol for v in run.sample.inputs if v.required_trend == trend]
        if held and run.front:
            choices[title] = ", ".join(held)
    if run.typed:
        choices[_("Typed formula")] = run.typed
    if run.rounds > 1:
        choices[_("Rounds of the search")] = str(run.rounds)
    return choices | run.versions


def _settings(record: Record) -> Iterator[tuple[str, str]]:
    """Every setting that the window offers, under the title that it has there."""
    for name, field in type(record).model_fields.items():
        value = getattr(record, name)
        if field.title:
            words = N_("yes") if value is True else N_("no") if value is False else value
            yield _(field.title), _("automatic") if value is None else _(str(words))
