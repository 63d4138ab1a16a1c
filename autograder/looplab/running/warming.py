"""Run throwaway agents, so that imports and first-use costs are paid once and not per notebook.

Children inherit this memory, so nothing here may come from a solution or a check.
"""

import json
from collections.abc import Collection
from typing import Any

from looplab.checking.student import Student
from looplab.model.script import call
from looplab.running.runner import CellRunner
from looplab.running.shortcuts import take_shortcuts
from looplab.running.warming_cells import CELLS, IMPORTS


def warm_runner(edition: str, rounds: int = 3, extras: Collection[str] = ()) -> CellRunner:
    """Python specialises code once it has run a few times, which each child would repeat."""
    runner = CellRunner()
    take_shortcuts()
    cells = [code for library, code in CELLS if not library or library in extras]
    for _ in range(rounds):
        _run(runner, f"import looplab\nlooplab.setup({edition!r})", IMPORTS, *cells)
        _exercise(runner)
    runner.reset()
    return runner


def _run(runner: CellRunner, *cells: str) -> None:
    for source in cells:
        output = runner.run(source)
        if output.error_kind not in ("", "NotImplementedError"):
            raise RuntimeError(f"{output.error_kind}: {output.error_message}")


def _exercise(runner: CellRunner) -> None:
    def transport(request: dict[str, Any]) -> Any:
        return json.loads(json.dumps(runner.observe(json.loads(json.dumps(request)))))

    student = Student(transport)
    echo = call("echo", text="a")
    script = [[echo, echo], "${result}"]
    with student.rows_added(TABLE={"b": 2.5}):
        student.use_tool("echo", "a")
    student.use_tool("plain", "a")
    student.run(student.call("agent", student.model(script)), "Echo a.")
    student.run(student.agent(script, student.tool("echo", "$text", text="string")), "Echo a.")
    student.attempt_run(student.agent([echo], student.tool("echo", {"error": "a"})), "Echo a.")
    student.run(student.agent(None), "Hello!")
    student.attempt("agent")
    for name, model, answer in (
        ("guarded", student.model(script), {"decisions": [{"type": "approve"}] * 2}),
        ("paused", student.model([{"data": {"text": "a"}}]), "Yes."),
    ):
        thread = student.thread(student.call(name, model, student.checkpointer()))
        thread.run("Wait.")
        thread.resume(answer)
