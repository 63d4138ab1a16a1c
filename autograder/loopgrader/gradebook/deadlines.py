"""Setting a deadline or an extension. Nothing here commits."""

from dataclasses import replace
from datetime import datetime

from loopgrader.gradebook.lateness import Terms, read_terms, write_terms
from loopgrader.gradebook.ledger import Ledger


def own_deadlines(ledger: Ledger) -> dict[str, datetime]:
    """By student, in UTC."""
    due, submissions = ledger.assignment.duedate, ledger.submissions()
    return {
        s: due + row.extension for s, row in sorted(submissions.items()) if due and row.extension
    }


def set_deadline(ledger: Ledger, due: datetime | None, terms: Terms) -> None:
    """nbgrader keeps an extension as a length of time, but the student was promised a date."""
    own, overtaken = own_deadlines(ledger), {}
    for student, submission in ledger.submissions().items():
        dormant = terms.overtaken.get(submission.id)
        if promised := own.get(student) or (datetime.fromisoformat(dormant) if dormant else None):
            submission.extension = promised - due if due and promised > due else None
            if submission.extension is None:
                overtaken[submission.id] = promised.isoformat()
    ledger.assignment.duedate = due
    write_terms(ledger, replace(terms, overtaken=overtaken))


def set_extension(ledger: Ledger, student: str, until: datetime | None) -> None:
    submission = ledger.submissions([student]).get(student) or ledger.add_submission(student)
    submission.extension = (until - ledger.assignment.duedate or None) if until else None
    terms = read_terms(ledger)
    others = {key: date for key, date in terms.overtaken.items() if key != submission.id}
    write_terms(ledger, replace(terms, overtaken=others))
