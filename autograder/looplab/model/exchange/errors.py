"""The requests that a provider refuses, and its passing failures."""

_STATUS = {"rate_limit": 429, "server": 500, "timeout": 504, "too_large": 413, "not_found": 404}


class ProviderError(Exception):
    """A request that a provider would refuse. `code` is stable; `status` is its HTTP status."""

    def __init__(self, message: str, code: str = "invalid_request") -> None:
        super().__init__(message)
        self.code = code
        self.status = _STATUS.get(code, 400)


def failure(code: str) -> ProviderError:
    """An injected failure, worded as providers word it."""
    messages = {
        "rate_limit": "Rate limit reached for requests. Please try again later.",
        "server": "The server had an error while processing your request.",
        "timeout": "Request timed out.",
    }
    if code not in messages:
        raise ValueError(f"There is no failure {code!r}. Choose from: {', '.join(messages)}.")
    return ProviderError(messages[code], code)
