"""Titled lists on the terminal."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import typer

from looplab.text import printable

if TYPE_CHECKING:
    from loopgrader.intake.enrolling import Enrolled


def echo_lists(lists: Mapping[str, list[str]]) -> None:
    """Print those that have items."""
    for title, items in lists.items():
        if items:
            # Names come from students, who must not be able to steer the terminal.
            typer.echo("\n  ".join([f"{title}:", *map(printable, items)]) + "\n")


def identity_lists(outcome: "Enrolled") -> dict[str, list[str]]:
    return {
        f"Moved to one id, with the gradebook as it was in {outcome.backup}": outcome.moved,
        "Kept apart, though they share a name. Give each assignment's worksheet to `loopgrader "
        "roster`, or join two ids with its --merge": outcome.unclear,
    }


def echo_assumed(count: int) -> None:
    if count:
        typer.echo(assumed_on_time(count))


def assumed_on_time(count: int) -> str:
    return f"Late work has a penalty. Taken as on time, since no time is known: {count}."
