"""The `loopgrader` command."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup

from loopgrader.commands.demo import demo
from loopgrader.commands.due import due
from loopgrader.commands.export import export
from loopgrader.commands.feedback import feedback
from loopgrader.commands.grade import grade
from loopgrader.commands.gradescope import gradescope
from loopgrader.commands.handout import handout
from loopgrader.commands.import_ import import_
from loopgrader.commands.init import init
from loopgrader.commands.new import new
from loopgrader.commands.release import release
from loopgrader.commands.report import report
from loopgrader.commands.roster import roster
from loopgrader.commands.site import site
from loopgrader.commands.upgrade import upgrade
from loopgrader.commands.verify import verify
from loopgrader.commands.version import Version
from loopgrader.commands.workspace import workspace
from looplab.errors import UserError
from looplab.imports import skip_iri_grammar


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # as in `| head`; typer ends quietly
        except (UserError, OSError) as error:
            typer.echo(f"Error: {error}", err=True)
            raise typer.Exit(1) from error


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def main(version: Version = False) -> None:
    """Build, grade and report on the agents course.

    Start with `init`, then run the other commands inside the course directory.
    """
    skip_iri_grammar()


_PANELS: dict[str, list[Callable[..., None]]] = {
    "The course": [init, new, release, verify, upgrade],
    "Before the class": [handout, site, gradescope, roster, due],
    "After the deadline": [import_, grade, export, feedback, report],
    "Trying it out": [demo, workspace],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        app.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(_command)


def run() -> None:
    """Students' names come in any script, whatever this system's locale and console can hold."""
    if sys.getfilesystemencoding() == "ascii":
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "loopgrader", *sys.argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    gc.set_threshold(50_000)  # The default has the libraries' objects searched over and over.
    app(prog_name="loopgrader")
