"""Give each student a folder name that is safe on every system and in nbgrader's globs."""

import hashlib
import re
import unicodedata
from collections.abc import Collection

from looplab.text import printable

_MAX_BYTES = 120
# A leading dot hides a folder from nbgrader, and Windows drops a trailing dot or space.
_UNSAFE = re.compile(r'[<>:"/\\|?*\[\]]|\A[. ]|[. ]\Z')
_WINDOWS_DEVICE = re.compile(r"(?i)\A(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|\Z))")


def student_ids(platform_ids: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Each platform id's folder name: itself if it can be, else a safe form with a checksum.

    macOS and Windows take `Ana` and `ana` for one folder, so only one of them keeps its name.
    """
    holders = {_as_compared(name): name for name in known}
    ids: dict[str, str] = {}
    given = set()
    for raw in sorted(platform_ids, key=lambda raw: (raw != _composed(raw), raw)):
        name = _composed(raw)
        safe = printable(_WINDOWS_DEVICE.sub("_", _UNSAFE.sub("_", name)), "_")
        safe = safe.encode()[:_MAX_BYTES].decode(errors="ignore")
        marked = f"{safe}-{hashlib.sha256(raw.encode()).hexdigest()[:8]}"
        free = name and safe == name and marked not in known
        holder = holders.setdefault(_as_compared(name), name) if free else marked
        ids[raw] = holder if _composed(holder) == name and holder not in given else marked
        given.add(ids[raw])
    return ids


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _as_compared(name: str) -> str:
    return _composed(_composed(name).upper().casefold())
