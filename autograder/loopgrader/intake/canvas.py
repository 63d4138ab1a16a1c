"""Canvas's entry names, in which a group's name or a file's own name may hold numbers too."""

import math
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_REST = r"_(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?:text|link)\.html\Z)"
_ANONYMOUS = re.compile(rf"(?i)(?P<late>LATE_)?(?P<id>anon_[^\W_]{{5}}){_REST}")
_NAMED = re.compile(rf"(?i)(?=(?P<late>_LATE)?_(?P<id>[1-9]\d{{0,19}}){_REST})")
_LEAST_USUAL_ID = 100
"""A smaller number is likelier to end a group's name, as in "Team 12"."""


class Reading(NamedTuple):
    name: str
    id: str
    late: bool
    attachment: int
    """Canvas numbers attachments as they arrive. 0 for online text or a link."""
    file: str
    is_certain: bool = True


def readings(entry: str, exercises: Collection[str] = ()) -> list[Reading]:
    """Every way in which Canvas can have made this name. Usually there is one."""
    anonymous = _ANONYMOUS.match(entry)
    found: list[Reading] = []
    for match in [anonymous] if anonymous else _NAMED.finditer(entry):
        attachment, file = int(match["attachment"] or 0), match["file"] or entry
        one = Reading(entry[: match.start()], match["id"], bool(match["late"]), attachment, file)
        if one.late:
            return [one]
        # Files outnumber users, so a smaller number that follows is the file's own.
        if not found or not attachment or attachment > int(one.id):
            found.append(one)
        if file.startswith(tuple(exercises)):
            break
    return found


def read_entries(entries: Iterable[str], exercises: Collection[str]) -> dict[str, Reading]:
    """Where a name can be read in several ways, the numbers of the others decide."""
    options = {entry: found for entry in entries if (found := readings(entry, exercises))}
    clear = [found[0] for found in options.values() if len(found) == 1 and found[0].id.isdigit()]
    ids = {int(one.id) for one in clear}
    attachments = {one.attachment for one in clear} - {0}

    def unlikeliness(one: Reading) -> tuple[bool, float]:
        is_label = int(one.id) < min([_LEAST_USUAL_ID, *ids])
        return is_label, _distance(int(one.id), ids) + _distance(one.attachment, attachments)

    chosen = {}
    for entry, found in options.items():
        best = min(found, key=unlikeliness) if len(found) > 1 else found[0]
        chosen[entry] = best._replace(is_certain=len(found) == 1 or int(best.id) in ids)
    return chosen


def _distance(number: int, others: Collection[int]) -> float:
    """In orders of magnitude, to the nearest."""
    return min((abs(math.log(number / other)) for other in others if number), default=0)
