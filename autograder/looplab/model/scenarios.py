"""A lesson's own demos: a question with slots for names, and the script that answers it."""

import json
import re
import tomllib
from pathlib import Path
from string import Template

from looplab.model.exchange.chat import Chat, Json
from looplab.model.exchange.errors import ProviderError
from looplab.model.language.values import title, with_values
from looplab.model.language.words import attended, words_in
from looplab.model.script import Script, tools_in
from looplab.text import decoded


def script_for(chat: Chat, folder: Path) -> Script | None:
    """The first scenario that is asked word for word, and whose tools are all on offer."""
    for path in sorted(folder.glob("*.toml")):
        try:
            for scenario in tomllib.loads(decoded(path.read_bytes())).get("scenario", ()):
                offered = (chat.tool(name) for name in tools_in(scenario["turns"]))
                slots = _slots(scenario["question"], attended(chat.question))
                if slots is not None and all(one and chat.may_call(one) for one in offered):
                    escaped = {name: json.dumps(text)[1:-1] for name, text in slots.items()}
                    return list(
                        json.loads(Template(json.dumps(scenario["turns"])).safe_substitute(escaped))
                    )
        except (KeyError, TypeError, ValueError) as error:
            raise ProviderError(f"scenarios/{path.name} is no scenario file: {error!r}") from error
    return None


def _slots(pattern: str, question: str) -> Json | None:
    """A slot takes one name, so a negation or a second item is no match."""

    def spelt(text: str) -> str:
        return " ".join(word.key for word in words_in(text) if word.kind != "mark")

    names = Template(pattern).get_identifiers()
    fixed = set(re.findall(r"\w+", spelt(re.sub(r"\$\{\w+\}", "", pattern))))
    words = words_in(question)
    known = {sense for word in words if word.key in fixed for sense in word.senses}
    values = [word for word in with_values(question, words, known) if word.is_value]
    slots = dict(zip(names, map(title, values), strict=False))
    return slots if spelt(Template(pattern).safe_substitute(slots)) == spelt(question) else None
