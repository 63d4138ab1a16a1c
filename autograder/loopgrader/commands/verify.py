import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from loopgrader.content import CONTENT
from loopgrader.coursedir import SETTINGS, Course
from looplab.errors import UserError

if TYPE_CHECKING:
    from loopgrader.verifying.trials import Findings


def verify(
    exercises: Annotated[
        list[str] | None, typer.Argument(metavar="[ID]...", help="Default: every exercise.")
    ] = None,
    mutants: Annotated[bool, typer.Option(help="Mutants take most of the time.")] = True,
    unconfined: Annotated[
        bool, typer.Option("--unconfined", help="For a system that cannot confine code.")
    ] = False,
) -> None:
    """Test the checks on the solution, the starter, known answers and mutants of the solution."""
    from loopgrader.grading.grader import Grader, Options
    from loopgrader.verifying.known import known_for
    from loopgrader.verifying.trials import Trials

    found = []
    with _course_here() as course:
        units = course.syllabus.exercises
        if unknown := [name for name in exercises or () if name not in units]:
            raise UserError(f"There is no exercise {unknown[0]}. Choose from: {', '.join(units)}.")
        chosen = [name for name in units if name in (exercises or units)]
        for unit in dict.fromkeys(units[name] for name in chosen):
            with Grader(course, unit, Options(confined=not unconfined)) as grader:
                for name in (name for name in chosen if units[name] == unit):
                    known = known_for(course, grader.exercises[name])
                    found.append(
                        Trials(grader, name, known, course.secret).run(with_mutants=mutants)
                    )
                    typer.echo(_report(name, found[-1]))
    total, marked = sum(one.mutants for one in found), sum(one.equivalent for one in found)
    holes = sum(one.holes for one in found)
    typer.echo(f"\nMutants: {total}. Marked equivalent: {marked}. Holes: {holes}.")
    if any(one.survivors for one in found):
        typer.echo(
            "For each survivor, strengthen a check. If the statement allows what it does, add\n"
            '  equivalent("the reason", "its name")\n'
            "to the exercise's known answers, which a course keeps in hidden/answers/ID.py."
        )
    raise typer.Exit(1 if holes else 0)


@contextmanager
def _course_here() -> Iterator[Course]:
    """In the project's own checkout, a course that is made for the occasion."""
    if Path(SETTINGS).exists() or not Path.cwd().samefile(CONTENT.parent):
        yield Course.open()
        return
    from loopgrader.building.init import init_course

    with tempfile.TemporaryDirectory() as folder:
        course = init_course(Path(folder))[0]
        course.secret_file.write_text("the same on every run", encoding="utf-8")
        yield course


def _report(exercise: str, findings: "Findings") -> str:
    lines = [
        f"{'FAIL' if findings.holes else 'ok':4} {exercise}: known answers {findings.answers}, "
        f"mutants {findings.mutants}, equivalent {findings.equivalent}",
        *(f"  {problem}" for problem in findings.problems),
    ]
    for mutant in findings.survivors:
        lines += [f'  Survivor "{mutant.name}"', textwrap.indent(mutant.diff, "    ")]
    return "\n".join(lines)
