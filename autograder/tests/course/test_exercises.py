"""The contract that every exercise keeps."""

import contextlib
import functools
import shutil

import pytest
from support.exercises import exercise_of, judging, notebooks_of
from support.in_process import run_cell, student_namespace, transport_to

from loopgrader.building.answers import answered, load_answers
from loopgrader.content import CONTENT
from loopgrader.coursedir import Course
from looplab.syllabus import load_syllabus

EXERCISES = list(load_syllabus(CONTENT).exercises)
ANSWERS = [
    pytest.param(exercise, answer, in_spanish, id=f"{exercise}-{answer.name}")
    for exercise in EXERCISES
    for answer, in_spanish in zip(load_answers(exercise), load_answers(exercise, "es"), strict=True)
]
_notebooks_of = functools.cache(notebooks_of)


@pytest.fixture(scope="module")
def judges(pristine_course, spanish_course, tmp_path_factory):
    """Two courses that differ in their edition, and in the secret that draws the hidden inputs."""
    with contextlib.ExitStack() as stack:
        judges = {}
        for pristine, secret in ((pristine_course, "one"), (spanish_course, "two")):
            folder = shutil.copytree(pristine.root, tmp_path_factory.mktemp(secret) / "c")
            course = Course.open(folder)
            course.secret_file.write_text(secret, encoding="utf-8")
            judges[course.edition] = stack.enter_context(judging(course))
        yield judges


@pytest.mark.parametrize(("exercise", "answer", "in_spanish"), ANSWERS)
def test_a_known_answer_gets_its_verdict(
    pristine_course, spanish_course, judges, exercise, answer, in_spanish
):
    def verdicts(course, answer):
        notebook = answered(*_notebooks_of(course, exercise), answer)
        results = judges[course.edition](exercise, notebook)
        return {name: (result.status, result.mistake) for name, result in results.items()}

    english = verdicts(pristine_course, answer)
    assert verdicts(spanish_course, in_spanish) == english
    if answer.is_right:
        assert set(english.values()) == {("passed", "")}
        assert verdicts(spanish_course, answer) == english
    else:
        assert english[answer.caught_by] == ("failed", answer.mistake)


@pytest.mark.parametrize("exercise", EXERCISES)
def test_a_starter_is_not_started(pristine_course, judges, exercise):
    release, _source = notebooks_of(pristine_course, exercise)
    results = judges["en"](exercise, release)
    assert [result for result in results.values() if result.status != "not_started"] == []


@pytest.mark.parametrize("exercise", EXERCISES)
def test_an_exercise_is_complete(pristine_course, exercise):
    checks = exercise_of(pristine_course, exercise)
    _release, source = notebooks_of(pristine_course, exercise)
    roles = [cell.metadata.nbgrader for cell in source.cells if "nbgrader" in cell.metadata]
    assert {role.grade_id: role.points for role in roles if role.grade} == checks.parts
    assert sum(checks.parts.values()) == pristine_course.syllabus.points
    assert source.metadata.looplab.exercise == exercise
    assert source.cells[-1].metadata.nbgrader.grade_id == "hidden"
    assert len({check.name for check in checks.checks}) == len(checks.checks)

    sources = [cell.source for cell in source.cells]
    for part in checks.parts.keys() - {"hidden"}:
        assert f'looplab.check("{exercise}", "{part}")' in sources
        assert f'looplab.hint("{exercise}", "{part}")' in sources
        assert len(checks.hints[part]) >= 2

    _solution, *answers = load_answers(exercise)
    wrong = {answer.name: answer for answer in answers if not answer.is_right}
    assert len(answers) - len(wrong) >= 2
    assert len(wrong) >= 5
    assert wrong["hard_coded"].caught_by in {check.name for check in checks.checks_of("hidden")}


@pytest.mark.parametrize("exercise", EXERCISES)
def test_only_hidden_checks_catch_the_hard_coded_answer(pristine_course, judges, exercise):
    (answer,) = (answer for answer in load_answers(exercise) if answer.name == "hard_coded")
    notebook = answered(*notebooks_of(pristine_course, exercise), answer)
    results = judges["en"](exercise, notebook).values()
    assert [result for result in results if not result.hidden and not result.score] == []


@pytest.mark.parametrize("exercise", EXERCISES)
def test_every_hidden_check_draws_its_inputs(pristine_course, exercise):
    def inputs(check, secret):
        requests, transport = [], transport_to(namespace)
        assert check.run(lambda one: requests.append(one) or transport(one), secret).score
        return requests

    with student_namespace() as namespace:
        for cell in notebooks_of(pristine_course, exercise)[1].cells:
            role = cell.metadata.get("nbgrader")
            if role and cell.cell_type == "code" and not role.grade:
                run_cell(cell.source, namespace)
        checks = exercise_of(pristine_course, exercise).checks_of("hidden")
        assert [one.name for one in checks if inputs(one, "one") == inputs(one, "two")] == []
