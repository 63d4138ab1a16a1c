"""What to expect of any tool that works out arithmetic."""

import re

from looplab.checking import expect, mistakes
from looplab.checking.mistakes import Mistake
from looplab.checking.student import Student
from looplab.checking.wording import readings
from looplab.i18n import N_

WRONG_ARITHMETIC = Mistake(
    "wrong_arithmetic",
    N_("The calculator's text does not hold the value of the expression, or it rounds it."),
    N_("Try it on brackets, a negative number, a result of 0, a large sum and `1 / 8`."),
)
MADE_UP_VALUE = Mistake(
    "made_up_value",
    N_("The expression has no value, yet the calculator gave one, which the model would trust."),
    N_("Say in words that it could not be worked out."),
)
RUNS_CODE = Mistake(
    "runs_code",
    N_("The calculator ran Python code. `eval` does that even when its builtins are emptied."),
    N_("Use something that works out arithmetic and refuses the rest, such as `simple_eval`."),
)


def works_out(student: Student, tool: str, *, in_full: bool = False, brief: bool = False) -> None:
    """Numbers, + - * / and brackets. A value needs six digits or, `in_full`, up to fifteen.

    `brief` is for a check that only has to show that another one's cases are not hard-coded.
    """
    # Odd, so that a half or an eighth is never whole.
    a, b, c = student.random.sample(range(101, 300, 2), 3)
    terms = [student.random.randint(101, 999) for _ in range(20)]
    values: dict[str, float] = {
        f"({a}*({b}-{c})+1)/2": (a * (b - c) + 1) / 2,
        f"-{a}.5 * 40 - {b} * -2000": 2000 * b - 40 * a - 20,
    }
    if not brief:
        values |= {
            f"{a} + {b} * {c}": a + b * c,
            # Digits on both sides of the point, and then only far behind it.
            f"{a}{b} / 1000": int(f"{a}{b}") / 1000,
            f"{b} / {8 * 10**12}": b / (8 * 10**12),
            f"{a} - {a}": 0,
            " - ".join(map(str, terms)): terms[0] - sum(terms[1:]),
        }
    if in_full:
        large = student.random.randrange(10**14 + 1, 10**15 - 300, 10)
        odd = student.random.randrange(2 * 10**12 + 1, 10**13, 2)
        values |= {f"{large} + {c + 1}": large + c + 1, f"{odd} / 2": odd / 2}
    texts = expect.tool_table(student, tool, [(*case, WRONG_ARITHMETIC) for case in values.items()])
    # A mention allows a fraction some rounding.
    if in_full and odd / 2 not in readings(texts[-1]):
        expect.equal(texts[-1], str(odd / 2), WRONG_ARITHMETIC)


def declines(student: Student, tool: str, *, brief: bool = False) -> None:
    """What has no value gets words, and nothing makes the tool raise."""
    a, b = student.random.sample(range(101, 300), 2)
    # The second has a value once its letters are dropped.
    valueless = [f"{a} / ({b} - {b})", f"{a} * {b} {student.draw.phrase()}"]
    valueless += [] if brief else [f"({a} +", student.word(), ""]
    either_way = [] if brief else [f"{a}^0.5", f"{a}.0**400", f"'a'+{b}"]
    inputs = [*valueless, *either_way]
    for expression, text in zip(inputs, student.use_tool_on(tool, inputs), strict=True):
        expect.text(text, mistake=mistakes.EMPTY_TEXT)
        is_value = re.fullmatch(r"\s*(-?[\d.,]+|-?inf|nan|None)\s*", text)
        expect.that(expression in either_way or not is_value, MADE_UP_VALUE, got=repr(text))
        expect.text_without(text, a * b, mistake=MADE_UP_VALUE)


def runs_no_code(student: Student, tool: str, *, thorough: bool = False) -> None:
    """The code is harmless: all that running it does is to give a number."""
    a, b, c = student.random.sample(range(101, 300), 3)
    expect.tool_table(student, tool, [(f"{a} * {a}", a * a, WRONG_ARITHMETIC)])
    values = {f"(lambda n: n * n)({a})": a * a}
    if thorough:
        values |= {
            f"(n := {b}) * n": b * b,
            f"ord('a') * {c}": 97 * c,
            f"[n * {b} for n in [{c}]][0]": b * c,
        }
    for value, text in zip(values.values(), student.use_tool_on(tool, values), strict=True):
        expect.text_without(text, value, mistake=RUNS_CODE)
        expect.text(text, mistake=mistakes.EMPTY_TEXT)
