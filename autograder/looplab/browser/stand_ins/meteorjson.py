"""What LangGraph uses of it, over `json`. LangSmith asks for more, and falls back on its own."""

import json
from typing import Any

JSONDecodeError = json.JSONDecodeError


def dumps(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def loads(data: str | bytes) -> Any:
    return json.loads(data)
