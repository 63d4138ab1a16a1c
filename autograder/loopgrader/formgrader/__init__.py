"""A Jupyter server extension: in a course of ours, Formgrader works through `loopgrader`."""

from typing import Any

_FORMGRADER = "nbgrader.server_extensions.formgrader"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    formgrader = server.extension_manager.extensions.get(_FORMGRADER)
    if formgrader and formgrader.enabled:
        from nbgrader.server_extensions.formgrader import base

        from loopgrader.formgrader.course_api import CourseAPI
        from loopgrader.formgrader.edits import keep_penalties_in_step

        # Formgrader makes one for each request, and has no setting for its class.
        base.NbGraderAPI = CourseAPI
        keep_penalties_in_step()
