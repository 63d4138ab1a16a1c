"""Open JupyterLab on a workspace, in the workspace's language."""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from looplab.i18n import _
from looplab.workspace.folder import KIT, Workspace

_LANGUAGE_PACKS = {"en": "default", "es": "es_ES"}
_NBGRADER_SERVICES = ("assignment_list", "course_list", "formgrader", "validate_assignment")


def open_lab(workspace: Workspace, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    settings = [
        f"--ServerApp.root_dir={workspace.root}",
        "--ServerApp.allow_root=True",  # the only user of many containers
        "--LabApp.default_url=/lab/tree/start.ipynb",
    ]
    os.environ["PYTHONSTARTUP"] = str(Path(__file__).with_name("kernel_start.py"))
    # As defaults in a folder of this run's own, so that the student's settings stay and win.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "labconfig").mkdir()
        for name, values in _configuration(workspace.syllabus.edition).items():
            Path(folder, name).write_text(json.dumps(values), encoding="utf-8")
        search_path = [folder, os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, search_path))
        launch: Callable[[list[str]], None] = LabApp.launch_instance
        launch([*settings, *options])


def lab_settings(edition: str) -> dict[str, object]:
    """The defaults of JupyterLab's plugins."""
    # The Spanish language pack leaves these two titles in English.
    menus = [
        {"id": "jp-mainmenu-run", "label": _("Run")},
        {"id": "jp-mainmenu-tabs", "label": _("Tabs")},
    ]
    return {
        "@jupyterlab/translation-extension:plugin": {"locale": _LANGUAGE_PACKS[edition]},
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
        # A notebook shows before Lab has read its kernel's name. Run would then ask for one.
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        "@jupyterlab/mainmenu-extension:plugin": {"menus": menus},
    }


def _configuration(edition: str) -> dict[str, object]:
    """Jupyter's configuration files, by name."""
    import zmq
    from jupyter_server.services.contents.manager import ContentsManager

    # A checkout also has nbgrader, whose menus and warnings are for instructors.
    services = {f"nbgrader.server_extensions.{name}": False for name in _NBGRADER_SERVICES}
    # Otherwise every kernel warns of eavesdropping, in the student's terminal.
    encryption = "auto" if zmq.has("curve") else "disabled"
    return {
        "labconfig/default_setting_overrides.json": lab_settings(edition),
        "labconfig/page_config.json": {"disabledExtensions": {"@jupyter/nbgrader": True}},
        "jupyter_server_config.json": {
            "ServerApp": {"jpserver_extensions": services},
            # So that nobody answers in an original, which the next handout replaces.
            "ContentsManager": {"hide_globs": [KIT, *ContentsManager().hide_globs]},
            "MappingKernelManager": {"transport_encryption": encryption},
        },
    }
