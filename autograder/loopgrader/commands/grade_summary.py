"""What the instructor reads when grading ends: the result, and who needs attention and why."""

import statistics
import traceback
from collections import defaultdict
from collections.abc import Iterator, Mapping

from loopgrader.commands.listing import assumed_on_time
from loopgrader.gradebook.scores import StudentScore
from loopgrader.gradebook.statuses import STATUSES
from loopgrader.grading.class_run import BatchOutcome
from loopgrader.pages.statements import causes_of
from looplab.text import printable

_MOST_NAMES = 20


def summary(
    assignment: str, scores: Mapping[str, StudentScore], outcome: BatchOutcome, seconds: float
) -> str:
    students = list(scores.values())
    lines = [
        f"{assignment}: graded {_count(len(outcome.graded), 'submission')} "
        f"({_count(outcome.notebooks, 'notebook')}) in {seconds:.1f} s; "
        f"{len(outcome.unchanged)} unchanged."
    ]
    lines.append(outcome.deadline)
    if assumed := sum(student.timing.is_assumed for student in students):
        lines.append(assumed_on_time(assumed))
    if totals := [student.score for student in students if student.score is not None]:
        lines.append(
            f"{_count(len(totals), 'score')} out of {students[0].max_score:g}: "
            f"median {statistics.median(totals):g}, from {min(totals):g} to {max(totals):g}."
        )
    graded = set(outcome.graded)
    regraded = [student for student in students if student.id in graded]
    sections = {
        "Repaired, with the submitted files left as they are": _repairs(regraded),
        "Lower than before": (line for student in students for line in _drops(student, outcome)),
        "Worth a look": (line for student in students for line in _remarks(student, outcome)),
        "Faults of a check or of the grader": _faults(outcome.errors, scores),
        "Needs attention, and has no score": _problems(students, outcome),
        "Written again, to match": iter(outcome.rewritten),
    }
    for title, section in sections.items():
        if entries := list(section):
            lines += ["", f"{title}:", *(f"  {entry}" for entry in entries)]
    # A file's name must not send the terminal a control sequence.
    return "\n".join(map(printable, lines))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _drops(student: StudentScore, outcome: BatchOutcome) -> Iterator[str]:
    before = outcome.before.get(student.id, {})
    drops = [
        f"{name} from {old:g} to {exercise.score:g}"
        for name, exercise in student.exercises.items()
        if (old := before.get(name)) and exercise.score is not None and exercise.score < old
    ]
    if drops:
        total = "" if student.score is None else f"; the total is now {student.score:g}"
        yield f"{student.label}: {', '.join(drops)}{total}"


def _repairs(students: list[StudentScore]) -> Iterator[str]:
    for student in students:
        for name, notebook in student.record.notebooks.items() if student.record else ():
            if notes := " ".join(note.english for note in notebook.repairs):
                yield f"{student.label}, {name}: {notes}"


def _remarks(student: StudentScore, outcome: BatchOutcome) -> Iterator[str]:
    if student.status != "graded":
        return
    if missing := [name for name, item in student.exercises.items() if item.status == "missing"]:
        yield f"{student.label}: not handed in, counted as 0: {', '.join(missing)}"
        if student.record and student.record.ignored:
            yield f"{student.label}: not recognised: {', '.join(student.record.ignored)}"
    if files := outcome.less_complete.get(student.id):
        yield f"{student.label}: an earlier attempt answered more parts of {', '.join(files)}"
    for name, exercise in student.exercises.items():
        if any((part.manual_score or 0) > part.max_score for part in exercise.parts.values()):
            yield f"{student.label}: a manual score in {name} is above what its cell is worth"
    if student.seconds_late:
        hours = student.seconds_late / 3600
        yield f"{student.label}: {hours:.1f} hours late, with a penalty of {student.late_penalty:g}"
    if earlier := [name for name, item in student.exercises.items() if item.is_earlier]:
        yield f"{student.label}: an earlier attempt counts in {', '.join(earlier)}"
    for rival, _seconds_late in student.timing.rivals:
        if rival.handed_in is None:
            yield f"{student.label}: an earlier attempt has no time, and is taken as on time"
        for name, notebook in rival.notebooks.items():
            if notebook.score is None:
                yield f"{student.label}: an earlier {name} has no score: {notebook.status}"
    by_hand = [
        name
        for name, exercise in student.exercises.items()
        if any(part.manual_score is not None for part in exercise.parts.values())
    ]
    if by_hand and student.id in outcome.graded:
        yield f"{student.label}: regraded; your manual scores still count in {', '.join(by_hand)}"


def _problems(students: list[StudentScore], outcome: BatchOutcome) -> Iterator[str]:
    by_status = defaultdict(list)
    for student in students:
        if student.status != "graded":
            by_status[student.status].append(student)
    for status, group in by_status.items():
        yield f"{status}: {STATUSES[status]}"
        if status == "no_submission":
            more = f" and {len(group) - _MOST_NAMES} more" if len(group) > _MOST_NAMES else ""
            yield f"  {', '.join(student.label for student in group[:_MOST_NAMES])}{more}"
        else:
            for student in group:
                had = sum(filter(None, outcome.before.get(student.id, {}).values()))
                is_loss = had > sum(item.score or 0 for item in student.exercises.values())
                earlier = f" The gradebook had {had:g}." if is_loss else ""
                yield f"  {student.label}{_details(student)}{earlier}"


def _details(student: StudentScore) -> str:
    return f", {' '.join(causes)}" if (causes := causes_of(student)) else ""


def _faults(
    errors: Mapping[str, BaseException], scores: Mapping[str, StudentScore]
) -> Iterator[str]:
    for where, error in errors.items():
        frame = traceback.extract_tb(error.__traceback__)[-1]
        student, _, exercise = where.rpartition("/")
        who = scores[student].label if student in scores else student
        yield f"{who}/{exercise}: {repr(error)[:200]} at {frame.filename}:{frame.lineno}"
