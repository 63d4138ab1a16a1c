"""Titled lists on the terminal."""

from collections.abc import Mapping

import typer


def echo_lists(lists: Mapping[str, list[str]]) -> None:
    """Print those that have items."""
    for title, items in lists.items():
        if items:
            # Names come from students, who must not be able to steer the terminal.
            lines = ("".join(c if c.isprintable() else "?" for c in item) for item in items)
            typer.echo("\n  ".join([f"{title}:", *lines]) + "\n")
