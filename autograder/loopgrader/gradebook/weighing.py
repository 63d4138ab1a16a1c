"""What an earlier attempt at an exercise is worth, so that a late one never costs points."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from loopgrader.gradebook.lateness import LatePolicy
from loopgrader.gradebook.ledger import Ledger, NotebookRows
from loopgrader.gradebook.statuses import unconfirmed
from loopgrader.gradebook.tables import EARLIER_MARKS, read_rows, replace_rows
from loopgrader.gradebook.timing import Timing
from loopgrader.submissions.record import NotebookRecord


@dataclass(frozen=True)
class Mark:
    """As a row of nbgrader's grades."""

    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None


@dataclass(frozen=True)
class Weighed:
    score: float
    """After the penalty."""
    penalty: float
    record: NotebookRecord
    marks: dict[str, Mark]


def keep_marks(ledger: Ledger, replaced: NotebookRecord, rows: NotebookRows) -> None:
    """Before a notebook gives way: its manual scores stay its own, whatever the next one gets."""
    inherited = unconfirmed(replaced, rows)
    marks = [
        {
            "grade_id": grade.id,
            "file_digest": replaced.file_digest,
            "manual_score": score,
            "out_of": ledger.points[replaced.exercise][part],
        }
        for part, grade in rows.grades.items()
        if (score := grade.manual_score) is not None and part not in inherited
    ]
    own = EARLIER_MARKS.c.grade_id.in_([grade.id for grade in rows.grades.values()])
    same_file = EARLIER_MARKS.c.file_digest == replaced.file_digest
    replace_rows(ledger.db, EARLIER_MARKS, marks, own, same_file)
    ledger.db.commit()


class Scales:
    def __init__(self, ledger: Ledger, policy: LatePolicy) -> None:
        self._ledger, self._policy = ledger, policy

    def best_earlier(
        self, student: str, timing: Timing, rows: NotebookRows, latest: NotebookRecord | None
    ) -> Weighed | None:
        """None unless one is worth more than the latest, or than all that it may yet get."""
        if latest is None or not timing.rivals:
            return None
        best = max(
            self._weighed(student, timing, rows, latest), key=lambda w: w.score, default=None
        )
        most, is_settled = self._at_most(rows, latest)
        most = round(most - (self._policy.penalty(student, most, timing.seconds_late) or 0), 6)
        return (
            best
            if best and (best.score > most or (best.score == most and not is_settled))
            else None
        )

    def _at_most(self, rows: NotebookRows, latest: NotebookRecord) -> tuple[float, bool]:
        doubtful, points = unconfirmed(latest, rows), self._ledger.points[latest.exercise]
        total, is_settled = 0.0, not doubtful
        for part, grade in rows.grades.items():
            auto = points[part] if grade.auto_score is None else grade.auto_score
            is_settled &= not grade.auto_score is grade.manual_score is None
            manual = auto if grade.manual_score is None else grade.manual_score
            total += (max(auto, manual) if part in doubtful else manual) + (grade.extra_credit or 0)
        return total, is_settled

    def _weighed(
        self, student: str, timing: Timing, rows: NotebookRows, latest: NotebookRecord
    ) -> Iterator[Weighed]:
        doubtful = unconfirmed(latest, rows)
        for earlier, seconds_late in reversed(timing.rivals):
            if (record := earlier.notebooks.get(latest.exercise)) is None:
                continue
            marks = {
                part: self._mark(part, grade, record, latest, doubtful)
                for part, grade in rows.grades.items()
            }
            if not any(mark.auto_score is mark.manual_score is None for mark in marks.values()):
                earned = NotebookRows(None, marks).score
                penalty = self._policy.penalty(student, earned, seconds_late) or 0
                yield Weighed(round(max(0, earned - penalty), 6), penalty, record, marks)

    def _mark(
        self,
        part: str,
        grade: Any,
        record: NotebookRecord,
        latest: NotebookRecord,
        doubtful: Collection[str],
    ) -> Mark:
        """Today's manual score holds where the part fares the same. Elsewhere, the one it had."""
        results = [result for result in record.results if result.part == part]
        auto = record.part_score(part) if results else None
        own = None
        if kept := self._kept.get((grade.id, record.file_digest)):  # The part may be reweighted.
            worth = self._ledger.points[record.exercise][part]
            own = kept.manual_score * (worth / kept.out_of if kept.out_of else 1)
        if record.file_digest == latest.file_digest != "" and part not in doubtful:
            return Mark(grade.auto_score, grade.manual_score, grade.extra_credit)
        is_unstarted = {r.status for r in results} == {"not_started"} or part in record.unanswered
        if own is None and (is_unstarted or record.status != "graded"):
            return Mark(0 if is_unstarted else None, None, None)
        if results:
            is_alike = auto == grade.auto_score
        else:  # An earlier essay that was never scored cannot be opened in Formgrader.
            is_alike = own is None or record.essays.get(part, "") == latest.essays.get(part)
        manual = grade.manual_score if is_alike and part not in doubtful else own
        return Mark(auto, manual, grade.extra_credit)

    @cached_property
    def _kept(self) -> dict[tuple[str, str], Any]:
        rows = read_rows(self._ledger.db, EARLIER_MARKS)
        return {(row.grade_id, row.file_digest): row for row in rows}
