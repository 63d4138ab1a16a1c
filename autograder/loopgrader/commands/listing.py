"""Titled lists on the terminal."""

from collections.abc import Mapping

import typer

from looplab.text import printable


def echo_lists(lists: Mapping[str, list[str]]) -> None:
    """Print those that have items."""
    for title, items in lists.items():
        if items:
            # Names come from students, who must not be able to steer the terminal.
            typer.echo("\n  ".join([f"{title}:", *map(printable, items)]) + "\n")
