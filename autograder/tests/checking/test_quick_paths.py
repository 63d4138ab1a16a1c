"""What makes grading quick changes no verdict."""

import socket
from importlib import import_module

import pytest
from support.submissions import OPTIONS, UNIT, Draft, printed, run

from loopgrader.grading.grader import Grader
from looplab.running import child, shortcuts
from looplab.running.protocol import NEXT_CALL

THREADS = """
import threading
from langchain.agents import create_agent
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

both = threading.Barrier(2)

def meet(name: str, config: RunnableConfig) -> str:
    "Wait for the other call."
    both.wait(5)
    is_main = threading.current_thread() is threading.main_thread()
    return f"{name}:{config['configurable']['thread_id']}:{is_main}"

calls = [{"tool": "meet", "args": {"name": name}} for name in "ab"]
saved = create_agent(looplab.FakeModel([calls, "${results}"]), [meet], checkpointer=InMemorySaver())
thread = {"configurable": {"thread_id": "t"}}
saved.invoke({"messages": "Go."}, thread)
steps = list(saved.get_state_history(thread))
print(steps[0].values["messages"][-1].text, len(steps))
"""

NO_THREADS = """
import threading
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from looplab.checking.props import stand_in_tool

start, started = threading.Thread.start, []
threading.Thread.start = lambda thread: started.append(start(thread))
model, tools = looplab.FakeModel([{"tool": "t"}, "ok"]), [stand_in_tool("t", "t", {}, ["r"])]
saved = create_agent(model, tools, checkpointer=InMemorySaver())
state = saved.invoke({"messages": "Go."}, {"configurable": {"thread_id": "t"}})
print(f"messages={len(state['messages'])} threads={len(started)}")
"""


@pytest.fixture(scope="module")
def grader(pristine_course):
    with Grader(pristine_course, UNIT, OPTIONS) as grader:
        yield grader


def test_a_students_tools_still_run_side_by_side_and_every_step_is_saved(pristine_course, grader):
    assert "a:t:False b:t:False 5\n" in printed(run(grader, Draft(pristine_course).add(THREADS)))


def test_the_shortcuts_fit_the_pinned_libraries(pristine_course, grader):
    assert "messages=4 threads=0" in printed(run(grader, Draft(pristine_course).add(NO_THREADS)))


def test_a_missing_package_is_traced_from_a_table_of_cases(pristine_course, grader):
    draft = Draft(pristine_course).write(
        "tool_answer",
        "def get_population(country: str):\n    'Look up.'\n    import no_such_package",
    )
    assert run(grader, draft).record.status == "missing_package"


def test_the_judge_hears_of_each_call_that_follows_a_slow_one(monkeypatch):
    now = 0.0
    monkeypatch.setattr(child.time, "monotonic", lambda: now)
    ours, theirs = socket.socketpair()
    with ours, theirs:
        before_call = child._call_notices(theirs)
        for seconds in (0, 1, 0, 0, 1):
            now += seconds
            before_call()
        assert ours.recv(100).split() == [NEXT_CALL] * 2


def test_each_name_that_a_shortcut_replaces_is_in_the_pinned_libraries(monkeypatch):
    replaced = []
    monkeypatch.setattr(shortcuts, "_replace", lambda *place: replaced.append(place[:2]))
    monkeypatch.setattr(shortcuts, "_skip_needless_threads", lambda pool: None)
    shortcuts.take_shortcuts.__wrapped__()
    assert replaced
    assert [place for place in replaced if not hasattr(import_module(place[0]), place[1])] == []
