"""Find the answers to one exercise that are too alike for chance, in linear time."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from loopgrader.copying.given import Given
from loopgrader.copying.marks import Mark

LEAST_SHARE = 0.8
"""Of the weight of an answer's statements, for another to be a near copy of it."""
NEAR_WEIGHT = 20
"""What a near copy must share: five statements that are new throughout, or many more in part."""
EXACT_WEIGHT, EXACT_WORDING = 16, 5
"""An exact copy must share either. Short answers agree by chance in code, and not in wording."""
MOST_HOLDERS = 4
"""A mark that more kinds of answer have is usual in this class, and counts for nothing."""

_MOST_INDEXED = 2 * MOST_HOLDERS
_MOST_TRIED = 3

Marks = frozenset[int]


@dataclass(frozen=True)
class Group:
    members: list[str]
    """The others are like the first, or all are like the solution."""
    is_of_the_solution: bool


class Answers:
    """Marks are kept as numbers, since a class has the same ones many times over."""

    def __init__(self, given: Given, solution: Iterable[Mark]) -> None:
        self._given = given
        self._numbers: dict[Mark, int] = {}
        self._weights: list[int] = []
        self._statements: set[int] = set()
        self._wording: set[int] = set()
        self._fixed: set[int] = set()
        """What renaming and new comments leave as it is."""
        self._solution = self._numbered(solution)
        self._answers: dict[str, Marks] = {}

    def add(self, owner: str, marks: Iterable[Mark]) -> None:
        self._answers[owner] = self._numbered(marks)

    def groups(self) -> list[Group]:
        solved = {owner for owner, marks in self._answers.items() if self._is_the_solution(marks)}
        rest = {owner: marks for owner, marks in self._answers.items() if owner not in solved}
        # However many hand in one answer, it is one kind, and so cannot make its own marks usual.
        kinds = self._gathered(rest, self._are_of_a_kind)
        holders = Counter(mark for kind in kinds for mark in rest[kind[0]])
        usual = {mark for mark, count in holders.items() if count > MOST_HOLDERS}
        alike = self._gathered(rest, lambda one, other: self._are_copies(one, other, usual), usual)
        groups = [Group(sorted(solved), is_of_the_solution=True)] if solved else []
        return groups + [Group(one, is_of_the_solution=False) for one in alike if len(one) > 1]

    def _numbered(self, marks: Iterable[Mark]) -> Marks:
        distinct = dict.fromkeys(marks)
        for mark in (mark for mark in distinct if mark not in self._numbers):
            number = self._numbers[mark] = len(self._weights)
            self._weights.append(self._given.weight(mark))
            if mark.kind == "statement":
                self._statements.add(number)
            if mark.kind in ("text", "comment"):
                self._wording.add(number)
            if mark.kind in ("statement", "text"):
                self._fixed.add(number)
        return frozenset(map(self._numbers.__getitem__, distinct))

    def _weight(self, marks: Marks) -> int:
        return sum(map(self._weights.__getitem__, marks))

    def _is_the_solution(self, marks: Marks) -> bool:
        """However many have it: a solution that has got out may be the class's commonest answer."""
        solution, shared = self._solution, self._solution & marks
        is_exact = solution & self._fixed <= marks
        return self._is_telling(shared, is_exact) and self._covers(shared, solution)

    def _are_copies(self, one: Marks, other: Marks, usual: set[int]) -> bool:
        shared = one & other
        return self._is_telling(shared - usual, one & self._fixed == other & self._fixed) and (
            self._covers(shared, one) or self._covers(shared, other)
        )

    def _are_of_a_kind(self, one: Marks, other: Marks) -> bool:
        shared = self._weight(one & other & self._fixed)
        return all(shared >= LEAST_SHARE * self._weight(it & self._fixed) for it in (one, other))

    def _is_telling(self, shared: Marks, is_exact: bool) -> bool:
        if is_exact and self._weight(shared & self._wording) >= EXACT_WORDING:
            return True
        return self._weight(shared) >= (EXACT_WEIGHT if is_exact else NEAR_WEIGHT)

    def _covers(self, shared: Marks, whole: Marks) -> bool:
        """By number too, since all of an answer's statements may weigh nothing."""
        had, wanted = shared & self._statements, whole & self._statements
        return (
            bool(had)
            and 2 * len(had) > len(wanted)
            and self._weight(had) >= LEAST_SHARE * self._weight(wanted)
        )

    def _gathered(
        self,
        answers: dict[str, Marks],
        belongs: Callable[[Marks, Marks], bool],
        ignored: Iterable[int] = (),
    ) -> list[list[str]]:
        """Each answer joins an earlier one, or leads. Only those with its rare marks are tried."""
        groups: dict[str, list[str]] = {}
        leaders: dict[int, list[str]] = defaultdict(list)
        skipped = set(ignored)
        for owner, marks in answers.items():
            telling = [mark for mark in sorted(marks - skipped) if self._weights[mark]]
            votes = Counter(leader for mark in telling for leader in leaders[mark])
            tried = (leader for leader, _count in votes.most_common(_MOST_TRIED))
            leader = next((one for one in tried if belongs(marks, answers[one])), owner)
            groups.setdefault(leader, []).append(owner)
            for mark in telling if leader == owner else ():
                if len(leaders[mark]) < _MOST_INDEXED:
                    leaders[mark].append(owner)
        return list(groups.values())
