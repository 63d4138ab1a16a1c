"""Where the kit is running: in a notebook, on a console, or under the grader."""

import os
import sys
from typing import Any

GRADING_ADDRESS = ("127.0.0.1", 1)
"""Stands for the simulator under the grader, which never opens it."""


def is_grading() -> bool:
    """Under `loopgrader grade` there is no network, and nobody looks at what a view draws."""
    return bool(os.environ.get("LOOPLAB_GRADING"))


def ipython_shell() -> Any:
    # If nothing has imported IPython, this is no notebook, and importing it would only be slow.
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def print_safely(text: str) -> None:
    """A letter that the console cannot show becomes a question mark."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
