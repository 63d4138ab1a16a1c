"""Open JupyterLab on a workspace, in the workspace's language."""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from looplab.workspace.folder import Workspace

_LANGUAGE_PACKS = {"en": "default", "es": "es_ES"}


def open_lab(workspace: Workspace, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    defaults = {
        "@jupyterlab/translation-extension:plugin": {
            "locale": _LANGUAGE_PACKS[workspace.syllabus.edition]
        },
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    }
    settings = [
        f"--ServerApp.root_dir={workspace.root}",
        "--ServerApp.allow_root=True",  # the only user of many containers
        "--LabApp.default_url=/lab/tree/start.ipynb",
    ]
    # As defaults in a folder of this run's own, so that the student's settings stay and win.
    with tempfile.TemporaryDirectory() as folder:
        overrides = Path(folder, "labconfig", "default_setting_overrides.json")
        overrides.parent.mkdir()
        overrides.write_text(json.dumps(defaults), encoding="utf-8")
        search_path = [folder, os.environ.get("JUPYTER_CONFIG_PATH")]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, search_path))
        launch: Callable[[list[str]], None] = LabApp.launch_instance
        launch([*settings, *options])
