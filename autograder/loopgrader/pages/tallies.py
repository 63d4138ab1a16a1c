"""The figures of a class report, worked out from the students' scores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from statistics import mean

from loopgrader.copying.signals import Signal
from loopgrader.gradebook.scores import ExerciseScore, StudentScore
from looplab.checking.results import CheckResult, Status

BANDS = [f"{low}–{low + 9}" for low in range(0, 100, 10)] + ["100"]
LOW_SHARE = 0.5


@dataclass
class CheckTally:
    label: str
    hidden: bool
    counts: Counter[Status] = field(default_factory=Counter)


@dataclass(frozen=True)
class ExerciseTally:
    checks: list[CheckTally]
    handed_in: int
    mean: float | None
    """Of the notebooks that were handed in and graded."""
    max_score: float


@dataclass
class MistakeTally:
    why: str
    next_step: str
    students: set[str] = field(default_factory=set)
    by_exercise: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def percent(count: int, total: int) -> int:
    """Only all is 100, and only none is 0."""
    return min(99, max(1, round(100 * count / total))) if 0 < count < total else 100 * bool(count)


def distribution(graded: Iterable[StudentScore]) -> dict[str, int]:
    """Students in each band, in percent of the maximum. Extra credit counts as 100."""
    shares = ((student.score or 0) / student.max_score for student in graded)
    counts = Counter(BANDS[min(10, int(round(share * 10, 6)))] for share in shares)
    return {band: counts[band] for band in BANDS}


def exercise_tally(students: Collection[StudentScore], name: str) -> ExerciseTally:
    exercises = [student.exercises[name] for student in students]
    checks: dict[str, CheckTally] = {}
    for result in (result for exercise in exercises for result in _results(exercise)):
        tally = checks.setdefault(result.name, CheckTally(result.label, result.hidden))
        tally.counts[result.status] += 1
    scores = [exercise.score or 0 for exercise in exercises if exercise.status == "graded"]
    return ExerciseTally(
        list(checks.values()), len(scores), mean(scores) if scores else None, exercises[0].max_score
    )


def mistakes(students: Iterable[StudentScore]) -> list[MistakeTally]:
    """Commonest first. A student counts once, however many checks the mistake cost them."""
    tallies: dict[tuple[str, str], MistakeTally] = {}
    for student in students:
        for name, exercise in student.exercises.items():
            for result in _results(exercise):
                if result.status == "failed":
                    # Two exercises may use one code for mistakes of their own.
                    key = result.mistake, result.why
                    tally = tallies.setdefault(key, MistakeTally(result.why, result.next_step))
                    tally.students.add(student.id)
                    tally.by_exercise[name].add(student.id)
    return sorted(tallies.values(), key=lambda tally: (-len(tally.students), tally.why))


def cases(signals: Iterable[Signal]) -> list[list[Signal]]:
    """Signals about the same students go together: the solution's first, then the most."""
    together = defaultdict(list)
    for signal in signals:
        together[signal.is_of_the_solution, signal.students].append(signal)
    return sorted(together.values(), key=lambda case: (not case[0].is_of_the_solution, -len(case)))


def concerns(student: StudentScore) -> list[str]:
    """Why a graded student may need a word. Empty for most."""
    reasons = ["Under half marks"] if (student.score or 0) < LOW_SHARE * student.max_score else []
    exercises: dict[str, list[str]] = defaultdict(list)
    for name, exercise in student.exercises.items():
        for reason in _exercise_concerns(exercise):
            exercises[reason].append(name)
    reasons += [f"{reason}: {', '.join(names)}" for reason, names in exercises.items()]
    if student.late_penalty:
        reasons.append(f"Late penalty of {round(student.late_penalty, 2):g}")
    return reasons


def _exercise_concerns(exercise: ExerciseScore) -> Iterator[str]:
    results = _results(exercise)
    if exercise.status == "missing":
        yield "Not handed in"
    elif results and all(result.status == "not_started" for result in results):
        yield "Not started"
    elif results and not exercise.score and not exercise.late_penalty:
        yield "Attempted, with no points"
    elif any(r.hidden for r in results) and all(bool(r.score) != r.hidden for r in results):
        yield "Passes every visible check and no hidden one"


def _results(exercise: ExerciseScore) -> tuple[CheckResult, ...]:
    return exercise.record.results if exercise.record and exercise.status == "graded" else ()
