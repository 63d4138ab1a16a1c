"""The start page's check foretells the grader, whatever was done to the notebook."""

from dataclasses import replace

import pytest
from support.damage import HARMLESS
from support.submissions import EXERCISE, QUICK, UNIT, Draft, run

from loopgrader.building.answers import SOLUTION, load_answers
from loopgrader.building.handout import student_files
from loopgrader.building.init import write_missing
from looplab.workspace import afresh
from looplab.workspace.folder import Workspace

pytestmark = pytest.mark.long

WRONG = next(answer for answer in load_answers(EXERCISE) if answer.name == "prints_its_result")


@pytest.fixture(scope="module")
def start_page(pristine_course, tmp_path_factory):
    root = tmp_path_factory.mktemp("workspace")
    write_missing(root, student_files(pristine_course, [UNIT]))
    unit = replace(pristine_course.assignment(UNIT), exercises={EXERCISE: ""})
    workspace = Workspace(root, replace(pristine_course.syllabus, assignments={UNIT: unit}))

    def check(draft):
        workspace.notebook(EXERCISE).write_bytes(bytes(draft))
        return dict(afresh.check_afresh(workspace, QUICK.limits))[EXERCISE]

    return check


@pytest.mark.parametrize("answer", [SOLUTION, WRONG], ids=["right", "wrong"])
@pytest.mark.parametrize("case", HARMLESS)
def test_it_gives_the_graders_visible_score(pristine_course, grader, start_page, case, answer):
    draft = HARMLESS[case](Draft(pristine_course, answer))
    visible = [result for result in run(grader, draft).record.results if not result.hidden]
    progress = start_page(draft)
    assert [(r.name, r.mistake) for r in progress.results] == [(r.name, r.mistake) for r in visible]
    assert progress.score == sum(result.score for result in visible)
    assert (progress.score == 6) == answer.is_right
