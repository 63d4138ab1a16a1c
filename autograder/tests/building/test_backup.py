"""Dated copies of the gradebook."""

import shutil

from nbgrader.api import Gradebook
from support.term import configure

from loopgrader.gradebook.backup import back_up


def test_a_copy_of_the_database_that_db_url_names_can_take_its_place(course, tmp_path):
    shutil.move(course.root / "gradebook.db", tmp_path / "elsewhere.db")
    configure(course, f"c.CourseDirectory.db_url = {f'sqlite:///{tmp_path}/elsewhere.db'!r}")
    copies = []
    with course.gradebook() as gradebook:
        for student in ("ana", "ben"):
            gradebook.add_student(student)
            copies.append(back_up(course.root, gradebook))
    assert sorted((course.root / "backups").iterdir()) == copies
    for copy, students in zip(copies, (["ana"], ["ana", "ben"]), strict=True):
        with Gradebook(f"sqlite:///{copy}", "agents") as restored:
            assert [student.id for student in restored.students] == students
            assert restored.find_assignment("unit1").max_score == 60
