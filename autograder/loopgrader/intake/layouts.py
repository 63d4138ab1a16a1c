"""Tell from the names in a download which platform made it, and whose each entry is."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from loopgrader.intake import blackboard, canvas
from loopgrader.intake.archives import Entry, Parts
from loopgrader.submissions.receipt import Platform, TimeSource
from loopgrader.submissions.timestamps import TIMESTAMP, read_timestamp
from looplab.errors import UserError
from looplab.syllabus import Assignment

_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d+))?)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?"
)
_PATTERNS: dict[Platform, Callable[[str], object]] = {
    "moodle": _MOODLE.fullmatch,
    "blackboard": blackboard.ENTRY.fullmatch,
    "canvas": canvas.readings,
}
_MOODLE_BLIND = {"Participant", "Participante"}
_WRAPPERS = {"submitted", "submissions"}

Items = dict[str, list[Entry]]
"""The files, folders and zips at one level of the download, each with the entries it holds."""


@dataclass
class Upload:
    """What one student handed in at one time."""

    platform_id: str
    entries: dict[Entry, Parts] = field(default_factory=dict)
    """Each with its path as the student had it, without what the platform added."""
    receipt: Entry | None = None
    """The platform's own note on it, which gave the name or the time."""
    name: str = ""
    folder: str = ""
    late: bool = False
    order: str = ""
    """Sorts one student's uploads on one platform by age; empty if that cannot be told."""
    submitted: str = ""
    """When the platform took it in. It has no UTC offset if the platform gave none."""
    zone: str = ""
    """The abbreviation of that time's zone, if the platform gave one."""
    timed_by: TimeSource = ""
    uploaded: str = ""
    """The zip's date on the newest of the student's files."""
    draft: bool = False
    guessed_from: str = ""
    """An entry whose name could also be read as someone else's."""

    def add(self, held: Iterable[Entry], depth: int, file: str = "") -> None:
        """`held` lie in, or are, one item at this depth, which the student had named `file`."""
        self.entries |= {e: e.path[depth + 1 :] or (file or e.path[depth],) for e in held}


def is_receipt(name: str) -> bool:
    return name == TIMESTAMP or blackboard.is_receipt(name)


def recognise(
    entries: list[Entry],
    receipts: Mapping[Entry, str],
    assignment: Assignment,
    workspace: Collection[str],
) -> tuple[Platform, list[Upload]]:
    """`workspace` names the folders of a student's workspace, which are nobody's id."""
    wrappers: list[Items] = []
    while True:
        depth = len(wrappers)
        items = _items(entries, depth)
        match _platform(items, depth):
            case "moodle":
                return "moodle", _moodle(items, depth)
            case "canvas":
                return "canvas", _canvas(items, depth, assignment.exercises)
            case "blackboard":
                return "blackboard", _blackboard(items, depth, receipts, assignment.id)
        folders = {name: held for name, held in items.items() if _is_container(held, depth)}
        if len(folders) != 1:
            break
        wrappers.append(folders)
        [entries] = folders.values()
    students = {n: held for n, held in folders.items() if _stem(n).casefold() not in workspace}
    if 2 * len(students) <= len(folders):
        # Not a class after all: one of the folders around this level is the only student's.
        names = [_stem(next(iter(wrapper))).casefold() for wrapper in wrappers]
        own = [i for i, name in enumerate(names) if name not in workspace and name not in _WRAPPERS]
        students, depth = (wrappers[own[0]], own[0]) if own else ({}, 0)
    return "folders", _folders(students, depth, receipts, assignment.id)


def _items(entries: list[Entry], depth: int) -> Items:
    items = defaultdict(list)
    for entry in entries:
        if len(entry.path) > depth and not (entry.clutter and len(entry.path) == depth + 1):
            items[entry.path[depth]].append(entry)
    return items


def _is_container(held: list[Entry], depth: int) -> bool:
    """A folder or a zip, even one that would not open."""
    return len(held[0].path) > depth + 1 or bool(held[0].problem)


def _stem(name: str) -> str:
    return re.sub(r"(?i)(?<=.)\.zip\Z", "", name)


def _platform(items: Items, depth: int) -> Platform | None:
    for platform, fits in _PATTERNS.items():
        names = [name for name in items if fits(name)]
        if platform == "canvas":
            # Its pattern is loose enough to fit a folder such as `ana_2026_1_final`.
            names = [n for n in names if n != _stem(n) or not _is_container(items[n], depth)]
        elif platform == "blackboard":
            names = blackboard.its_own(names)
        if names and 2 * len(names) >= len(items):
            return platform
    return None


def _packed_at(held: Iterable[Entry], depth: int) -> str:
    """When the download's zip says these were packed. It orders downloads, and may be no
    timestamp: it has no zone, and an older Moodle puts the time of the download there."""
    ours = (e for e in held if e.zipped_from is not None and e.zipped_from <= depth)
    return max((entry.modified[0] for entry in ours), default="")


def _moodle(items: Items, depth: int) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for item, held in items.items():
        if found := _MOODLE.fullmatch(item):
            student = found["id"] or found["name"]
            name = "" if found["name"] in _MOODLE_BLIND else found["name"]
            folder = f"{found['prefix']}_assignsubmission_file"
            upload = uploads.setdefault(student, Upload(student, name=name, folder=folder))
            upload.add(held, depth, found["file"])
            upload.order = max(upload.order, _packed_at(held, depth))
            if found["kind"] == "file":  # Online text is always dated by the download.
                upload.uploaded = max(upload.uploaded, _packed_at(held, depth))
    return list(uploads.values())


def _canvas(items: Items, depth: int, exercises: Collection[str] = ()) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for item, read in canvas.read_entries(items, exercises).items():
        upload = uploads.setdefault(read.id, Upload(read.id, name=read.name))
        upload.add(items[item], depth, read.file)
        upload.guessed_from = upload.guessed_from if read.is_certain else item
        order = f"{read.attachment:020}" if read.attachment else ""
        if order >= upload.order:
            upload.order, upload.late = order, read.late
    return list(uploads.values())


def _blackboard(
    items: Items, depth: int, receipts: Mapping[Entry, str], assignment: str
) -> list[Upload]:
    matches = {item: found for item in items if (found := blackboard.ENTRY.fullmatch(item))}
    notes = {
        item: blackboard.read_note(found, receipts.get(items[item][0], ""))
        for item, found in matches.items()
        if blackboard.is_receipt(item)
    }
    title = blackboard.title({found["head"] for found in matches.values()}, notes, assignment)
    uploads: dict[tuple[str, str], Upload] = {}
    for item, found in matches.items():
        student, when = found["head"].removeprefix(title), blackboard.wall_time(found)
        upload = uploads.setdefault((student, when), Upload(student, order=when, submitted=when))
        if note := notes.get(item):
            upload.receipt, upload.name, upload.zone = items[item][0], note.name, note.zone
        else:
            upload.add(items[item], depth, found["rest"].removeprefix("_"))
    return list(uploads.values())


def _folders(
    folders: Items, depth: int, receipts: Mapping[Entry, str], assignment: str
) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for item, held in folders.items():
        inside = _items(held, depth + 1)
        if _platform(inside, depth + 1) and len(_moodle(inside, 0) or _canvas(inside, 0)) > 1:
            raise UserError(
                f"{item!r} is itself a platform's download. Import one download at a time, "
                "or leave this one out with --skip."
            )
        upload = uploads.setdefault(_stem(item), Upload(_stem(item)))
        for entry in held:
            # nbgrader's exchange writes this file. One inside a student's own zip is their word.
            theirs = entry.zipped_from is not None and entry.zipped_from > depth
            is_stamp = entry.path[depth + 1 :] in ((TIMESTAMP,), (assignment, TIMESTAMP))
            if is_stamp and not theirs and len(entry.modified) == 1 and not upload.receipt:
                upload.receipt = entry
                upload.submitted = read_timestamp(receipts.get(entry, ""), str(entry))
            else:
                upload.add([entry], depth)
        upload.order = upload.submitted or _packed_at(upload.entries, depth)
    return list(uploads.values())
