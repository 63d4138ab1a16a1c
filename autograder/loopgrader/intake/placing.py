"""Where a student's other files go, so that their notebooks find them as they did at home."""

import re
from collections.abc import Collection, Mapping

from loopgrader.intake.archives import Entry, Parts
from loopgrader.submissions.work import BOOKKEEPING

# As Canvas and browsers number a second file of one name.
_COPY_NUMBER = re.compile(r"(-\d+| \(\d+\))(?=\.py\Z)")
# Safe on any system, and no file's name can be a folder's.
_SAFE_PATH = re.compile(r"(\w[\w +-]{0,60}(?<! )/){0,5}\w[\w +().-]{0,60}\.\w{1,10}")


def places_beside(files: Mapping[Entry, Parts], folders: Collection[Parts]) -> dict[str, Entry]:
    """`folders` are those that held the notebooks. A file from elsewhere keeps only its name."""

    def from_nearest(path: Parts) -> Parts:
        inside = (path[len(folder) :] for folder in folders if path[: len(folder)] == folder)
        return min(inside, key=len, default=())

    places = {}
    # Of namesakes the last wins: one that lay beside a notebook, and then the newest.
    for entry in sorted(files, key=lambda e: (bool(from_nearest(files[e])), e.modified, str(e))):
        name = _COPY_NUMBER.sub("", "/".join(from_nearest(files[entry]) or files[entry][-1:]))
        if _SAFE_PATH.fullmatch(name) and name.casefold() not in BOOKKEEPING:
            places[name] = entry
    return places
