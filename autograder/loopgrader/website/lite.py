"""JupyterLite, with the course's files in it, and set up to use our Python."""

import json
import sys
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from loopgrader.website.tools import KERNEL, lab_extension, run
from looplab.disk import write_whole
from looplab.i18n import _, in_edition
from looplab.workspace.lab import lab_settings

_EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager")
# The kernel installs any of these that it is not told it has.
_INSTALLED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
_KERNEL_ADDONS = ("piplite", "pyodide", "pyodide-lock")
_AUTOSAVE_SECONDS = 5


def build_lite(scratch: Path, files: Mapping[str, bytes]) -> Path:
    """With no extension but those named here, whatever else is installed."""
    lite, site = scratch / "lite", scratch / "site"
    for name, data in files.items():
        if not any(part.startswith(".") for part in PurePosixPath(name).parts):
            write_whole(lite / "files" / name, data)
    build = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "output_dir": str(site),
        "federated_extensions": [str(lab_extension(name)) for name in _EXTENSIONS],
        "disable_addons": [f"jupyterlite-pyodide-kernel-{name}" for name in _KERNEL_ADDONS],
    }
    config = {"LiteBuildConfig": build}
    write_whole(lite / "jupyter_lite_config.json", json.dumps(config).encode())
    run("build JupyterLite", sys.executable, "-m", "jupyterlite_core", "build", cwd=lite)
    return site


def largest_script(site: Path) -> Path:
    return next((site / "build").glob("jlab_core.*.js"))


def configure(site: Path, edition: str, python: str, course: Mapping[str, str]) -> None:
    """`python` is the runtime's folder in the site, and `course` is for scripts/page.js."""
    path = site / "jupyter-lite.json"
    content = json.loads(path.read_bytes())
    config: dict[str, Any] = content["jupyter-config-data"]
    own = {"name": "looplab", "load": f"../../{python}/extension.js", "extension": "./extension"}
    config["federated_extensions"].append(own)
    kernel = {
        "pyodideUrl": f"./{python}/kernel.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {"packages": _INSTALLED},
    }
    autosave = {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": _AUTOSAVE_SECONDS}}
    with in_edition(edition):
        config |= {
            "appName": "Looplab",
            "faviconUrl": "./icon-120x120.png",  # a fortieth of the size of the usual one
            "litePluginSettings": {f"{KERNEL}:kernel": kernel},
            "settingsOverrides": lab_settings(edition) | autosave,
            "looplab": {**course, "words": _words()},
        }
    write_whole(path, json.dumps(content, indent=1).encode())


def _words() -> dict[str, str]:
    """What the page says when Python cannot."""
    return {
        "noStorage": _("This browser lets the site store nothing, so your work would be lost."),
        "notFetched": _("Python could not be fetched. Check the network, and reload."),
        "notUpdated": _("Your notebooks could not be updated, and are as you left them."),
    }
