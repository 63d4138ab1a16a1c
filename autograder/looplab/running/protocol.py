"""What passes between the judge, the fork server and a child."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

READY = b"ready"
IMPORTING = b"importing"
NEXT_STATEMENT = b"next"
CANNOT_CONFINE = b"cannot confine: "
MAX_CONTROL_MESSAGE = 65536


class Cage(NamedTuple):
    """How the fork server confines itself and its children. The kit has no confinement itself."""

    maker: str
    """A class, as `module:name`."""
    private: list[str]
    """Paths to keep from children, wherever they lie."""


class Obstacle(NamedTuple):
    """Something that the student's own machine may have, and this one lacks."""

    kind: Literal["missing_package", "disk_full", "access_denied", "time"]
    package: str = ""


@dataclass(frozen=True)
class CellOutput:
    printed: str = ""
    error_kind: str = ""
    """Of the first statement that failed."""
    error_message: str = ""
    went_on: bool = False
    """Whether a statement ran after that one, which Jupyter would not have done."""
    changed: tuple[str, ...] = ()
    """The names that the cell set to another object, or deleted."""
