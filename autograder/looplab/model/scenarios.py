"""A lesson's own demos: a question with slots for names, and the script that answers it."""

import json
import re
import tomllib
from pathlib import Path
from string import Template

from looplab.model.exchange.chat import Chat
from looplab.model.exchange.errors import ProviderError
from looplab.model.language.values import title, with_values
from looplab.model.language.words import attended, senses_in, words_in
from looplab.model.script import Script, tools_in
from looplab.text import decoded, fold


def script_for(chat: Chat, folder: Path) -> Script | None:
    """The first scenario that is asked word for word, and whose tools are all on offer."""
    offered = {tool["name"] for tool in chat.tools if chat.may_call(tool)}
    for path in sorted(folder.glob("*.toml")):
        try:
            for scenario in tomllib.loads(decoded(path.read_bytes())).get("scenario", ()):
                slots = _slots(scenario["question"], attended(chat.question))
                if tools_in(scenario["turns"]) <= offered and slots is not None:
                    turns = Template(json.dumps(scenario["turns"])).safe_substitute(slots)
                    return list(json.loads(turns))
        except (KeyError, TypeError, ValueError) as error:
            raise ProviderError(f"scenarios/{path.name} is no scenario file: {error!r}") from error
    return None


def _slots(pattern: str, question: str) -> dict[str, str] | None:
    """Escaped for JSON. A slot takes one name, so a negation or a second item is no match."""
    known = senses_in(words_in(re.sub(r"\$\{\w+\}", "", pattern)))
    words = with_values(question, words_in(question), {one for one in known if one[0] != "@"})
    names = [title(word).strip("\"'“”«»`") for word in words if word.is_value]
    slots = dict(zip(Template(pattern).get_identifiers(), names, strict=False))
    texts = (Template(pattern).safe_substitute(slots), question)
    is_same = len({tuple(re.findall(r"\w+", fold(text))) for text in texts}) == 1
    return {name: json.dumps(text)[1:-1] for name, text in slots.items()} if is_same else None
