"""Whose each upload is, with their row of the platform's sheet."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from loopgrader.gradebook.classlist import KIND_OF_ID, Student
from loopgrader.intake.enrolling import Enrolment
from loopgrader.intake.layouts import Upload
from loopgrader.submissions.people import Listed, Person, may_agree, split_name, words_of
from loopgrader.submissions.receipt import Platform
from looplab.errors import UserError

_WRONG_SHEET = "Is it this assignment's sheet? Nothing was imported."


class Owner(NamedTuple):
    student: Student
    row: Listed | None
    is_team: bool = False


def find_owners(
    enrolment: Enrolment, platform: Platform, uploads: list[Upload], rows: Sequence[Listed]
) -> dict[str, Owner]:
    """By the id that the download gives."""
    names = {upload.platform_id: upload.name for upload in sorted(uploads, key=lambda u: u.name)}
    listed = dict(zip(enrolment.take_rows(rows), rows, strict=True))
    numbered = {row.person.participant: student for student, row in listed.items() if not row.team}
    members: dict[tuple[str, ...], list[Student]] = defaultdict(list)
    for student, row in listed.items():
        members[words_of(row.team)] += [student] if row.team and platform == "moodle" else []
    owners = {}
    for key, name in names.items():
        if platform == "moodle" and key in numbered and not members.get(words_of(name)):
            row = listed[numbered[key]]
            if not may_agree(name, row.person.name):
                raise UserError(
                    f"{row.where} gives the number {key} to {row.person.name}, and the download "
                    f"to {name}. {_WRONG_SHEET}"
                )
            owners[key] = Owner(numbered[key], row)
    rest = sorted(names.keys() - owners.keys())
    people = [_person(platform, key, names[key]) for key in rest]
    students = enrolment.identify(people, among_listed=platform != "moodle" or not any(numbered))
    for key, student in zip(rest, students, strict=True):
        team = members.get(words_of(names[key]), [])
        for member in team:
            enrolment.join_team(member, student)
        owners[key] = Owner(student, listed.get(team[0] if team else student), bool(team))
    if rows and not any(owner.row for owner in owners.values()):
        raise UserError(f"No row of the sheet is of anyone in the download. {_WRONG_SHEET}")
    return owners


def _person(platform: Platform, key: str, name: str) -> Person:
    if platform == "moodle":
        return Person(*split_name(name), participant=key)
    return Person(*split_name(name), keys={KIND_OF_ID[platform]: key})
