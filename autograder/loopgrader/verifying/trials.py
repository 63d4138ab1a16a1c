"""Grade the solution, the starter, the known answers and the mutants, and say what is amiss."""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from loopgrader.building.answers import Answer
from loopgrader.grading.grader import Graded, Grader
from loopgrader.submissions.work import Found
from loopgrader.verifying.known import Known
from loopgrader.verifying.mishandling import SEEN
from loopgrader.verifying.mutants import Cells, Mutant, mutants_of
from looplab.checking.exercise import Exercise, hidden
from looplab.checking.student import Student
from looplab.notebooks.reader import Notebook
from looplab.notebooks.repair import repair
from looplab.notebooks.template import role_of
from looplab.running.judge import judge


@dataclass
class Findings:
    answers: int = 0
    mutants: int = 0
    equivalent: int = 0
    survivors: list[Mutant] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def holes(self) -> int:
        return len(self.survivors) + len(self.problems)


class Trials:
    def __init__(self, grader: Grader, exercise: str, known: Known, secret: str) -> None:
        self._grader, self._known, self._secret = grader, known, secret
        self._released = grader.exercises[exercise]
        self._solution = {
            cell.grade_id: cell.source
            for cell in self._released.solution.cells
            if role_of(cell) == "answer" and cell.kind == "code" and not cell.marks.get("grade")
        }

    def run(self, *, with_mutants: bool = True) -> Findings:
        # Against checks that fail the solution, every mutant would seem to be caught.
        if problem := _misjudged(self._submit(self._solution).result(), is_right=True):
            return Findings(problems=[f"The solution {problem}"])
        starter = self._submit({})
        answers = [(one, self._submit(self._cells_of(one))) for one in self._known.answers]
        findings = Findings(answers=len(answers))
        if with_mutants:
            self._try_mutants(findings)
        if problem := _broken(starter.result()):
            findings.problems.append(f"The starter {problem}")
        elif earned := [one.name for one in starter.result().record.results if one.score]:
            findings.problems.append(f"The starter earns points from {', '.join(earned)}.")
        for answer, graded in answers:
            for problem in self._problems_of(answer, graded.result()):
                findings.problems.append(f"The known answer {answer.name} {problem}")
        return findings

    def _try_mutants(self, findings: Findings) -> None:
        mutants = mutants_of(self._solution, self._probe)
        futures = [self._submit(self._solution | {one.cell: one.code}) for one in mutants]
        findings.mutants = len(mutants)
        for mutant, future in zip(mutants, futures, strict=True):
            graded, is_marked = future.result(), mutant.name in self._known.equivalents
            if not is_marked and _has_full_marks(graded):
                findings.survivors.append(mutant)
            elif problem := _misjudged(graded, is_right=is_marked):
                kind = "equivalent mutant" if is_marked else "mutant"
                findings.problems.append(f'The {kind} "{mutant.name}" {problem}')
            else:
                findings.equivalent += is_marked
        if self._known.is_exact:
            stale = self._known.equivalents.keys() - {mutant.name for mutant in mutants}
            findings.problems += [f'No mutant is named "{name}".' for name in sorted(stale)]

    def _problems_of(self, answer: Answer, graded: Graded) -> Iterator[str]:
        if unknown := self._cells_of(answer).keys() - self._solution.keys():
            yield f"is for the cell {min(unknown)}, which the notebook does not have."
        elif problem := _misjudged(graded, is_right=answer.is_right):
            yield problem
        elif answer.caught_by and self._known.is_exact:
            failed = {one.name: one.mistake for one in graded.record.results if not one.score}
            if answer.caught_by not in failed or answer.mistake not in (
                "",
                failed[answer.caught_by],
            ):
                got = ", ".join(f"{name} with {mistake}" for name, mistake in failed.items())
                yield f"must fail {answer.caught_by} with {answer.mistake}. It fails {got}."

    def _cells_of(self, answer: Answer) -> Cells:
        return self._solution | answer.cells

    def _notebook(self, code: Cells) -> Notebook:
        cells = (slot.cell for slot in self._released.template)
        return Notebook(tuple(replace(c, source=code.get(c.grade_id, c.source)) for c in cells))

    def _submit(self, code: Cells) -> Future[Graded]:
        return self._grader.submit(self._released.id, Found("", notebook=self._notebook(code)))

    def _probe(self, code: Cells) -> Any:
        seen: list[Any] = []

        @hidden(points=0)
        def read_the_probes(student: Student) -> None:
            seen.extend(student.get(SEEN))

        exercise = Exercise((*self._released.exercise.checks, read_the_probes), {})
        cells, _repairs = repair(self._notebook(self._solution | code), self._released.template)
        judge(cells, exercise, self._secret, self._grader.warm_up(), self._released.files)
        return set(seen)


def _has_full_marks(graded: Graded) -> bool:
    results = graded.record.results
    return graded.record.status == "graded" and all(one.status == "passed" for one in results)


def _broken(graded: Graded) -> str:
    """Running out of time is the code's doing. Any other status is that of a check."""
    if graded.record.status in ("graded", "timed_out"):
        return ""
    cause = graded.record.problem.english if graded.record.problem else graded.record.status
    return f"gets no verdict. {cause} {graded.error or ''}".strip()


def _misjudged(graded: Graded, *, is_right: bool) -> str:
    if problem := _broken(graded):
        return problem
    if _has_full_marks(graded) == is_right:
        return ""
    failed = [
        f"{one.name} ({one.mistake})" for one in graded.record.results if one.status != "passed"
    ]
    return f"fails {', '.join(failed) or 'the time limit'}." if is_right else "gets full marks."
