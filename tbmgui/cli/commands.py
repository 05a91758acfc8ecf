"""Carrying out a command. The models' libraries load only for the commands that need them."""

from argparse import Namespace

from tbmgui.cli.console import live_progress, site_from
from tbmgui.cli.inspect import inspect
from tbmgui.logs.geology import join_geology


def carry_out(options: Namespace) -> None:
    with live_progress() as progress:
        if options.command == "inspect":
            site = site_from(options, progress)
            said = inspect(join_geology(site.log, site.geologies, progress), options.json)
        elif options.command in ("fit", "run"):
            from tbmgui.cli import fitting

            said = getattr(fitting, options.command)(options, progress)
        else:
            from tbmgui.cli import applying

            said = getattr(applying, options.command)(options, progress)
    print(said)
