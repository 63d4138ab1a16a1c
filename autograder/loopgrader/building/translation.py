"""Pass the words of any course file through a translation, and leave its code as it is."""

import json
import re
import tomllib
from functools import cache
from pathlib import Path

from babel.messages import Catalog, pofile

from loopgrader.building.literals import (
    Translate,
    is_wording,
    quoted,
    rewrite_comments,
    rewrite_python,
)
from loopgrader.content import CONTENT

_TOML_STRING = (
    r"(?ms)^\s*#.*?$|(?P<code>^code = )?"
    r"""(?P<string>"{3}(?:\\.|.)*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\n])*"|'[^'\n]*')"""
)
_MARKDOWN_BLOCK = r"(?ms)^```(?P<language>\w*)\n(?P<code>.*?)^```|\S.*?(?=\s*\n\s*\n|\n```|\s*\Z)"


def domain_of(source: Path) -> str:
    """A lesson shares a catalogue with its quiz, and an exercise with its checks."""
    if source.parent.parent.name in ("exercises", "templates"):
        return source.parent.name
    return source.stem if source.parent != CONTENT else "course"


def catalogue_file(edition: str, domain: str) -> Path:
    return CONTENT / "locale" / edition / "LC_MESSAGES" / f"{domain}.po"


def read_catalogue(edition: str, domain: str) -> Catalog:
    if not catalogue_file(edition, domain).exists():
        return Catalog(locale=edition)
    with catalogue_file(edition, domain).open("rb") as file:
        return pofile.read_po(file, locale=edition, abort_invalid=True)


@cache
def translator(edition: str, domain: str) -> Translate:
    """A text with no current translation stays in English."""
    messages = read_catalogue(edition, domain)
    known = {str(item.id): str(item.string) for item in messages if item.id and not item.fuzzy}
    return lambda text, required=True: known.get(text) or text


def translated(source: Path, edition: str) -> str:
    text = source.read_text(encoding="utf-8")
    if edition == "en":
        return text
    text = rewrite(text, source.suffix, translator(edition, domain_of(source)))
    # Only where it is a statement: prose that mentions the call stays as it was translated.
    quote = '\\"' if source.suffix == ".ipynb" else '"'
    call = f"looplab.setup(edition={quote}{edition}{quote})"
    text = re.sub(r"(?<!`)looplab\.setup\(\)", lambda match: call, text)
    return re.sub(r'(?m)^edition = "en"$', f'edition = "{edition}"', text)


def rewrite(text: str, suffix: str, translate: Translate) -> str:
    rewriters = {
        ".ipynb": _rewrite_notebook,
        ".py": rewrite_python,
        ".md": _rewrite_markdown,
        ".toml": _rewrite_toml,
        ".example": rewrite_comments,
    }
    return rewriters[suffix](text, translate) if suffix in rewriters else text


def _rewrite_notebook(text: str, translate: Translate) -> str:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        rewriter = rewrite_python if cell["cell_type"] == "code" else _rewrite_markdown
        cell["source"] = rewriter("".join(cell["source"]), translate)
    return json.dumps(notebook)


def _rewrite_markdown(text: str, translate: Translate) -> str:
    """Paragraph by paragraph, so that a small change asks for a small translation."""

    def block(match: re.Match[str]) -> str:
        if match["language"] == "python":
            return f"```python\n{rewrite_python(match['code'], translate)}```"
        return translate(match[0], required=match["language"] in (None, "", "text", "mermaid"))

    return re.sub(_MARKDOWN_BLOCK, block, text)


def _rewrite_toml(text: str, translate: Translate) -> str:
    def string(match: re.Match[str]) -> str:
        if match["string"] is None:
            return match[0]
        value = tomllib.loads(f"value = {match['string']}")["value"]
        if match["code"]:
            return match["code"] + quoted(rewrite_python(value, translate))
        return quoted(translate(value, is_wording(value)))

    return re.sub(_TOML_STRING, string, text)
