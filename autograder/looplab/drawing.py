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
    from langchain_core.runnables.graph import NodeStyles

    name = {key: node.name for key, node in graph.nodes.items()}
    edges = [
        f"{name[edge.source]} {'-.->' if edge.conditional else '-->'} {name[edge.target]}"
        for edge in graph.edges
    ]
    # LangGraph's own fills are pale in every theme, and the dark theme's text is pale too.
    themed = NodeStyles(default="line-height:1.2", first="fill-opacity:0", last="stroke-width:2px")
    mermaid = graph.draw_mermaid(node_colors=themed)
    return {"text/vnd.mermaid": mermaid, "text/plain": "\n".join(sorted(edges))}
