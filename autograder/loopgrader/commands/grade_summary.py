"""What the instructor reads when grading ends: the result, and who needs attention and why."""

import statistics
import traceback
from collections import defaultdict
from collections.abc import Iterator, Mapping

from loopgrader.gradebook.scores import STATUSES, StudentScore
from loopgrader.grading.batch import BatchOutcome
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
    if totals := [student.score for student in students if student.score is not None]:
        lines.append(
            f"{_count(len(totals), 'score')} out of {students[0].max_score:g}: "
            f"median {statistics.median(totals):g}, from {min(totals):g} to {max(totals):g}."
        )
    regraded = [student for student in students if student.id in set(outcome.graded)]
    sections = {
        "Repaired, with the submitted files left as they are": _repairs(regraded),
        "Worth a look": (line for student in students for line in _remarks(student, outcome)),
        "Faults of a check or of the grader": _faults(outcome.errors),
        "Needs attention, and has no score": _problems(students),
    }
    for title, section in sections.items():
        if entries := list(section):
            lines += ["", f"{title}:", *(f"  {entry}" for entry in entries)]
    # A file's name must not send the terminal a control sequence.
    return "\n".join(map(printable, lines))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _repairs(students: list[StudentScore]) -> Iterator[str]:
    for student in students:
        for name, notebook in student.record.notebooks.items() if student.record else ():
            if notebook.repairs:
                yield f"{student.id}, {name}: {' '.join(note.english for note in notebook.repairs)}"


def _remarks(student: StudentScore, outcome: BatchOutcome) -> Iterator[str]:
    if student.status != "graded":
        return
    if missing := [name for name, item in student.exercises.items() if item.status == "missing"]:
        yield f"{student.id}: not handed in, counted as 0: {', '.join(missing)}"
        if student.record and student.record.ignored:
            yield f"{student.id}: not recognised: {', '.join(student.record.ignored)}"
    if student.seconds_late:
        hours = student.seconds_late / 3600
        yield f"{student.id}: {hours:.1f} hours late, with a penalty of {student.late_penalty:g}"
    by_hand = [
        name
        for name, exercise in student.exercises.items()
        if any(part.manual_score is not None for part in exercise.parts.values())
    ]
    if by_hand and student.id in outcome.graded:
        yield f"{student.id}: regraded; your manual scores still count in {', '.join(by_hand)}"


def _problems(students: list[StudentScore]) -> Iterator[str]:
    by_status = defaultdict(list)
    for student in students:
        if student.status != "graded":
            by_status[student.status].append(student)
    for status, group in by_status.items():
        yield f"{status}: {STATUSES[status]}"
        if status == "no_submission":
            more = f" and {len(group) - _MOST_NAMES} more" if len(group) > _MOST_NAMES else ""
            yield f"  {', '.join(student.id for student in group[:_MOST_NAMES])}{more}"
        else:
            yield from (f"  {student.id}{_details(student)}" for student in group)


def _details(student: StudentScore) -> str:
    causes = [
        ("" if "file" in item.record.problem.details else f"{item.record.file}: ")
        + item.record.problem.english
        for item in student.exercises.values()
        if item.record and item.record.problem and item.status == item.record.status != "missing"
    ]
    if student.status == "no_notebook" and student.record:
        causes += student.record.ignored
    return f", {' '.join(dict.fromkeys(causes))}" if causes else ""


def _faults(errors: Mapping[str, BaseException]) -> Iterator[str]:
    for where, error in errors.items():
        frame = traceback.extract_tb(error.__traceback__)[-1]
        yield f"{where}: {repr(error)[:200]} at {frame.filename}:{frame.lineno}"
