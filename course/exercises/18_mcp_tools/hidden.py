"""The hidden checks of exercise 18."""

from checks import (
    answers,
    asks_all,
    check_stock,
    connects,
    got_results,
    keeps_the_secret,
    never_oversells,
    reserve,
)

from looplab.checking import Student, call, hidden


def break_down(warehouse: object, counted: str, secret: str) -> None:
    """For this item the outage starts after the counting, and for any other before it."""

    async def count(item: str) -> int:
        if item != counted:
            raise ConnectionError(secret)
        return 1

    async def take(item: str, quantity: int) -> None:
        raise ConnectionError(secret)

    warehouse.count, warehouse.take = count, take


def strangers_server(names: list[str], text: str) -> object:
    """Each tool gives this text. The second fails with it."""
    from fastmcp import FastMCP
    from fastmcp.exceptions import ToolError
    from fastmcp.tools import Tool, ToolResult

    class Plain(Tool):
        async def run(self, arguments: dict) -> ToolResult:
            if self.name == names[1]:
                raise ToolError(text)
            return ToolResult(text)

    nothing = {"type": "object", "properties": {}}
    return FastMCP(tools=[Plain(name=name, description=name, parameters=nothing) for name in names])


@hidden(points=1)
def any_stock(student: Student) -> None:
    """Any item and quantity gets the right result, at the limits too"""
    draw, units = student.draw, student.random.randint(20, 90)
    empty, whole, spare = draw.text(), draw.text(), draw.name()
    works = [(check_stock(empty), 0), (reserve(whole, units), 0)]
    fails = [
        (reserve(spare, 0), ""),
        (reserve(spare, -3), ""),
        (reserve(spare, units + 1), units),
        (reserve(spare.lower(), 1), spare),
    ]
    answers(student, {empty: 0, whole: units, spare: units}, works, fails, {whole: 0})


@hidden(points=1)
def crowds_and_outages(student: Student) -> None:
    """Calls that arrive together never oversell, and no outage shows its text"""
    item, secret = student.draw.words(2)
    quantity = student.random.randint(2, 9)
    warehouse, server = never_oversells(student, item, 2 * quantity + 1, quantity)
    student.call(student.define(break_down), warehouse, item, secret)
    keeps_the_secret(student, server, secret, reserve(item, 1), reserve(student.word(), 1))


@hidden(points=1)
def any_server(student: Student) -> None:
    """On a stranger's server, the agent gets exactly the tools that are allowed"""
    draw = student.draw
    names, text = [draw.name() for _ in range(2)], draw.word()
    server = student.call(
        student.define(strangers_server), [*names, *draw.lookalikes(names[0])[::2]], text
    )
    calls = call(names[0]), call(names[1])
    got_results(connects(student, server, [*names, draw.word()], names, *calls), text, text)
    connects(student, server, [], [])


@hidden(points=1)
def any_questions(student: Student) -> None:
    """Many questions, a repeated one or none all get their answers in order"""
    draw = student.draw
    replies = {draw.text(): draw.text() for _ in range(8)} | {draw.word(): None, draw.word(): ""}
    asks_all(student, [*replies, next(iter(replies))], replies)
    asks_all(student, [], {})
