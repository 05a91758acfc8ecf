"""The commands that train: `fit` and `run`."""

import os
from argparse import Namespace
from pathlib import Path

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part
from tbmgui.cli.console import site_from
from tbmgui.exhibits.listing import shown
from tbmgui.exhibits.training import scores_listing
from tbmgui.export.outputs import write_results
from tbmgui.export.sources import as_text
from tbmgui.export.statement import statement_of
from tbmgui.study import parameter_edits as edits
from tbmgui.study.contents import Contents
from tbmgui.study.importing import is_continuous
from tbmgui.study.parameters import parameters
from tbmgui.study.study import Study
from tbmgui.study.template import on_new_logs
from tbmgui.study.training import retrained, train


def fit(options: Namespace, progress: Progress) -> str:
    _check_folder(options.out)
    site = site_from(options, part(progress, 0, 0.1))
    contents = Contents(site=site)
    for column, unit in options.unit:
        contents = edits.with_unit(contents, column, unit)
    for name, value in options.constant:
        contents = edits.with_constant(contents, name, value)
    if options.group:
        contents = edits.with_group(contents, parameters(contents).named(options.group))
    contents = edits.with_target(contents, options.target).with_goal(purpose=options.purpose)
    contents = edits.with_inputs(contents, options.inputs)
    recipe = contents.recipe.under(options.protocol)
    search = recipe.training.search.changed(effort=options.effort)
    training = recipe.training.changed(method=options.method, search=search)
    contents = contents.changed(recipe=recipe.changed(seed=options.seed, training=training))
    contents = contents.with_new_run(train(contents, part(progress, 0.1, 0.8)))
    said = _written(contents, options.out, part(progress, 0.8, 1))
    if is_continuous(site.log):
        said += "\n" + _("This is a continuous log. `--per cycle` keeps only its steady boring.")
    return said


def run(options: Namespace, progress: Progress) -> str:
    _check_folder(options.out)
    contents = Study.open(options.study).contents
    if options.logs:
        contents = on_new_logs(contents, options.logs, part(progress, 0, 0.1))
    training = part(progress, 0.1, 0.8)
    for again in retrained(contents, contents.runs_in_use, training) or [train(contents, training)]:
        contents = contents.with_new_run(again)
    return _written(contents, options.out, part(progress, 0.8, 1))


def _check_folder(folder: Path) -> None:
    """Before the training, which a mistake found after it would waste."""
    there = next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK))
    if not there.is_dir() or not os.access(there, os.W_OK):
        message = _("Cannot write to {folder}: {path} is no folder that you may write in.")
        raise Refusal(message.format(folder=folder, path=there))


def _written(contents: Contents, folder: Path, progress: Progress) -> str:
    write_results(contents, folder, progress)
    parts = []
    for each in contents.runs_in_use:
        scores, statement = scores_listing(each), statement_of(contents, each)
        parts += [
            as_text(statement).strip(),
            *(
                notice.message
                for notice in each.notices
                if notice.message not in statement.cautions
            ),
            f"{scores.title}\n{scores.frame.map(shown).to_string(index=False)}",
        ]
    return "\n\n".join([*parts, _("The results are in {folder}.").format(folder=folder)])
