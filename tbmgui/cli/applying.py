"""The commands that put a trained study to work: `predict` and `export`."""

from argparse import Namespace

from tbmgui.basics.language import _
from tbmgui.basics.problems import Refusal
from tbmgui.basics.progress import Progress, part
from tbmgui.cli.console import site_from
from tbmgui.export.outputs import FILE_NAMES, make_folder, write_exports
from tbmgui.export.tables import save_table
from tbmgui.logs.geology import join_geology
from tbmgui.study.contents import Contents
from tbmgui.study.parameters import parameters
from tbmgui.study.predicting import grave_cautions, predict_table
from tbmgui.study.study import Study


def predict(options: Namespace, progress: Progress) -> str:
    contents = _opened(options)
    if len(contents.runs_in_use) != 1:
        targets = ", ".join(each.target for each in contents.runs_in_use)
        raise Refusal(
            _("The study has models of {targets}. Choose one with --target.").format(
                targets=targets
            )
        )
    if any(options.out.resolve() == path.resolve() for path in (*options.files, *options.geology)):
        raise Refusal(_("{path} is an input. Give --out another name.").format(path=options.out))
    site = site_from(options, part(progress, 0, 0.5))
    table = join_geology(site.log, site.geologies)
    used = contents.runs_in_use[0]
    units, constants = dict(options.unit), dict(options.constant)
    found = predict_table(contents, used, table, units, constants, part(progress, 0.5, 0.6))
    make_folder(options.out.parent)
    save_table(found.frame(used), options.out, part(progress, 0.6, 1))
    wrote = _("Wrote {rows} rows to {path}.").format(rows=len(found.x), path=options.out)
    return "\n".join([wrote, *grave_cautions(used), *found.notes])


def export(options: Namespace, progress: Progress) -> str:
    paths = write_exports(_opened(options), options.out, options.format, progress)
    lines = list(map(str, paths))
    unwritten = [name for name in FILE_NAMES.values() if name not in {path.name for path in paths}]
    if unwritten and not options.format:
        message = _("Not written, since the model is no formula: {names}.")
        lines.append(message.format(names=", ".join(unwritten)))
    return "\n".join(lines)


def _opened(options: Namespace) -> Contents:
    """The study, with only the model of `--target` if that is given."""
    contents = Study.open(options.study).contents
    if options.target:
        target = parameters(contents).named(options.target)
        contents = contents.changed(runs=[each for each in contents.runs if each.target == target])
    if not contents.runs_in_use:
        message = _("{path} holds no trained model of {target}. `tbmgui run` trains its target.")
        target = options.target or contents.recipe.target or _("any target")
        raise Refusal(message.format(path=options.study, target=target))
    return contents
