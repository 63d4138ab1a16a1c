from typing import Annotated

import typer


def _show(is_wanted: bool) -> None:
    if is_wanted:
        from importlib import metadata

        typer.echo(f"loopgrader {metadata.version('looplab')}")
        raise typer.Exit


Version = Annotated[
    bool, typer.Option("--version", callback=_show, is_eager=True, help="Show the version.")
]
