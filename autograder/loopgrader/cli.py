"""The `loopgrader` command."""

from importlib import import_module, util
from typing import Any

import typer
from typer.core import TyperGroup

from loopgrader.errors import UserError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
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
def main() -> None:
    """Build, grade and report on the agents course.

    Start with `init`, then run the other commands inside the course directory.
    """


for _name in "init handout import_ grade export feedback report gradescope workspace demo".split():
    if util.find_spec(f"loopgrader.commands.{_name}"):
        _module = import_module(f"loopgrader.commands.{_name}")
        app.command(_name.rstrip("_"))(getattr(_module, _name))
