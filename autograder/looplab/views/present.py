"""Putting a view in front of the student, in a notebook or on a console."""

import os
import sys
from collections.abc import Callable
from typing import Any

from looplab.views.markup import styled

Bundle = dict[str, Any]

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"


def bundle_of(text: str, html: str) -> Bundle:
    return {"text/plain": text, "text/html": styled(html)}


def is_grading() -> bool:
    """Nobody looks at what a view draws while `loopgrader grade` runs the notebook."""
    return bool(os.environ.get("LOOPLAB_GRADING"))


def present(bundle: Bundle, widget: Callable[[], Any] | None = None) -> None:
    """Display the bundle, or print its text. `widget` is called only where it can be used."""
    shell = _shell()
    if shell is None:
        encoding = sys.stdout.encoding or "utf-8"
        print(bundle["text/plain"].encode(encoding, "replace").decode(encoding))
        return
    from IPython.display import display

    if widget and hasattr(shell, "kernel") and not _is_static():
        bundle = {**bundle, WIDGET_MIME: widget().get_view_spec()}
    display(bundle, raw=True)


def _shell() -> Any:
    # If nothing has imported IPython, this is no notebook, and importing it would only be slow.
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def _is_static() -> bool:
    unattended = os.environ.get("LOOPLAB_STATIC") == "1" or "NBGRADER_EXECUTION" in os.environ
    return unattended or is_grading()
