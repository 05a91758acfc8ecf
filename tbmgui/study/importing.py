"""The first step: the site's logs and geology, read into the study and joined."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, awaited, part, silent
from tbmgui.cleaning.cycles import CycleRules
from tbmgui.cleaning.summaries import summarise
from tbmgui.logs.geology import Join, joins
from tbmgui.logs.options import ReadOptions
from tbmgui.logs.reading import extended, in_terms_of, preview, read_logs, read_text
from tbmgui.logs.table import Table, find_column
from tbmgui.study.site import Origin, Site, SiteGeology
from tbmgui.study.steps import step

if TYPE_CHECKING:  # `inspect` starts without the libraries of the models that a study holds
    from tbmgui.study.contents import Contents


@step(lambda contents: None)
def joined(contents: Contents, progress: Progress) -> tuple[Table, list[Join]]:
    if contents.site is None:
        raise Refusal(_("Open the machine's logs on the Import tab first."))
    return joins(contents.site.log, contents.site.geologies, progress)


def imported(contents: Contents, progress: Progress = silent) -> Table:
    """The log with its geology."""
    return joined(contents, progress)[0]


def from_logs(
    paths: Sequence[Path],
    options: ReadOptions | None = None,
    geology: Sequence[Path] = (),
    progress: Progress = silent,
    cycles: CycleRules | None = None,
) -> Site:
    origin = origin_of(paths, options, cycles)
    log = read_origin(origin, part(progress, 0, 0.9))
    # A geology table has its own sheet and header, but the same people write its numbers.
    conventions = ReadOptions(decimal=origin.options.decimal, dates=origin.options.dates)
    geologies = [read_geology(path, log, conventions, part(progress, 0.9, 1)) for path in geology]
    return site_of(log, origin, geologies, progress)


def read_geology(path: Path, log: Table, options: ReadOptions, progress: Progress) -> SiteGeology:
    """In the log's own workbook, the geology is on the first other sheet that can be joined."""
    origin = origin_of([path], options)
    table = read_origin(origin, progress)
    own = table.sources[0]
    logged = {source.taken.sheet for source in log.sources if source.checksum == own.checksum}
    for sheet in own.sheets if own.taken.sheet in logged else ():
        if sheet not in logged:
            with suppress(Refusal):
                other = origin_of([path], options.changed(sheet=sheet))
                geology = SiteGeology(table=read_origin(other, progress), origin=other)
                joins(log, [geology], progress)
                return geology
    return SiteGeology(table=table, origin=origin)


def reread(site: Site, paths: Sequence[Path], progress: Progress = silent) -> Site:
    """Next week's files, by the same choices and with the same geology."""
    return site_of(*read_like(site, paths, progress), site.geologies, progress)


def with_more_logs(
    site: Site,
    paths: Sequence[Path],
    progress: Progress = silent,
    units: Mapping[str, str] | None = None,
) -> Site:
    """The files that the site was read from are not needed. `units` are those the user gave."""
    more, origin = read_like(site, paths, progress)
    more = in_terms_of(site.log, more, units or {})
    log = awaited(
        lambda: extended(site.log, more, origin.options), lambda: progress(1, _("Reading rows"))
    )
    every = tuple(dict.fromkeys(site.origin.paths + origin.paths))
    return site_of(log, site.origin.changed(paths=every), site.geologies, progress)


def read_like(site: Site, paths: Sequence[Path], progress: Progress) -> tuple[Table, Origin]:
    """Other files by the site's choices. What they leave open is read as its own files showed."""
    taken = [source.taken for source in site.log.sources]
    dates = next((own.dates for own in taken if own.dates), None)
    decimal = next((own.decimal for own in taken if own.decimal), None)
    options = _fitting(site, paths, progress).changed(dates=dates)
    origin = origin_of(paths, options, site.origin.cycles)
    log = read_origin(origin, progress)
    # Unlike an order of dates, a decimal mark that is given overrules what the cells show.
    if decimal and any(c.question and c.question.option == "decimal" for c in log.columns):
        origin = origin.changed(options=options.changed(decimal=decimal))
        log = read_origin(origin, progress)
    return log, origin


def located(origin: Origin, folder: Path | None) -> Origin | None:
    """A saved study knows only the names of its files: they are looked for in its `folder`."""
    if all(Path(path).is_absolute() for path in origin.paths):
        return origin
    paths = [folder / path for path in origin.paths] if folder else []
    if len(set(paths)) < len(origin.paths) or not all(path.exists() for path in paths):
        return None
    return origin_of(paths, origin.options, origin.cycles)


def given_units(contents: Contents) -> dict[str, str]:
    """The units that the user has put in the place of the files'."""
    choices = contents.recipe.parameters.columns
    return {name: choice.unit for name, choice in choices.items() if choice.unit}


def origin_of(
    paths: Sequence[Path], options: ReadOptions | None = None, cycles: CycleRules | None = None
) -> Origin:
    absolute = tuple(str(path.absolute()) for path in paths)
    return Origin(paths=absolute, options=options or ReadOptions(), cycles=cycles)


def read_origin(
    origin: Origin, progress: Progress = silent, pasted: tuple[str, str] | None = None
) -> Table:
    """The origin's files, after the text and under the name in `pasted` if there is any."""
    reduce = partial(summarise, rules=origin.cycles) if origin.cycles else None
    files = partial(read_logs, list(map(Path, origin.paths)), origin.options, progress, reduce)
    if pasted is None:
        return files()
    table = read_text(*pasted, origin.options, progress)
    table = reduce(iter([table])) if reduce else table
    return extended(table, files(), origin.options) if origin.paths else table


def pasted_in(table: Table) -> tuple[str, str] | None:
    """The text that a table began with, and its name."""
    return next(((s.text, s.name) for s in table.sources if s.text is not None), None)


def site_of(
    log: Table,
    origin: Origin | None = None,
    geologies: Sequence[SiteGeology] = (),
    progress: Progress = silent,
) -> Site:
    """Reads every value, to give the site its revision: not for the window's thread."""
    site = Site(log=log, origin=origin or Origin(), revision=_digest(log, progress))
    return with_geologies(site, geologies)


def with_geologies(site: Site, geologies: Sequence[SiteGeology]) -> Site:
    joined_in = "".join(_digest(own.table) + own.rules.model_dump_json() for own in geologies)
    revision = f"{_log_revision(site)}/{hashlib.sha256(joined_in.encode()).hexdigest()[:16]}"
    return site.changed(geologies=tuple(geologies), revision=revision)


def with_geology(site: Site, at: int, geology: SiteGeology | None) -> Site:
    """With the geology table at that place replaced, removed, or added past the last."""
    others = site.geologies
    return with_geologies(site, [*others[:at], *filter(None, [geology]), *others[at + 1 :]])


def with_site(contents: Contents, site: Site) -> Contents:
    """Rows that were dropped or restored by hand are other rows in another log."""
    old = contents.site
    if old and _log_revision(old) != _log_revision(site):
        cleaning = contents.recipe.cleaning.changed(dropped_rows=(), restored_rows=())
        contents = contents.with_recipe(cleaning=cleaning)
        # The user's word on a unit was about the old header, and not about one that says another.
        stated = {(column.name, column.unit) for column in old.log.columns}
        changed = {c.name for c in site.log.columns if c.unit and (c.name, c.unit) not in stated}
        choices = contents.recipe.parameters
        columns = {
            name: choice.changed(unit=None) if name in changed else choice
            for name, choice in choices.columns.items()
        }
        contents = contents.with_recipe(parameters=choices.changed(columns=columns))
    return contents.changed(site=site)


def is_continuous(log: Table) -> bool:
    """Whether a log has a reading every few seconds, and so is best summarised per cycle."""
    clock = next((column for column in log.columns if column.kind == "time"), None)
    if clock is None or len(log.frame) < 300:
        return False
    times = log.frame[clock.name].iloc[:3000]
    steps = times.diff().abs().dt.total_seconds()
    return bool(
        0 < steps[steps > 0].median() <= 10 or steps.quantile(0.95) == 0 < steps.max() <= 60
    )


def _fitting(site: Site, paths: Sequence[Path], progress: Progress) -> ReadOptions:
    """The site's choices, less a sheet and kept columns that the new files do not have."""
    options = site.origin.options
    if options.sheet:
        with suppress(Refusal):
            first = preview(paths, options.changed(sheet=None), part(progress, 0, 0))
            if len(first.sources[0].sheets) < 2:
                options = options.changed(sheet=None)
    if options.keep:
        columns = preview(paths, options, part(progress, 0, 0)).columns
        kept: list[str] = []
        for name in options.keep:
            with suppress(Refusal):
                kept.append(columns[find_column(name, columns)].name)
        lost = {own.quantity for own in site.log.columns if own.name not in kept} - {None}
        kept += [own.name for own in columns if own.quantity in lost and own.name not in kept]
        options = options.changed(keep=tuple(kept) or options.keep)
    return options


def _log_revision(site: Site) -> str:
    return site.revision.partition("/")[0]


def _digest(table: Table, progress: Progress = silent) -> str:
    digest = hashlib.sha256()
    for column in table.columns:
        progress(1, _("Reading {name}").format(name=column.name))
        values = table.frame[column.name]
        if column.kind == "text":
            codes, labels = pd.factorize(values)
            digest.update("\0".join(labels.tolist()).encode())
            values = pd.Series(codes)
        digest.update(column.model_dump_json().encode())
        digest.update(np.ascontiguousarray(values).view(np.uint8).data)
    return digest.hexdigest()[:24]
