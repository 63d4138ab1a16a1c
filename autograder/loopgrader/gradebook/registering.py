"""An assignment's notebooks and cells in the gradebook, also after grading has begun.

nbgrader's own `SaveCells` refuses then, and commits a cell at a time.
"""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api, utils
from sqlalchemy import delete, insert, or_, select, update

from looplab.errors import UserError


def _graded(cell: Any) -> dict[str, Any]:
    return {"max_score": float(cell.metadata.nbgrader["points"]), "cell_type": cell.cell_type}


def _source(cell: Any) -> dict[str, Any]:
    return {
        "cell_type": cell.cell_type,
        "locked": utils.is_locked(cell),
        "source": cell.source,
        "checksum": cell.metadata.nbgrader.get("checksum"),
    }


def _is_fixed(cell: Any) -> bool:
    return any(test(cell) for test in (utils.is_solution, utils.is_locked, utils.is_task))


# For each table: which cells have a row, its columns, and the rows that each submission adds.
_TABLES: list[tuple[Any, Callable[[Any], bool], Callable[[Any], dict[str, Any]], list[Any]]] = [
    (api.GradeCell, utils.is_grade, _graded, [api.Grade]),
    (api.SolutionCell, utils.is_solution, lambda cell: {}, [api.Comment]),
    (api.TaskCell, utils.is_task, _graded, [api.Grade, api.Comment]),
    (api.SourceCell, _is_fixed, _source, []),
]


@dataclass
class Registered:
    kept: list[str] = field(default_factory=list)
    """Dropped notebooks that stay for their manual marks."""
    scaled: dict[tuple[str, str, str], float] = field(default_factory=dict)
    """By student, exercise and part, the manual scores that followed a new weight."""
    unscaled: list[str] = field(default_factory=list)
    """Cells whose points were edited, and whose manual scores stay as they were."""


def register(
    gradebook: Any, name: str, notebooks: Mapping[str, Any], reweighted: Collection[str] = ()
) -> Registered:
    """It commits nothing."""
    db, assignment, done = gradebook.db, assignment_row(gradebook, name), Registered()
    rows = {row.name: row for row in _rows(db, api.Notebook, assignment_id=assignment.id)}
    for exercise, notebook in notebooks.items():
        row = rows.pop(exercise, None) or api.Notebook(name=exercise, assignment_id=assignment.id)
        row.kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
        db.add(row)
        db.flush()
        _follow_points(db, row, notebook.cells, exercise in reweighted, done)
        _set_cells(db, row, notebook.cells)
    for exercise, row in rows.items():
        if marked_by_hand(db, row):
            done.kept.append(f"{name}/{exercise}")
        else:
            drop_notebook(db, row)
    db.flush()
    return done


def would_reshape(gradebook: Any, name: str, notebooks: Mapping[str, Any]) -> bool:
    """Whether `register` would add, drop or reweigh anything that has scores. It only reads."""
    db = gradebook.db
    assignment = db.scalar(select(api.Assignment).filter_by(name=name))
    if not (assignment and has_submissions(gradebook, name)):
        return False
    stored = {
        (row.name, type(cell), cell.name, getattr(cell, "max_score", None))
        for row in assignment.notebooks
        if row.name in notebooks or not marked_by_hand(db, row)
        for cell in (*row.grade_cells, *row.solution_cells, *row.task_cells)
    }
    return stored != {
        (exercise, model, cell.metadata.nbgrader["grade_id"], columns(cell).get("max_score"))
        for exercise, notebook in notebooks.items()
        for model, belongs, columns, per_submission in _TABLES
        for cell in filter(belongs, notebook.cells if per_submission else ())
    }


def has_submissions(gradebook: Any, name: str) -> bool:
    query = (
        select(api.SubmittedAssignment.id).join(api.Assignment).where(api.Assignment.name == name)
    )
    return bool(gradebook.db.scalar(query.limit(1)))


def assignment_row(gradebook: Any, name: str) -> Any:
    """It is added if need be."""
    db = gradebook.db
    if (row := db.scalar(select(api.Assignment).filter_by(name=name))) is None:
        db.add(row := api.Assignment(name, course_id=gradebook.course_id))
        db.flush()
    return row


def drop_notebook(db: Any, notebook: Any) -> None:
    _set_cells(db, notebook, [])
    db.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=notebook.id))
    db.execute(delete(api.Notebook).filter_by(id=notebook.id))


def marked_by_hand(db: Any, notebook: Any, cell: Any = None) -> list[str]:
    """The students who have a manual score, extra credit or comment in it, or on this cell."""
    marks = {
        api.Grade: or_(api.Grade.manual_score.is_not(None), api.Grade.extra_credit != 0),
        api.Comment: api.Comment.manual_comment != "",
    }
    cells = [cell.id] if cell else select(api.BaseCell.id).filter_by(notebook_id=notebook.id)
    students = select(api.SubmittedAssignment.student_id).join(api.SubmittedNotebook)
    queries = (students.join(t).where(t.cell_id.in_(cells), mark) for t, mark in marks.items())
    return sorted({student for query in queries for student in db.scalars(query)})


def _rows(db: Any, model: Any, **columns: str) -> list[Any]:
    return list(db.scalars(select(model).filter_by(**columns)))


def _follow_points(
    db: Any, notebook: Any, cells: list[Any], is_reweighted: bool, done: Registered
) -> None:
    """Under a new weight, a manual score on a test cell keeps its share of the cell."""
    graded = {cell.metadata.nbgrader["grade_id"]: cell for cell in filter(utils.is_grade, cells)}
    for row in _rows(db, api.GradeCell, notebook_id=notebook.id):
        cell = graded.get(row.name)
        if cell is None or (points := _graded(cell)["max_score"]) == row.max_score:
            continue
        if is_reweighted and row.max_score and not utils.is_solution(cell):
            for student, score in _scale(db, row, points / row.max_score).items():
                done.scaled[student, notebook.name, row.name] = score
        elif marked_by_hand(db, notebook, row):
            done.unscaled.append(f"{notebook.name}/{row.name}: {row.max_score:g} to {points:g}")


def _scale(db: Any, cell: Any, factor: float) -> dict[str, float]:
    """Returns the new manual scores, by student."""

    def scaled(value: float | None) -> float | None:
        return value and float(f"{value * factor:.12g}")

    grade, student = api.Grade, api.SubmittedAssignment.student_id
    query = select(student, grade.id, grade.manual_score, grade.extra_credit)
    query = query.select_from(api.SubmittedAssignment).join(api.SubmittedNotebook).join(grade)
    is_marked = or_(grade.manual_score != 0, grade.extra_credit != 0)
    rows: dict[str, Any] = {
        name: {"id": id, "manual_score": scaled(manual), "extra_credit": scaled(extra)}
        for name, id, manual, extra in db.execute(query.where(grade.cell_id == cell.id, is_marked))
    }
    if rows:
        db.execute(update(grade), list(rows.values()))
    return {name: row["manual_score"] for name, row in rows.items() if row["manual_score"]}


def _set_cells(db: Any, notebook: Any, cells: list[Any]) -> None:
    submitted = select(api.SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
    for model, belongs, columns, per_submission in _TABLES:
        rows = {row.name: row for row in _rows(db, model, notebook_id=notebook.id)}
        added = []
        for cell in filter(belongs, cells):
            name = cell.metadata.nbgrader["grade_id"]
            if (row := rows.pop(name, None)) is None:
                db.add(row := model(id=api.new_uuid(), name=name, notebook_id=notebook.id))
                added.append(row.id)
            for column, value in columns(cell).items():
                setattr(row, column, value)
        db.flush()
        owners = db.scalars(submitted).all() if added else []
        for table in per_submission if owners else ():
            keys = [{"cell_id": id, "notebook_id": owner} for id in added for owner in owners]
            db.execute(insert(table), keys)
        for row in rows.values():
            if students := marked_by_hand(db, notebook, row):
                raise UserError(
                    f"The cell {row.name} is gone from {notebook.name}, but it holds your manual "
                    f"score or comment for {', '.join(students[:10])}. Put the cell back, or clear "
                    "those in Formgrader. Nothing was changed."
                )
            for table in per_submission:
                db.execute(delete(table).filter_by(cell_id=row.id))
            db.delete(row)
