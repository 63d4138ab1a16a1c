"""Keep the pages that have been written in step with a regrade."""

from loopgrader.coursedir import Course
from loopgrader.gradebook.scores import load_scores
from loopgrader.pages.feedback import write_feedback
from loopgrader.pages.moodle import pack_for_moodle
from loopgrader.pages.report import write_report


def refresh_pages(course: Course, assignment: str) -> list[str]:
    """Returns what it did, for the instructor to read."""
    students = course.students_in("feedback", assignment)
    has_pages = any(course.feedback_page(student, assignment).exists() for student in students)
    report, moodle_zip = course.report(assignment), course.moodle_zip(assignment)
    if not (has_pages or report.exists()):
        return []
    scores, done = load_scores(course, assignment), []
    if has_pages:
        pages = write_feedback(course, assignment, scores)
        done.append("the feedback pages")
        if moodle_zip.exists():
            is_written = pack_for_moodle(course, assignment, scores, pages).entries
            removed = ", which is removed: `loopgrader feedback` says why"
            done.append(course.shown(moodle_zip) + ("" if is_written else removed))
    if report.exists():
        write_report(course, assignment, scores, report)
        done.append(course.shown(report))
    return done
