"""Keep `OpenAIEmbeddings` from downloading a tokenizer, without paying for its import up front.

By default it counts each text's tokens, with a file that it fetches, and then sends tokens in place
of text. Only OpenAI's own server reads those.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_MODULE = "langchain_openai.embeddings.base"


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _set_default(module, counts=False)


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _MODULE else None
        if spec and spec.origin and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.origin)
        return spec


def count_tokens(counts: bool) -> None:
    """Set the default of `check_embedding_ctx_length`, now or when its class is imported."""
    if _Finder in sys.meta_path:
        sys.meta_path.remove(_Finder)
    if module := sys.modules.get(_MODULE):
        _set_default(module, counts)
    elif not counts:
        sys.meta_path.insert(0, _Finder)


def _set_default(module: ModuleType, counts: bool) -> None:
    field = module.OpenAIEmbeddings.model_fields["check_embedding_ctx_length"]
    if field.default != counts:
        field.default = counts
        module.OpenAIEmbeddings.model_rebuild(force=True)
