"""One change to the gradebook and the students' folders, made whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from loopgrader.coursedir import Course
from loopgrader.journal import Journal, journalled


@contextmanager
def editing(course: Course) -> Iterator[tuple[Any, Journal]]:
    """Hold `Course.alone` around it. The gradebook closes first, so that it locks nobody out."""
    with journalled(course.root) as journal, course.gradebook() as gradebook:
        yield gradebook, journal
        journal.commit_stamped(gradebook)
