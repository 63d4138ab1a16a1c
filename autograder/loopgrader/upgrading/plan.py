"""What an upgrade would do to each file. Nothing is written here."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from packaging.version import Version

from loopgrader.building.edition import course_layout, installed_file
from loopgrader.building.given import Given, Marks, is_same, key_of, marks_in
from loopgrader.building.supplying import subject_of
from loopgrader.building.weights import weight_in, with_weight
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from loopgrader.upgrading.notebooks import combined
from looplab.errors import UserError
from looplab.syllabus import MANIFEST, load_syllabus


@dataclass
class Plan:
    """Files are named by their places in the course."""

    writes: dict[str, bytes] = field(default_factory=dict)
    marks: dict[str, Marks] = field(default_factory=dict)
    """For `Given`."""
    combined: list[str] = field(default_factory=list)
    """Those of the writes that also hold the instructor's edits."""
    edited: list[str] = field(default_factory=list)
    """The instructor's, where we have changed nothing."""
    clashes: list[str] = field(default_factory=list)
    offered: dict[str, bytes] = field(default_factory=dict)
    """Our versions of the clashes, and of the files that go with them."""
    mixed: list[str] = field(default_factory=list)
    """Exercises that would be part ours and part the instructor's."""
    unnamed: list[str] = field(default_factory=list)
    """Lessons and exercises that are new to this course, and that course.toml does not name."""


@dataclass(frozen=True)
class _File:
    name: str
    key: str
    saved: bytes | None
    ours: bytes
    own: Marks
    new: Marks


def plan_upgrade(course: Course, keep: Collection[str] = ()) -> Plan:
    """`keep` names assignments, exercises and lessons to leave as they are."""
    given, installed = Given(course), load_syllabus(CONTENT)
    if Version(given.version) > Version(metadata.version("looplab")):
        raise UserError(f"This course has the content of version {given.version}. Install that.")
    named, left = course_layout(course), _left_alone(course, keep)
    groups: dict[str, list[_File]] = defaultdict(list)
    others: dict[str, Marks] = {}
    for name, path in course_layout(course, installed).items():
        if not (name in named or (course.root / name).exists()):
            others |= {key_of(path): {}} if path.suffix == ".ipynb" else {}
        elif subject_of(path) not in left:
            groups[_group_of(path)].append(_read(course, name, path))
    plan, whole = Plan(), {file.key: file.own for files in groups.values() for file in files}
    for group, files in groups.items():
        _plan_group(plan, group, files, given.bases({f.key: f.own for f in files}, whole))
    if MANIFEST not in plan.writes:
        plan.unnamed = [Path(k).stem for k, base in given.bases(others, whole).items() if not base]
    return plan


def _left_alone(course: Course, keep: Collection[str]) -> set[str]:
    syllabus, names = course.syllabus, set()
    for name in keep:
        if unit := syllabus.assignments.get(name):
            names |= {*unit.lessons, *unit.exercises}
        elif name in (*syllabus.exercises, *syllabus.needed_lessons):
            names.add(name)
        else:
            raise UserError(f"{MANIFEST} has no assignment, exercise or lesson {name!r} to keep.")
    return names


def _group_of(installed: Path) -> str:
    """An exercise's notebook and checks work only together."""
    is_graded = installed.parent.parent.name == "exercises" and installed.name != "answers.py"
    return installed.parent.name if is_graded else key_of(installed)


def _read(course: Course, name: str, installed: Path) -> _File:
    key, path = key_of(installed), course.root / name
    ours, saved = installed_file(installed, course.edition), None
    if path.is_file():
        saved = path.read_bytes()
    own = {} if saved is None else marks_in(key, saved)
    return _File(name, key, saved, ours, own, marks_in(key, ours))


def _plan_group(plan: Plan, group: str, files: list[_File], bases: dict[str, Marks]) -> None:
    writes: dict[str, bytes | None] = {}
    edited = []
    for file in (file for file in files if not is_same(file.own, file.new)):
        base = bases[file.key]
        if file.saved is None:  # If it was given, the instructor has removed it.
            writes |= {} if base else {file.name: file.ours}
            continue
        edited += [] if is_same(file.own, base) else [file.name]
        if not is_same(base, file.new):
            writes[file.name] = _updated(file, file.saved, base)
    if clashes := [name for name, data in writes.items() if data is None]:
        plan.clashes += clashes
        plan.offered |= {file.name: file.ours for file in files if file.name in writes}
        plan.marks |= {key: base for key, base in bases.items() if base}
        return
    plan.writes |= {name: data for name, data in writes.items() if data is not None}
    plan.marks |= {f.key: f.new for f in files if f.saved is not None or f.name in writes}
    plan.combined += [name for name in edited if name in writes]
    plan.edited += [name for name in edited if name not in writes]
    plan.mixed += [group] if edited and writes and len(files) > 1 else []


def _updated(file: _File, saved: bytes, base: Marks) -> bytes | None:
    if file.key.endswith(".ipynb"):
        return combined(file.key, base, saved, file.ours)
    return with_weight(file.ours, weight_in(saved)) if is_same(file.own, base) else None
