"""`setup()`: decide where model calls go, and make sure that nothing else leaves the machine."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from looplab.drawing import draw_offline
from looplab.host import GRADING_ADDRESS, ipython_shell, is_grading, print_safely
from looplab.i18n import _, use_edition
from looplab.imports import defer_numpy
from looplab.tokenizer import count_tokens

if TYPE_CHECKING:
    from looplab.settings import Settings

DUMMY_KEY = "looplab-offline"
_IN_BROWSER = sys.platform == "emscripten"
_WITHOUT_SOCKETS = "http://{}:{}/v1".format(*GRADING_ADDRESS)
_TRACING = ("LANGSMITH_", "LANGCHAIN_TRACING", "LANGCHAIN_HANDLER", "LANGCHAIN_API_")

# For each variable that setup() changed: what it held before, and what setup() left in it.
_changed: dict[str, tuple[str | None, str | None]] = {}


def setup(edition: str = "en") -> None:
    """Get a notebook or script ready. Uses the offline model unless `.env` says otherwise."""
    use_edition(edition)
    defer_numpy()
    shell = ipython_shell()
    if shell:
        draw_offline(shell)
    if is_grading():
        url = _WITHOUT_SOCKETS
        os.environ.update(OPENAI_API_KEY=DUMMY_KEY, OPENAI_API_BASE=url, OPENAI_BASE_URL=url)
        count_tokens(False)
        return
    if shell:
        from looplab.checking.cells import watch

        watch(shell)

    from looplab.settings import Settings, hidden_secrets, read_settings

    _restore_environment()
    settings = Settings()
    secrets = hidden_secrets(read_file=False)
    try:
        if not (os.environ.get("NBGRADER_EXECUTION") or _IN_BROWSER):
            secrets = hidden_secrets(read_file=True)
            settings = read_settings()
    finally:  # a mistake in .env leaves the offline model in place, not a stray key
        _apply(settings, secrets if settings.provider == "offline" else {})
    print_safely(_announcement(settings))


def _apply(settings: "Settings", secrets: dict[str, str | None]) -> None:
    is_openai = settings.provider == "openai"
    direct = is_openai and not (settings.model or settings.embedding_model)
    count_tokens(is_openai)
    hidden = _TRACING if direct else ("OPENAI_", *_TRACING)
    wanted = secrets | {name: None for name in os.environ if name.startswith(hidden)}
    url = settings.base_url
    if not direct:
        url = _endpoint_url(url, settings.model, settings.embedding_model, is_openai)
    wanted.update(
        OPENAI_API_KEY=settings.key or DUMMY_KEY, OPENAI_API_BASE=url, OPENAI_BASE_URL=url
    )
    if not direct:
        bypassed = [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1,localhost"]
        wanted |= dict.fromkeys(("NO_PROXY", "no_proxy"), ",".join(filter(None, bypassed)))
    if settings.provider == "offline":
        # With a SOCKS proxy set, httpx wants an extra package even for a direct connection.
        proxies = (name for name in os.environ if name.lower().endswith("_proxy"))
        wanted |= {name: None for name in proxies if os.environ[name].startswith("socks")}
    wanted |= settings.langsmith or {}
    # This spelling outranks the others, even those that a later load_dotenv() brings back.
    wanted["LANGSMITH_TRACING_V2"] = "true" if settings.langsmith else "false"
    wanted["LANGSMITH_GATEWAY"] = None
    wanted["LOOPLAB_SCENARIOS"] = str(Path.cwd() / "scenarios")
    _changed.update({name: (os.environ.get(name), value) for name, value in wanted.items()})
    for name, value in wanted.items():
        _set(name, value)
    if langsmith := sys.modules.get("langsmith.utils"):  # it remembers what it has read
        langsmith.get_env_var.cache_clear()
        langsmith.get_tracer_project.cache_clear()


def _restore_environment() -> None:
    for name, (before, left) in _changed.items():
        if os.environ.get(name) == left:
            _set(name, before)
    _changed.clear()


def _set(name: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


@cache
def _endpoint_url(base_url: str, model: str, embedding_model: str, is_openai: bool) -> str:
    if _IN_BROWSER:
        return _WITHOUT_SOCKETS
    from looplab.model.endpoint import Endpoint, Upstream

    return Endpoint(Upstream(base_url, model, embedding_model, is_openai) if base_url else None).url


def _announcement(settings: "Settings") -> str:
    from urllib.parse import urlsplit

    if settings.provider == "offline":
        line = _("Model: the offline simulator. It needs no API key and costs nothing.")
    elif settings.model:
        line = _("Model: {model} at {host}. Calls are real and may cost money.")
    else:
        line = _("Model: the one each cell names, at {host}. Calls are real and may cost money.")
    line = line.format(model=settings.model, host=urlsplit(settings.base_url).hostname)
    return " ".join([line, _("Runs are sent to LangSmith.")]) if settings.langsmith else line
