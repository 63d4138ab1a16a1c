"""An assignment's notebooks and cells in the gradebook, also after grading has begun.

nbgrader's own `SaveCells` refuses then, and commits a cell at a time.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any

from nbgrader import api, utils
from sqlalchemy import delete, or_, select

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


def register(gradebook: Any, name: str, notebooks: Mapping[str, Any]) -> list[str]:
    """It commits nothing. Returns the dropped notebooks that stay for their manual marks."""
    db = gradebook.db
    assignment = db.scalar(select(api.Assignment).filter_by(name=name))
    if assignment is None:
        db.add(assignment := api.Assignment(name, course_id=gradebook.course_id))
        db.flush()
    rows, kept = {row.name: row for row in assignment.notebooks}, []
    for exercise, notebook in notebooks.items():
        row = rows.pop(exercise, None) or api.Notebook(name=exercise, assignment_id=assignment.id)
        row.kernelspec = json.dumps(notebook.metadata.get("kernelspec", {}))
        db.add(row)
        db.flush()
        _set_cells(db, row, notebook.cells)
    for exercise, row in rows.items():
        cells = db.scalars(select(api.BaseCell).filter_by(notebook_id=row.id))
        if any(_marked_by_hand(db, cell) for cell in cells.all()):
            kept.append(f"{name}/{exercise}")
            continue
        _set_cells(db, row, [])
        db.execute(delete(api.SubmittedNotebook).filter_by(notebook_id=row.id))
        db.execute(delete(api.Notebook).filter_by(id=row.id))
    db.flush()
    return kept


def _set_cells(db: Any, notebook: Any, cells: list[Any]) -> None:
    submitted = db.scalars(
        select(api.SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
    ).all()
    for model, belongs, columns, per_submission in _TABLES:
        rows = {
            row.name: row for row in db.scalars(select(model).filter_by(notebook_id=notebook.id))
        }
        for cell in filter(belongs, cells):
            name = cell.metadata.nbgrader["grade_id"]
            if (row := rows.pop(name, None)) is None:
                db.add(row := model(id=api.new_uuid(), name=name, notebook_id=notebook.id))
                db.add_all(
                    table(cell_id=row.id, notebook_id=submission)
                    for table in per_submission
                    for submission in submitted
                )
            for column, value in columns(cell).items():
                setattr(row, column, value)
        for row in rows.values():
            if students := _marked_by_hand(db, row):
                raise UserError(
                    f"The cell {row.name} is gone from {notebook.name}, but it holds your manual "
                    f"score or comment for {', '.join(students[:10])}. Put the cell back, or clear "
                    "those in Formgrader. Nothing was changed."
                )
            for table in per_submission:
                db.execute(delete(table).filter_by(cell_id=row.id))
            db.delete(row)


def _marked_by_hand(db: Any, cell: Any) -> list[str]:
    """The students who have a manual score, extra credit or comment on this cell."""
    marks = {
        api.Grade: or_(api.Grade.manual_score.is_not(None), api.Grade.extra_credit != 0),
        api.Comment: api.Comment.manual_comment != "",
    }
    students = select(api.SubmittedAssignment.student_id).join(api.SubmittedNotebook)
    queries = (students.join(t).where(t.cell_id == cell.id, mark) for t, mark in marks.items())
    return sorted({student for query in queries for student in db.scalars(query)})
