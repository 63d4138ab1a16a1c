"""Ways to set a run up, so that it ends early or costs less."""

from typing import Any

from looplab.checking.student import Student
from looplab.checking.wire import Remote


def saving_once(student: Student, graph: Any) -> Any:
    """The same graph, which writes a checkpoint when a run ends or pauses, not at every step."""
    if not (isinstance(graph, Remote) and graph.type_name == "CompiledStateGraph"):
        return graph
    # A pause is noted in a state that is one plain `dict`, which then could not be saved.
    if student.peek(graph, "output_channels") == "__root__":
        return graph
    return student.call((graph, "bind"), durability="exit")


def set_script(student: Student, model: Remote, script: Any) -> None:
    """Another script for a model that is in use, which saves building its graph again."""
    student.make("builtins:setattr", model, "script", script)


def closing_tools(student: Student, *names: str) -> list[Any]:
    """Stand-in tools with `return_direct`: a round that calls only these ends an agent's run."""
    tools = student.tools(names, "ok")
    for tool in tools:
        student.make("builtins:setattr", tool, "return_direct", True)
    return tools
