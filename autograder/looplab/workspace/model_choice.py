"""Keep the student's choice of model in `.env`, and try it out."""

import os
from pathlib import Path

from looplab.errors import UserError
from looplab.i18n import _

SHORTEST_KEY = 12
"""Anything shorter is a placeholder, such as `ollama`, which any notebook may hold."""
PATIENCE = 60
"""Seconds. A local server loads its model at the first request."""

_KEY_NAMES = {"openai": "OPENAI_API_KEY", "compatible": "LOOPLAB_API_KEY"}
_PROBE_TOOL = {
    "name": "get_weather",
    "description": "Get the weather in a city.",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
}


def saved_choice(root: Path) -> dict[str, str]:
    from looplab.settings import env_text, env_values

    return env_values(env_text(root))


def saved_keys(root: Path) -> list[str]:
    values = (*os.environ.items(), *saved_choice(root).items())
    return [key for name, key in values if name.endswith("API_KEY") and len(key) >= SHORTEST_KEY]


def save_choice(root: Path, provider: str, base_url: str, model: str, key: str) -> None:
    """Other lines stay. With no `key` the saved one stays too, unless it is another server's."""
    from dotenv import set_key

    from looplab.settings import env_text

    before, wanted = saved_choice(root), {"LOOPLAB_PROVIDER": provider}
    if provider != "offline":
        address = base_url if provider == "compatible" else ""
        wanted |= {"LOOPLAB_BASE_URL": address, "LOOPLAB_MODEL": model}
        if key or (address and address != before.get("LOOPLAB_BASE_URL")):
            wanted[_KEY_NAMES[provider]] = key
    path, text = root / ".env", env_text(root)
    path.touch(mode=0o600)
    path.write_text(text.replace("\r\n", "\n"), encoding="utf-8")
    for name, value in wanted.items():
        if value or name in before:
            set_key(path, name, value)
    path.chmod(0o600)


def try_connection() -> str:
    """Use the settings as a lesson would find them, and say what worked. It raises otherwise."""
    import openai

    from looplab.settings import read_settings

    try:
        settings = read_settings()
    except ValueError as error:
        raise UserError(str(error)) from None
    if settings.provider == "offline":
        return _("Lessons use the offline simulator.")
    try:
        return _probe(settings.base_url, settings.model, settings.key)
    except UserError:
        raise
    except (openai.AuthenticationError, openai.PermissionDeniedError):
        problem = _("The server refused the key. Paste it again.")
    except openai.NotFoundError:
        problem = _("The server has no such model or address. An address usually ends in `/v1`.")
    except openai.APIConnectionError:
        problem = _("The server did not answer. Check its address, and that it is running.")
    except Exception as error:  # Any server may answer at the address, and with anything.
        # A server may quote the key, and this text can be saved with the notebook.
        reason = str(error).replace(settings.key, "…") if settings.key else str(error)
        problem = _("The test failed: {reason}").format(reason=reason[:300])
    raise UserError(problem)


def _probe(base_url: str, model: str, key: str) -> str:
    from langchain_openai import ChatOpenAI
    from pydantic import SecretStr

    secret = SecretStr(key or "none")
    chat = ChatOpenAI(
        model=model, base_url=base_url, api_key=secret, timeout=PATIENCE, max_retries=0
    )
    if not model:
        chat.root_client.models.list()
        return _("The server answers. Each cell will ask it for the model that the cell names.")
    reply = chat.bind_tools([_PROBE_TOOL]).invoke("What is the weather in Lima?")
    if not reply.tool_calls:
        message = _("{model} answers, but it did not call a tool. Choose a model that calls tools.")
        raise UserError(message.format(model=model))
    return _("{model} answers, and it calls tools.").format(model=model)
