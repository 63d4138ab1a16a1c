"""Putting a view in front of the student, in a notebook or on a console."""

import os
from collections.abc import Callable
from typing import Any

from looplab.host import ipython_shell, is_grading, print_safely
from looplab.i18n import _
from looplab.views.markup import styled, stylesheet, tag

Bundle = dict[str, Any]

WIDGET_MIME = "application/vnd.jupyter.widget-view+json"


def bundle_of(text: str, html: str) -> Bundle:
    return {"text/plain": text, "text/html": styled(html)}


def present(
    bundle: Bundle, widget: Callable[[], Any] | None = None, without_kernel: str = ""
) -> None:
    """Display the bundle, or print its text. `widget` is called only where it can be used.

    `without_kernel` is said above the static form, once that has taken the widget's place.
    """
    shell = ipython_shell()
    if shell is None:
        print_safely(bundle["text/plain"])
        return
    from IPython.display import display

    if widget and hasattr(shell, "kernel") and not _is_static():
        live = widget().add_class("ll-live")
        live.add_class(f"ll-{live.model_id}")
        display({"text/plain": "", WIDGET_MIME: live.get_view_spec()}, raw=True)
        note = without_kernel or _("Run this cell again to get its controls back.")
        html = str(tag("p", "ll-asleep", tag("strong", "", note))) + bundle["text/html"]
        bundle = {**bundle, "text/html": _understudy(html, live.model_id)}
    display(bundle, raw=True)


def _understudy(html: str, widget_id: str) -> str:
    """The static form, hidden for as long as its widget is on the page and has its kernel.

    It is an output of its own because JupyterLab never falls back within one: reopened without
    its kernel, a widget's output shows "model not found", whatever else it holds.
    """
    alive = f".ll-{widget_id}:not(.jupyter-widgets-disconnected)"
    rule = f"body:has({alive}) .ll-for-{widget_id}{{display:none}}"
    return (
        f'{stylesheet()}<style>{rule}</style><div class="ll-still ll-for-{widget_id}">{html}</div>'
    )


def _is_static() -> bool:
    unattended = os.environ.get("LOOPLAB_STATIC") == "1" or "NBGRADER_EXECUTION" in os.environ
    return unattended or is_grading()
