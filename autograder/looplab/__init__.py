"""The student's kit: an offline model, views of a run, and checks with hints."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from looplab.cell_calls import check, check_hidden, hint
    from looplab.model.fake import FakeModel
    from looplab.session import setup
    from looplab.views.conversation import show
    from looplab.views.playground import playground
    from looplab.views.quiz import quiz
    from looplab.views.start import start
    from looplab.views.stepper import astep, step

# Loaded on first use, so that setup() does not pay for widgets nor the grader for LangChain.
_HOMES = {
    "FakeModel": "model.fake",
    "astep": "views.stepper",
    "check": "cell_calls",
    "check_hidden": "cell_calls",
    "hint": "cell_calls",
    "playground": "views.playground",
    "quiz": "views.quiz",
    "setup": "session",
    "show": "views.conversation",
    "start": "browser.start" if sys.platform == "emscripten" else "views.start",
    "step": "views.stepper",
}

__all__ = [
    "FakeModel",
    "astep",
    "check",
    "check_hidden",
    "hint",
    "playground",
    "quiz",
    "setup",
    "show",
    "start",
    "step",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'looplab' has no attribute {name!r}")
    return getattr(import_module(f"looplab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
