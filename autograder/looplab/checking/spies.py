"""Built inside the student's process, to see where in a graph a given object is used."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables.config import ensure_config


class NodeRuns:
    """Notes, in `seen`, the node run from which each call of these objects' method comes."""

    def __init__(self, objects: list[Any], method: str) -> None:
        self.seen: list[str] = []
        for one in objects:
            setattr(one, method, self._noting(getattr(one, method)))

    def _noting(self, method: Callable[..., Any]) -> Callable[..., Any]:
        def noted(*args: Any, **kwargs: Any) -> Any:
            self.seen.append(ensure_config()["metadata"].get("langgraph_checkpoint_ns", ""))
            return method(*args, **kwargs)

        return noted
