"""`loopgrader release`: bring `release/` and the gradebook into line with the course's source."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from loopgrader.building.generating import Generated, generate
from loopgrader.changes import Changes, scratch_folder
from loopgrader.content import files_under
from loopgrader.coursedir import Course
from loopgrader.exercises import load_released, read_source
from loopgrader.named_files import assignment_files, course_wide_files
from loopgrader.nbgrader_setup import RESTORE, instructors_code, load_config
from looplab.disk import digest_of
from looplab.errors import UserError
from looplab.notebooks.companions import CHECKS

SET_ASIDE = "set_aside"

_SECRET_REGION = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|(?m:^@hidden\()")


@dataclass
class ReleaseOutcome:
    """Paths are as the instructor reads them."""

    left_out: list[str] = field(default_factory=list)
    """Files among the source and the lessons that `course.toml` does not name."""
    set_aside: list[str] = field(default_factory=list)
    """Files that were only in `release/`, where they are now."""
    kept_marks: list[str] = field(default_factory=list)
    """Dropped exercises whose manual scores or comments stay in the gradebook."""


def release(course: Course, assignments: Collection[str] = ()) -> ReleaseOutcome:
    """All or nothing, for these assignments or for all."""
    from loopgrader.gradebook.registering import register

    units = [course.assignment(name).id for name in assignments or course.syllabus.assignments]
    with course.alone(), scratch_folder(course.root / ".releasing") as scratch:
        run = _Release(course, Changes(scratch))
        run.check_lessons()
        generated = {unit: run.stage(unit) for unit in units}
        with course.gradebook() as gradebook, run.changes.applied():
            for unit, notebooks in generated.items():
                for exercise in notebooks:
                    load_released(course, exercise)  # A fault is better found now than in grading.
                registered = {name: one.registered for name, one in notebooks.items()}
                run.outcome.kept_marks += register(gradebook, unit, registered)
            gradebook.db.commit()
    return run.outcome


class _Release:
    def __init__(self, course: Course, changes: Changes) -> None:
        self._course, self.changes = course, changes
        self.outcome = ReleaseOutcome()
        self._secret = course.secret.encode()

    def check_lessons(self) -> None:
        paths = list(course_wide_files(self._course).values())
        for path in paths:
            self._refuse_secrets(path, path.read_bytes())
        self._note_left_out(self._course.root / "lessons", paths)

    def stage(self, unit: str) -> dict[str, Generated]:
        course, exercises = self._course, self._course.assignment(unit).exercises
        folder = course.source(unit)
        notebooks = {f"{name}.ipynb": self._source(unit, f"{name}.ipynb") for name in exercises}
        for path in notebooks.values():
            read_source(course, path)
        config, sources = load_config(course.root), {p: p.read_bytes() for p in notebooks.values()}
        with instructors_code(course.root):
            generated = generate(course.root, config, unit, sources)
        files = assignment_files(course, unit)
        for exercise in exercises:
            checks = f"{CHECKS}/{exercise}.py"
            files[checks] = self._source(unit, checks).read_bytes()
            files[f"{exercise}.ipynb"] = generated[exercise].data
        for name, data in files.items():
            self._refuse_secrets(folder / name, data)
            self.changes.write(course.release(unit) / name, data)
        self._clear_others(unit, files)
        # Those of another assignment's exercises are about to move there.
        ours = (
            name for e in course.syllabus.exercises for name in (f"{e}.ipynb", f"{CHECKS}/{e}.py")
        )
        self._note_left_out(folder, {folder / name for name in (*files, *ours)})
        return generated

    def _source(self, unit: str, name: str) -> Path:
        """Where the file is now. If that is another assignment's folder, it is moved here."""
        target = self._course.source(unit) / name
        found = self._course.find_source(unit, name)
        if not found.is_file():
            raise UserError(
                f"course.toml names {target.stem}, but {self._course.shown(target)} is missing. "
                f"Correct course.toml, or put the file there. {RESTORE}"
            )
        if found != target:
            self.changes.write(target, found.read_bytes())
            self.changes.delete(found)
        return found

    def _clear_others(self, unit: str, named: Collection[str]) -> None:
        """nbgrader's exchange hands out the whole folder, hidden files too."""
        course, folder = self._course, self._course.release(unit)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder)
            if name.as_posix() in named:
                continue
            self.changes.delete(path)
            is_litter = {"__pycache__", ".ipynb_checkpoints"} & set(name.parts)
            if not (is_litter or (course.source(unit) / name).is_file()):
                data = path.read_bytes()
                kept = course.root / SET_ASIDE / f"{unit}-{digest_of([data])[:8]}" / name
                self.changes.write(kept, data)
                self.outcome.set_aside.append(course.shown(kept))

    def _refuse_secrets(self, path: Path, data: bytes) -> None:
        if _SECRET_REGION.search(data) or data.strip() == self._secret:
            raise UserError(
                f"{self._course.shown(path)} would hand out a solution, a hidden check or the "
                "course's secret. Remove that, or take the file out of course.toml."
            )

    def _note_left_out(self, folder: Path, named: Collection[Path]) -> None:
        others = (path for path in files_under(folder) if path not in named)
        self.outcome.left_out += map(self._course.shown, others)
