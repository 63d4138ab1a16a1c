"""Draw graphs in the notebook itself. LangGraph's default sends them to a web service."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell
    from langchain_core.runnables.graph import Graph


def draw_offline(shell: "InteractiveShell") -> None:
    formatter: Any = shell.display_formatter
    register = formatter.mimebundle_formatter.for_type_by_name  # by name: imports nothing
    register("langgraph.pregel.main", "Pregel", lambda graph: picture(graph.get_graph()))
    register("langchain_core.runnables.graph", "Graph", picture)


def picture(graph: "Graph") -> dict[str, str]:
    """Mermaid, which JupyterLab draws, and a list of edges for every other reader."""
    name = {key: node.name for key, node in graph.nodes.items()}
    edges = [
        f"{name[edge.source]} {'-.->' if edge.conditional else '-->'} {name[edge.target]}"
        for edge in graph.edges
    ]
    return {"text/vnd.mermaid": graph.draw_mermaid(), "text/plain": "\n".join(sorted(edges))}
