"""`loopgrader release`: bring `release/` and the gradebook into line with the course's source."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loopgrader.building.generating import Generated, generate
from loopgrader.building.leaks import Leaks
from loopgrader.building.manifest import check_manifest, check_names
from loopgrader.building.moves import Move, find_moves, move_source
from loopgrader.building.stamps import Stamps
from loopgrader.building.supplying import supply_newly_named
from loopgrader.building.weights import wanted_weight, weight_in, weighted_notebook, with_weight
from loopgrader.content import files_under
from loopgrader.coursedir import Course
from loopgrader.exercises import load_released, read_source
from loopgrader.journal import SET_ASIDE, Journal, journalled
from loopgrader.named_files import assignment_files, course_wide_files
from loopgrader.nbgrader_setup import RESTORE, instructors_code, load_config
from loopgrader.outline import outline_in, read_outline
from looplab.disk import digest_of
from looplab.errors import UserError
from looplab.notebooks.companions import CHECKS


@dataclass
class ReleaseOutcome:
    """Paths are as the instructor reads them."""

    supplied: list[str] = field(default_factory=list)
    """Lessons and exercises that were taken from the installed course."""
    moved: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Files among the source and the lessons that `course.toml` does not name."""
    set_aside: list[str] = field(default_factory=list)
    """Files that were only in `release/`, where they are now."""
    kept_marks: list[str] = field(default_factory=list)
    """Dropped exercises whose manual scores or comments stay in the gradebook."""
    scaled: list[str] = field(default_factory=list)
    """Exercises whose manual scores followed their new weight."""
    unscaled: list[str] = field(default_factory=list)
    backup: str = ""
    reshaped: list[str] = field(default_factory=list)
    """Assignments with scores, which now have other exercises, cells or points."""


def release(course: Course, assignments: Collection[str] = ()) -> ReleaseOutcome:
    """All or nothing, for these assignments or for all."""
    with course.alone(), journalled(course.root) as journal:
        return release_within(course, journal, assignments)


def release_within(
    course: Course, journal: Journal, assignments: Collection[str] = ()
) -> ReleaseOutcome:
    """As the last of the journal's changes, which it commits."""
    units = [course.assignment(name).id for name in assignments or course.syllabus.assignments]
    return _Release(course, journal).run(units)


class _Release:
    def __init__(self, course: Course, journal: Journal) -> None:
        self._course, self._journal, self._leaks = course, journal, Leaks(course)
        self._outline, self._stamps = read_outline(course.root), Stamps(course)
        self._outcome = ReleaseOutcome()
        self._sources: dict[str, dict[Path, bytes]] = {}
        self._generated: dict[str, dict[str, Generated]] = {}
        """For the assignments that were not as their last release left them."""
        self._reweighted: set[str] = set()

    def run(self, units: list[str]) -> ReleaseOutcome:
        course = self._course
        check_manifest(course)
        self._outcome.supplied = supply_newly_named(course, self._journal)
        check_names(course)
        self._check_lessons()
        moves = find_moves(course, self._outline)
        move_source(course, self._journal, moves)
        # Both ends of a move are released, so that no exercise is in two assignments or in none.
        for unit in dict.fromkeys([*units, *(end for m in moves for end in (m.old, m.new))]):
            if unit in course.syllabus.assignments:
                self._release(unit, force=any(unit in (m.old, m.new) for m in moves))
            else:
                self._clear_others(unit, ())
                self._generated[unit] = {}
        if self._generated:
            with course.gradebook() as gradebook:
                self._register(gradebook, moves)
        return self._outcome

    def _check_lessons(self) -> None:
        course = self._course
        files = course_wide_files(course, course.syllabus.assignments)
        self._leaks.check_archives(course.root, files, course.syllabus.files)
        for path in files.values():
            self._leaks.check_file(path, path.read_bytes())
        self._note_left_out(course.root / "lessons", {*files.values()})

    def _release(self, unit: str, force: bool) -> None:
        course, assignment = self._course, self._course.assignment(unit)
        folder, files = course.source(unit), assignment_files(course, unit)
        self._leaks.check_archives(folder, files, assignment.files)
        sources = {folder / f"{e}.ipynb": self._weighted(e) for e in assignment.exercises}
        self._sources[unit] = sources
        if force or not self._stamps.holds(unit, sources.values(), self._outline):
            config = load_config(course.root)
            with instructors_code(course.root):
                self._generated[unit] = generate(course.root, config, unit, sources)
        for exercise in assignment.exercises:
            notebook, made = f"{exercise}.ipynb", self._generated.get(unit, {}).get(exercise)
            files[notebook] = made.data if made else (course.release(unit) / notebook).read_bytes()
            files[f"{CHECKS}/{exercise}.py"] = course.visible_checks(exercise).read_bytes()
        for name, data in files.items():
            self._leaks.check_file(folder / name, data)
            self._journal.write(course.release(unit) / name, data)
        self._clear_others(unit, files)
        for exercise in assignment.exercises:
            # It also finds any fault now that grading would find later.
            self._leaks.check_copies(folder, load_released(course, exercise))
        self._note_left_out(folder, {folder / name for name in files})

    def _weighted(self, exercise: str) -> bytes:
        """Set the weight in its checks, and return its source notebook with points to match."""
        course, checks = self._course, self._course.visible_checks(exercise)
        notebook = checks.parents[1] / f"{exercise}.ipynb"
        read_source(course, notebook)
        if not checks.is_file():
            raise UserError(f"{course.shown(checks)} is missing. Put the file there. {RESTORE}")
        weight, data = wanted_weight(course, exercise), checks.read_bytes()
        if weight != weight_in(data):
            self._journal.write(checks, with_weight(data, weight))
            self._reweighted.add(exercise)
        source = notebook.read_bytes()
        return source if weight == 1 else weighted_notebook(course, exercise, source)

    def _register(self, gradebook: Any, moves: list[Move]) -> None:
        from loopgrader.building.carrying import carry, rescale_records
        from loopgrader.gradebook.backup import back_up
        from loopgrader.gradebook.moving import drop_if_empty
        from loopgrader.gradebook.registering import has_submissions, register, would_reshape

        course, journal, outcome = self._course, self._journal, self._outcome
        notebooks = {
            unit: {name: one.registered for name, one in made.items()}
            for unit, made in self._generated.items()
        }
        reshaped = {unit for unit in notebooks if would_reshape(gradebook, unit, notebooks[unit])}
        reshaped |= {move.new for move in moves if has_submissions(gradebook, move.old)}
        outcome.reshaped = [unit for unit in course.syllabus.assignments if unit in reshaped]
        if reshaped:
            outcome.backup = course.shown(journal.adopt(back_up(course.root, gradebook)))
        outcome.moved = carry(course, journal, gradebook, moves) if moves else []
        for unit in notebooks:
            done = register(gradebook, unit, notebooks[unit], self._reweighted)
            rescale_records(course, journal, unit, done.scaled)
            outcome.kept_marks += done.kept
            outcome.scaled += sorted({exercise for _student, exercise, _part in done.scaled})
            outcome.unscaled += done.unscaled
            if unit not in course.syllabus.assignments:
                drop_if_empty(gradebook, unit)
        outline = outline_in(gradebook)
        for unit in notebooks.keys() & self._sources.keys():
            self._stamps.set(journal, unit, self._sources[unit].values(), outline)
        journal.commit(gradebook, notebooks)

    def _clear_others(self, unit: str, named: Collection[str]) -> None:
        """nbgrader's exchange hands out the whole folder, hidden files too."""
        course, folder = self._course, self._course.release(unit)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder)
            if name.as_posix() in named:
                continue
            is_litter = {"__pycache__", ".ipynb_checkpoints"} & set(name.parts)
            if not (is_litter or course.find_source(unit, name.as_posix()).is_file()):
                data = path.read_bytes()
                kept = course.root / SET_ASIDE / f"{unit}-{digest_of([data])[:8]}" / name
                self._journal.write(kept, data)
                self._outcome.set_aside.append(course.shown(kept))
            self._journal.delete(path)

    def _note_left_out(self, folder: Path, named: Collection[Path]) -> None:
        others = (path for path in files_under(folder) if path not in named)
        self._outcome.left_out += map(self._course.shown, others)
