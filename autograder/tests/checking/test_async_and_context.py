"""What a check can do with coroutines, a run's context and a stand-in of its own."""

import asyncio
from numbers import Rational

import pytest
from support.in_process import run_cell, student_namespace, transport_to

from looplab.checking import call, expect, visible


def judged(code, function):
    with student_namespace() as namespace:
        run_cell(code, namespace)
        return visible("part", points=1)(function).run(transport_to(namespace))


def judged_in_a_kernel(code, function):
    async def cell():
        return judged(code, function)

    return asyncio.run(cell())


WHEREVER = pytest.mark.parametrize("judge", [judged, judged_in_a_kernel])


@WHEREVER
@pytest.mark.parametrize(
    ("code", "mistake"),
    [
        ("async def f(): return 1", ""),
        ("async def f(): return 2", "wrong_value"),
        ("async def f(): return 1 / 0", "raised"),
        ("async def f(): raise SystemExit", "raised"),
        ("async def f():\n    raise NotImplementedError()", "not_started"),
        ("def f(): return 1", "raised"),
    ],
)
def test_a_coroutine_is_awaited(judge, code, mistake):
    result = judge(code, lambda student: expect.equal(student.wait_for("f").value, 1))
    assert result.mistake == mistake


def test_only_wait_for_awaits():
    def check(student):
        coroutine = student.call("f")
        student.call((coroutine, "close"))
        expect.equal(coroutine.type_name, "coroutine")

    assert judged("async def f(): return 1", check).status == "passed"


@WHEREVER
def test_a_task_lives_on_from_one_call_to_the_next(judge):
    code = (
        "import asyncio\n"
        "async def start(): return [asyncio.create_task(asyncio.sleep(0.001, 7))]\n"
        "async def finish(tasks): return await tasks[0]"
    )

    def check(student):
        expect.equal(student.wait_for("finish", student.wait_for("start").value).value, 7)

    assert judge(code, check).status == "passed"


@WHEREVER
def test_an_awaited_run_is_recorded_and_stopped(judge):
    def check(student):
        agent = student.agent([call("echo")], student.tool("echo", "a"))
        student.wait_for((agent, "ainvoke"), {"messages": "Go."})

    assert judge("", check).mistake == "runaway"


def test_a_thread_has_its_context_in_every_run_and_resumption():
    code = (
        "from langchain.tools import ToolRuntime\n"
        "from langgraph.types import interrupt\n"
        "def whose(runtime: ToolRuntime[str]):\n"
        "    'Say whose.'\n"
        "    return interrupt(runtime.context) + runtime.context"
    )

    def check(student):
        script, saver = [call("whose"), "${result}"], student.checkpointer()
        agent = student.agent(script, student.get("whose"), checkpointer=saver)
        thread = student.thread(agent, context="Ana")
        expect.equal(thread.run("Whose?").interrupts, ["Ana"])
        expect.equal(thread.resume("For ").trace[-1].text, "For Ana")

    assert judged(code, check).status == "passed"


def scaling(factor: Rational):
    from operator import mul

    return lambda number: mul(factor, number)


def test_a_defined_function_runs_beside_the_notebook_and_apart_from_its_names():
    def check(student):
        triple = student.call(student.define(scaling), 3)
        expect.equal(student.call("apply", triple), 21)
        expect.equal(student.get("scaling"), 0)

    assert judged("scaling = 0\ndef apply(f): return f(7)", check).status == "passed"
