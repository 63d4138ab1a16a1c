"""The cells that warm a process up. One that is headed by a library is an extra, for it alone."""

import re
from collections.abc import Iterable
from pathlib import Path

_TEXT = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
IMPORTS, *_PARTS = re.split(r"(?m)^# %% ?(.*)\n", _TEXT)
CELLS: list[tuple[str, str]] = list(zip(_PARTS[::2], _PARTS[1::2], strict=True))
"""Each with the library that heads it, if any."""


def extras_for(notebooks: Iterable[Path]) -> tuple[str, ...]:
    """The libraries that these notebooks name. Any other would only slow each fork."""
    texts = [path.read_bytes() for path in notebooks if path.is_file()]
    return tuple(name for name, _ in CELLS if name and any(name.encode() in t for t in texts))
