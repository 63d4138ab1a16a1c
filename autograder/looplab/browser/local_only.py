"""What a notebook's author has marked as needing a process, a server or a compiled library."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Literal

TAG = "needs-local-install"
"""Among the `tags` in the metadata of a cell, or of a whole notebook."""


def local_share(notebook: Path) -> Literal["all", "some", "none"]:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        if TAG.encode() in (data := notebook.read_bytes()):
            content = json.loads(data)
            if TAG in content["metadata"].get("tags", ()):
                return "all"
            if any(TAG in cell["metadata"].get("tags", ()) for cell in content["cells"]):
                return "some"
    return "none"
