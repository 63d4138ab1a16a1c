"""nbgrader's settings without nbgrader, whose import takes most of a short command's time."""

import json
import logging
from pathlib import Path
from typing import Any

from loopgrader.nbgrader_setup import CONFIG, instructors_code

# Others may name a file or a class that shapes a release, or be old spellings that nbgrader maps.
_PLAIN = (
    *("CourseDirectory", "ClearSolutions", "ClearHiddenTests", "ClearMarkScheme", "LockCells"),
    *("Exchange", "Execute", "AssignLatePenalties", "LateSubmissionPlugin"),
)


def plain_settings(root: Path) -> dict[str, dict[str, Any]] | None:
    """By section, from the files that nbgrader reads. None if it takes nbgrader to follow them."""
    from jupyter_core.application import JupyterApp

    if not (root / CONFIG).is_file():
        return None
    with instructors_code(root):
        app = JupyterApp(raise_config_file_errors=True, log=logging.getLogger(__name__))
        app.config_file_name = Path(CONFIG).stem
        app.load_config_file()
        super(JupyterApp, app).load_config_file(app.config_file_name, str(root))
    try:
        settings = {name: one for name, one in json.loads(json.dumps(app.config)).items() if one}
    except (TypeError, ValueError):
        return None
    if not all(name.startswith(_PLAIN) for name in settings):
        return None
    folders = settings.setdefault("CourseDirectory", {})
    folders.pop("root", None)  # It is always the course's folder, wherever that is now.
    paths = (value for key, value in folders.items() if "directory" in key or key == "db_url")
    return settings if all(isinstance(path, str) for path in paths) else None
