"""The words that pass between the grader, the fork server and a child, apart from JSON."""

READY = b"ready"
IMPORTING = b"importing"
CANNOT_CONFINE = b"cannot confine: "
MAX_CONTROL_MESSAGE = 65536
