"""Embeddings with no model behind them: texts are close when they share words."""

import base64
import math
import re
import struct
import zlib
from collections import Counter

from looplab.model.exchange.chat import Json
from looplab.model.exchange.errors import ProviderError
from looplab.model.language.lexicon import is_grammar, stem
from looplab.text import fold

MAX_DIMENSIONS = 3072
MAX_TEXTS = 2048
_SLOTS = 4  # a word marks several, so that two words which collide in one still differ


def embedding(text: str, dimensions: int) -> list[float]:
    """A unit vector of the stems of a text's words, without the small ones."""
    vector = [0.0] * dimensions
    for term, count in Counter(_content_stems(text) or [text[:40]]).items():
        for slot in range(_SLOTS):
            position = zlib.crc32(f"{term * (slot + 1)}{slot}".encode(errors="replace"))
            vector[position % dimensions] += 1 + math.log(count)
    length = math.hypot(*vector)
    return [part / length for part in vector]


def answer(body: Json) -> Json:
    texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
    if not (0 < len(texts) <= MAX_TEXTS and all(isinstance(text, str) for text in texts)):
        raise ProviderError(
            f"'input' must be 1 to {MAX_TEXTS} texts. The simulator cannot read tokens: "
            "give OpenAIEmbeddings check_embedding_ctx_length=False."
        )
    dimensions = body.get("dimensions") or (3072 if "large" in body["model"] else 1536)
    if not 0 < dimensions <= MAX_DIMENSIONS:
        raise ProviderError(f"'dimensions' must be from 1 to {MAX_DIMENSIONS}.")

    def encoded(vector: list[float]) -> list[float] | str:
        if body.get("encoding_format") != "base64":
            return vector
        return base64.b64encode(struct.pack(f"<{dimensions}f", *vector)).decode()

    data = [
        {"object": "embedding", "index": at, "embedding": encoded(embedding(text, dimensions))}
        for at, text in enumerate(texts)
    ]
    tokens = sum(len(text.split()) for text in texts)
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "model": body["model"], "data": data, "usage": usage}


def _content_stems(text: str) -> list[str]:
    return [stem(key) for key in re.findall(r"[^\W_]{1,40}", fold(text)) if not is_grammar(key)]
