"""What passes between the judge, the fork server and a child."""

from dataclasses import dataclass
from typing import NamedTuple

READY = b"ready"
IMPORTING = b"importing"
CANNOT_CONFINE = b"cannot confine: "
MAX_CONTROL_MESSAGE = 65536


class Cage(NamedTuple):
    """How the fork server confines itself and its children. The kit has no confinement itself."""

    maker: str
    """A class, as `module:name`."""
    private: list[str]
    """Paths to keep from children, wherever they lie."""


@dataclass(frozen=True)
class CellOutput:
    printed: str = ""
    error_kind: str = ""
    error_message: str = ""
