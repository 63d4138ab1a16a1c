"""What runs once, when the site is built. Every kernel then starts from a copy of that memory.

So a student's browser never imports LangChain, which would take it many seconds.
"""

import gc
import os
import pkgutil
import random
import sys
from importlib import import_module
from typing import Any

import looplab
from looplab.browser.adapting import adapt
from looplab.i18n import translations
from looplab.imports import import_cheaply

_LIBRARIES = (
    "IPython.core.logger",
    "IPython.display",
    "bdb",
    "bs4.dammit",
    "ipywidgets",
)
_KIT = ("model", "checking", "views", "workspace")


def warm(edition: str) -> None:
    adapt()
    import_cheaply()
    for name in _LIBRARIES:
        import_module(name)
    for part in _KIT:
        package = import_module(f"looplab.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("kernel_start"):
                import_module(module.name)
    for name in ("afresh", "start"):
        import_module(f"looplab.browser.{name}")
    import_module("looplab.cell_calls")
    translations(edition)
    _run_an_agent(edition)
    import_module("looplab.browser.kernel").prepare()
    gc.collect()
    gc.freeze()


def _run_an_agent(edition: str) -> None:
    """The OpenAI client loads most of itself at its first request."""
    looplab.setup(edition)

    from langchain.agents import create_agent
    from langchain.tools import tool
    from langgraph.checkpoint.memory import InMemorySaver

    @tool
    def get_weather(city: str) -> str:
        """Get the weather in a city."""
        return "Sunny"

    agent: Any = create_agent("openai:gpt-5.4-mini", [get_weather], checkpointer=InMemorySaver())
    question = {"messages": [{"role": "user", "content": "What is the weather in Lima?"}]}
    list(agent.stream(question, {"configurable": {"thread_id": "1"}}, stream_mode="messages"))
    agent.invoke(question, {"configurable": {"thread_id": "2"}})


def wake() -> None:
    """First thing in each copy, which must not draw the same numbers as the others."""
    random.seed()
    sys.modules["uuid_utils"].reseed_rng()
    sys.path_importer_cache.clear()
    os.environ.pop("OPENAI_API_KEY", None)
