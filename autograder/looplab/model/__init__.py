"""The offline model. It works on plain data, and only `fake` and `relay` need LangChain."""

from looplab.model.exchange.errors import ProviderError

__all__ = ["ProviderError"]
