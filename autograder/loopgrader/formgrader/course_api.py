"""What stands behind Formgrader's buttons and lists. Any other course is left to nbgrader."""

import subprocess
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any

from nbgrader.apps.api import NbGraderAPI

from loopgrader.coursedir import SETTINGS, Course
from loopgrader.gradebook.penalties import refresh_penalties
from loopgrader.gradebook.scores import ExerciseScore, StudentScore, load_scores
from loopgrader.gradebook.statuses import STALE
from looplab.errors import UserError

Row = dict[str, Any]


class CourseAPI(NbGraderAPI):  # type: ignore[misc]
    """It lasts for one request."""

    def autograde(self, assignment_id: str, student_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self._is_ours:
            return super().autograde(assignment_id, student_id, *args, **kwargs)
        return self._run("grade", "--force", f"--student={student_id}", "--", assignment_id)

    def generate_assignment(self, assignment_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self._is_listed(assignment_id):
            return super().generate_assignment(assignment_id, *args, **kwargs)
        return self._run("release", "--", assignment_id)

    def generate_feedback(self, assignment_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self._is_listed(assignment_id):
            return super().generate_feedback(assignment_id, *args, **kwargs)
        return self._run("feedback", "--", assignment_id)

    def release_feedback(self, assignment_id: str, student_id: str | None = None) -> Any:
        """The pages may be older than a manual score, so they are written again first."""
        written = self._is_listed(assignment_id) and self.generate_feedback(assignment_id)
        if written and not written["success"]:
            return written
        return super().release_feedback(assignment_id, student_id)

    def get_submissions(self, assignment_id: str) -> list[Row]:
        return [self._submission(row) for row in super().get_submissions(assignment_id)]

    def get_submission(self, *args: Any, **kwargs: Any) -> Row | None:
        row = super().get_submission(*args, **kwargs)
        return self._submission(row) if row else None

    def get_notebook_submissions(self, assignment_id: str, notebook_id: str) -> list[Row]:
        rows = super().get_notebook_submissions(assignment_id, notebook_id)
        return [self._notebook(assignment_id, row) for row in rows]

    def get_student_notebook_submissions(self, student_id: str, assignment_id: str) -> list[Row]:
        rows = super().get_student_notebook_submissions(student_id, assignment_id)
        return [self._notebook(assignment_id, row) for row in rows]

    def get_students(self) -> list[Row]:
        return [self._student(row) for row in super().get_students()]

    def get_student(self, *args: Any, **kwargs: Any) -> Row | None:
        row = super().get_student(*args, **kwargs)
        return self._student(row) if row else None

    def get_assignment(self, assignment_id: str, *args: Any, **kwargs: Any) -> Any:
        row = super().get_assignment(assignment_id, *args, **kwargs)
        if row and (scores := self._scores(assignment_id)):
            row["average_score"] = mean(
                [s.score for s in scores.values() if s.score is not None] or [0]
            )
        return row

    def refresh_penalties(self, assignment: str, students: list[str] | None = None) -> None:
        if self._course and self._is_listed(assignment):
            try:
                refresh_penalties(self._course, assignment, students)
            except UserError as error:
                self.log.error("The gradebook's stored penalties stay as they were: %s", error)

    def _submission(self, row: Row) -> Row:
        student = self._scores(row["name"]).get(row["student"])
        if student and row["autograded"]:
            is_stale = any(exercise.status in STALE for exercise in student.exercises.values())
            return {**_scored(row, student), "autograded": not is_stale}
        return row

    def _notebook(self, assignment: str, row: Row) -> Row:
        student = self._scores(assignment).get(row["student"])
        if student and (exercise := student.exercises.get(row["name"])):
            return _scored(row, student if student.status == "no_notebook" else exercise)
        return row

    def _student(self, row: Row) -> Row:
        """The total leaves out an assignment whose score cannot be trusted."""
        units = self._course.syllabus.assignments if self._course else {}
        scores = [s.score or 0 for unit in units if (s := self._scores(unit).get(row["id"]))]
        return {**row, "score": sum(scores)} if scores else row

    @property
    def _is_ours(self) -> bool:
        return Path(self.coursedir.root, SETTINGS).exists()

    @cached_property
    def _course(self) -> Course | None:
        """None if it is damaged, too. Its buttons then say why."""
        with suppress(UserError):
            course = Course.open(Path(self.coursedir.root))
            return course if course.syllabus else None
        return None

    def _is_listed(self, assignment: str) -> bool:
        """An instructor may keep plain nbgrader assignments beside those of `course.toml`."""
        return assignment in self._course.syllabus.assignments if self._course else self._is_ours

    @cached_property
    def _loaded(self) -> dict[str, dict[str, StudentScore]]:
        return {}

    def _scores(self, assignment: str) -> dict[str, StudentScore]:
        if assignment not in self._loaded:
            self._loaded[assignment] = {}
            if self._course and self._is_listed(assignment):
                try:
                    self._loaded[assignment] = load_scores(self._course, assignment)
                except UserError as error:
                    self.log.error("Showing the gradebook's stored scores: %s", error)
        return self._loaded[assignment]

    def _run(self, *arguments: str) -> Row:
        """In a process of its own, since the server has threads and its own working folder."""
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-P", "-m", "loopgrader", *arguments],
            cwd=self.coursedir.root,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        if done.returncode:
            return {"success": False, "log": done.stdout, "error": done.stderr}
        return {"success": True, "log": done.stdout}


def _scored(row: Row, scored: StudentScore | ExerciseScore) -> Row:
    return {**row, "score": scored.score, "needs_manual_grade": scored.score is None}
