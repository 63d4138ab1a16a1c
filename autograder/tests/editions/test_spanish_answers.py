"""Known answers get the same verdicts in both editions."""

import pytest
from support.exercises import judging, notebooks_of

from loopgrader.building.answers import answered, load_answers
from loopgrader.content import CONTENT
from looplab.syllabus import load_syllabus

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def verdicts(pristine_course, spanish_course):
    with judging(pristine_course) as english, judging(spanish_course) as spanish:
        editions = {"en": (pristine_course, english), "es": (spanish_course, spanish)}

        def verdicts(edition, exercise, answer):
            course, judge = editions[edition]
            results = judge(exercise, answered(*notebooks_of(course, exercise), answer))
            return {name: (result.score, result.mistake) for name, result in results.items()}

        yield verdicts


@pytest.mark.parametrize("exercise", load_syllabus(CONTENT).exercises)
def test_known_answers_score_the_same(verdicts, exercise):
    for english, spanish in zip(load_answers(exercise), load_answers(exercise, "es"), strict=True):
        expected = verdicts("en", exercise, english)
        assert verdicts("es", exercise, spanish) == expected, english.name
        if english.is_right:
            assert verdicts("es", exercise, english) == expected, english.name
