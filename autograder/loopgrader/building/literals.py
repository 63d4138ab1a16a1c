"""Find and replace the words in Python source: comments, docstrings and string literals."""

import ast
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Iterator
from itertools import accumulate
from typing import Protocol

WIDTH = 96
_DIRECTIVE = re.compile(r"#(#|\s*(noqa|type:|fmt:|NBVAL_|[A-Z_]+=|$))")


class Translate(Protocol):
    def __call__(self, text: str, required: bool = True) -> str:
        """A text that is not required is translated only if a translator has added it."""


def is_wording(text: str) -> bool:
    """Words for people have a space or one capital; keys, names and paths have neither."""
    words = re.sub(r"\$?\{[^{}]*\}|\$\w+", "", text)
    has_letters = re.search(r"[^\W\d_]{2}", words)
    return bool(
        has_letters and (re.search(r"\s", words) or re.fullmatch(r"\W*[A-Z][a-z]+\W*", words))
    )


def rewrite_python(source: str, translate: Translate) -> str:
    lines = source.split("\n")
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, byte_column: int) -> int:
        return line_starts[line - 1] + len(lines[line - 1].encode()[:byte_column].decode())

    edits = []
    for node in _strings(ast.parse(source)):
        start = offset(node.lineno, node.col_offset)
        end = offset(node.end_lineno or 0, node.end_col_offset or 0)
        text = _template(node) if isinstance(node, ast.JoinedStr) else str(node.value)
        translated = translate(text, is_wording(text))
        if translated != text:
            edits.append((start, end, _literal(translated, node, source[start:end])))
    for first, last in _comment_blocks(source):
        start = line_starts[first.start[0] - 1] + first.start[1]
        end = line_starts[last.end[0] - 1] + last.end[1]
        indent = " " * first.start[1] if _stands_alone(first) else None
        edits.append((start, end, _comment(source[start:end], indent, translate)))
    for start, end, replacement in sorted(edits, reverse=True):
        source = source[:start] + replacement + source[end:]
    return source


def rewrite_comments(source: str, translate: Translate) -> str:
    """For a settings file: translate its explanations, and not the settings commented out."""
    block = r"(?m)^# (?![A-Z_]+=).+(?:\n# (?![A-Z_]+=).+)*"
    return re.sub(block, lambda match: _comment(match[0], "", translate), source)


def quoted(text: str) -> str:
    """JSON's string syntax is valid in Python and in TOML."""
    return json.dumps(text, ensure_ascii=False)


def _strings(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    match node:
        case ast.JoinedStr() | ast.Constant(value=str()):
            yield node
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child)


def _template(node: ast.expr) -> str:
    """An f-string as the text between its quotes."""
    match node:
        case ast.JoinedStr(values=values):
            return "".join(map(_template, values))
        case ast.FormattedValue(value=value, conversion=conversion, format_spec=spec):
            flag = f"!{chr(conversion)}" if conversion > 0 else ""
            return f"{{{ast.unparse(value)}{flag}{':' + _template(spec) if spec else ''}}}"
    return str(ast.literal_eval(node)).replace("{", "{{").replace("}", "}}")


def _literal(text: str, node: ast.expr, original: str) -> str:
    prefix = "f" if isinstance(node, ast.JoinedStr) else ""
    if original.lstrip("f").startswith('"""'):
        body = re.sub(r'"(?=""|$)', r"\"", text.replace("\\", "\\\\"))
        return f'{prefix}"""{body}"""'
    if node.lineno == node.end_lineno:
        return prefix + quoted(text)
    # Adjacent literals on several lines are inside brackets, so they can be wrapped again.
    pieces = [""]
    for word in re.findall(r"(?:\{[^{}]*\}|\S)+\s*|\s+", text):
        if pieces[-1] and node.col_offset + len(pieces[-1] + word) > WIDTH:
            pieces.append("")
        pieces[-1] += word
    return ("\n" + " " * node.col_offset).join(prefix + quoted(piece) for piece in pieces)


def _stands_alone(comment: tokenize.TokenInfo) -> bool:
    return comment.line.lstrip().startswith("#")


def _comment_blocks(source: str) -> list[tuple[tokenize.TokenInfo, tokenize.TokenInfo]]:
    """The first and last comment of each run of comment lines."""
    blocks: list[tuple[tokenize.TokenInfo, tokenize.TokenInfo]] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT or _DIRECTIVE.match(token.string):
            continue
        last = blocks[-1][1] if blocks else None
        follows = last and token.start == (last.start[0] + 1, last.start[1])
        if last and follows and _stands_alone(last) and _stands_alone(token):
            blocks[-1] = (blocks[-1][0], token)
        else:
            blocks.append((token, token))
    return blocks


def _comment(original: str, indent: str | None, translate: Translate) -> str:
    text = "\n".join(line.strip().removeprefix("#").strip() for line in original.splitlines())
    translated = translate(text)
    if translated == text:
        return original
    if indent is None:
        return "# " + " ".join(translated.splitlines())
    lines = [part for line in translated.splitlines() for part in textwrap.wrap(line, WIDTH)]
    return f"\n{indent}".join(f"# {line}" for line in lines)
