"""The student's choice of model, read from `.env`."""

import io
import os
import re
from pathlib import Path
from typing import NamedTuple

from dotenv import dotenv_values

from looplab.i18n import _
from looplab.text import decoded

PROVIDERS = ("offline", "openai", "compatible")
_YES = ("true", "1", "yes", "on")
# The clouds spread one identity over many variables, so all of theirs count.
_SECRET = re.compile(
    r"(?i)^(AWS|AZURE)_|(KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL)S?\d*(_|$)|(^|_)(PAT|AUTH)$"
)


class Settings(NamedTuple):
    provider: str = "offline"
    base_url: str = ""
    model: str = ""
    key: str = ""
    langsmith: dict[str, str] | None = None  # its variables, when tracing is wanted
    embedding_model: str = ""


def read_settings() -> Settings:
    values = _values()
    provider = values.get("LOOPLAB_PROVIDER", "").lower() or "offline"
    if provider not in PROVIDERS:
        message = _("LOOPLAB_PROVIDER is {value}. Choose from: {choices}.")
        raise ValueError(message.format(value=repr(provider), choices=", ".join(PROVIDERS)))
    langsmith = None
    if values.get("LOOPLAB_LANGSMITH", "").lower() in _YES:
        _required(values, "LANGSMITH_API_KEY")
        langsmith = {name: text for name, text in values.items() if name.startswith("LANGSMITH_")}
    model, embedder = values.get("LOOPLAB_MODEL", ""), values.get("LOOPLAB_EMBEDDING_MODEL", "")
    if provider == "openai":
        if values.get("LOOPLAB_BASE_URL"):
            raise ValueError(_("To use LOOPLAB_BASE_URL, set LOOPLAB_PROVIDER=compatible in .env."))
        key = _required(values, "OPENAI_API_KEY")
        return Settings(provider, "https://api.openai.com/v1", model, key, langsmith, embedder)
    if provider == "compatible":
        base_url = _required(values, "LOOPLAB_BASE_URL").rstrip("/")
        if not base_url.startswith(("http://", "https://")):
            raise ValueError(_("LOOPLAB_BASE_URL must start with http:// or https://."))
        key = values.get("LOOPLAB_API_KEY", "")
        return Settings(provider, base_url, model, key, langsmith, embedder)
    return Settings(langsmith=langsmith)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET.search(name))


def hidden_secrets(read_file: bool) -> dict[str, str | None]:
    """What to put in each variable that may hold a key, whoever the provider is.

    One that `.env` names is left empty and not removed, so that `load_dotenv()` skips it.
    """
    in_file = _env_file() if read_file else {}
    kept = re.findall(r"\w+", {**in_file, **os.environ}.get("LOOPLAB_KEEP", "").upper())
    return {
        name: "" if name in in_file else None
        for name in (*os.environ, *in_file)
        if is_secret_name(name) and name.upper() not in kept
        if not name.startswith(("LOOPLAB_", "JUPYTER"))
    }


def _values() -> dict[str, str]:
    # The file's keys are the ones meant for the course. LOOPLAB_ variables go the other way, so
    # that a test run can force the offline model.
    forced = {name: value for name, value in os.environ.items() if name.startswith("LOOPLAB_")}
    return {**os.environ, **_env_file(), **forced}


def _required(values: dict[str, str], name: str) -> str:
    if not values.get(name):
        raise ValueError(_("Your settings need {name}. Add it to .env.").format(name=name))
    return values[name]


def _env_file() -> dict[str, str]:
    """The nearest `.env` from here upwards."""
    return env_values(env_text(Path.cwd(), *Path.cwd().parents))


def env_text(*folders: Path) -> str:
    """Of the first of these folders that has a `.env`. Notepad may add `.txt` to its name."""
    paths = (folder / name for folder in folders for name in (".env", ".env.txt"))
    path = next(filter(os.path.isfile, paths), None)
    return decoded(path.read_bytes()) if path else ""


def env_values(text: str) -> dict[str, str]:
    values = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name.upper(): value.strip() for name, value in values.items() if value}
