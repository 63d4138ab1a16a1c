"""Break an answer into marks: the statements, wording and names by which a copy can be known.

A statement's mark leaves out whatever is quickly changed: layout, the author's own names,
annotations and wording. Wording and names are marks of their own, which count when they stay.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from looplab.syntax import parsed

_TEXT_WORDS = 3
"""A shorter string is likelier to be a key, and stays in its statement."""
_MAGIC = re.compile(r"(?m)^([ \t]*)[%!].*")
_COMMENT = re.compile(r"""(?:[^#'"]|'[^']*+'|"[^"]*+")*+#(.*)""")
_BODIES = {"body", "orelse", "finalbody", "handlers", "cases"}
_LEFT_OUT = {"ctx", "annotation", "returns", "simple", "type_comment", "type_params", "conversion"}

Kind = Literal["statement", "text", "comment", "name"]
"""A docstring is a comment, and any other string of some words is a text."""


class Mark(NamedTuple):
    kind: Kind
    tokens: tuple[str, ...]


class Place(NamedTuple):
    mark: Mark
    cell: int
    lines: range
    """Counted from 0. Empty for a name."""


class _Name(str):
    """A variable, which may be the author's own or a library's."""


def words_of(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


def marks_in(
    cells: Iterable[str], given: Collection[str] = (), asked: Collection[str] = ()
) -> list[Place]:
    """Of the code that the `asked` names rest on, or else of all. Other cells set the `given` ones.

    So neither experiments nor padding count. Of a cell that is not Python, only comments do.
    """
    places, blocks = [], []
    for cell, source in enumerate(cells):
        for number, line in enumerate(source.split("\n")):
            if "#" in line and (comment := _COMMENT.match(line)):
                places.append(
                    Place(Mark("comment", words_of(comment[1])), cell, range(number, number + 1))
                )
        tree = parsed(source) or parsed(_MAGIC.sub(r"\1pass", source))
        for statement in tree.body if tree else ():
            try:
                blocks.append(_Block.of(statement, cell))
            except RecursionError:
                continue
    blocks = _needed(blocks, asked) or blocks
    names = {name for block in blocks for name in block.sets}
    own = names.union(given)
    for block in blocks:
        places += block.wording
        for tokens, lines in block.statements:
            places.append(Place(Mark("statement", _unnamed(tokens, own)), block.cell, lines))
    places += (Place(Mark("name", (name.casefold(),)), 0, range(0)) for name in sorted(names))
    return [place for place in places if place.mark.tokens]


def _unnamed(tokens: list[str], own: set[str]) -> tuple[str, ...]:
    """Each name of one's own becomes its number in the statement."""
    numbers: dict[str, str] = {}
    return tuple(
        numbers.setdefault(token, f"${len(numbers)}")
        if type(token) is _Name and token in own
        else token
        for token in tokens
    )


def _needed(blocks: list["_Block"], asked: Collection[str]) -> list["_Block"]:
    """What sets a needed name, or works on one, as `builder.add_node(...)` does."""
    behind = defaultdict(list)
    for number, block in enumerate(blocks):
        for name in block.defines | block.works_on.difference(asked):
            behind[name].append(number)
    needed: set[int] = set()
    names = list(asked)
    for name in names:
        for number in set(behind.pop(name, ())) - needed:
            needed.add(number)
            names += blocks[number].uses
    return [blocks[number] for number in sorted(needed)]


@dataclass
class _Block:
    """One statement at a cell's top level, with all that is inside it."""

    cell: int
    statements: list[tuple[list[str], range]] = field(default_factory=list)
    wording: list[Place] = field(default_factory=list)
    sets: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)
    """Those of the names that it sets which other blocks can see."""
    works_on: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, node: ast.stmt, cell: int) -> "_Block":
        block = cls(cell)
        block._statement(node)
        is_definition = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        block.defines = {vars(node)["name"]} if is_definition else block.sets
        if isinstance(node, ast.Expr):
            # Only what it calls a method of: `print(table)` does not work on the table.
            target = getattr(getattr(node.value, "func", None), "value", None)
            block.works_on = {target.id} if isinstance(target, ast.Name) else set()
            block.defines = set()
        elif not (is_definition or block.sets):
            block.works_on = block.uses
        return block

    def _statement(self, node: Any) -> None:
        """Of one with a body, the head is one mark, and each statement inside is another."""
        match node:
            case ast.Import() | ast.ImportFrom() | ast.Pass():
                return
            case ast.Expr(ast.Constant(str(text))):
                self._word("comment", text, node)
                return
        tokens, inner = [type(node).__name__.removeprefix("Ann")], []
        for name, value in ast.iter_fields(node):
            if name in _BODIES:
                inner += value
            elif name == "name" and value:
                self._set(value, tokens)
            # A field with no value says all that it has to say in its annotation.
            elif name not in _LEFT_OUT or (name == "annotation" and node.value is None):
                self._add(value, tokens)
        lines = _lines_of(node)
        if inner:
            lines = range(lines.start, max(lines.start + 1, _lines_of(inner[0]).start))
        self.statements.append((tokens, lines))
        for statement in inner:
            self._statement(statement)

    def _add(self, node: Any, tokens: list[str]) -> None:
        kind = type(node)
        if kind is ast.Name:
            (self.sets if type(node.ctx) is ast.Store else self.uses).add(node.id)
            tokens.append(_Name(node.id))
        elif kind is list:
            for item in node:
                self._add(item, tokens)
        elif kind is ast.Constant:
            self._constant(node, tokens)
        elif kind is ast.JoinedStr:
            self._formatted(node, tokens)
        elif kind is ast.arg:
            self._set(node.arg, tokens)
        elif kind is str:
            tokens.append(_Name(node))
        elif kind is ast.Attribute or kind is ast.keyword:
            self._add(node.value, tokens)
            tokens.append(f".{node.attr if kind is ast.Attribute else node.arg}")
        elif isinstance(node, ast.AST):
            if kind is not ast.arguments:
                tokens.append(kind.__name__)
            for name in node._fields:
                if name not in _LEFT_OUT:
                    self._add(getattr(node, name), tokens)

    def _set(self, name: str, tokens: list[str]) -> None:
        self.sets.add(name)
        tokens.append(_Name(name))

    def _constant(self, node: ast.Constant, tokens: list[str]) -> None:
        value = node.value
        if isinstance(value, str) and len(value.split()) >= _TEXT_WORDS:
            self._word("text", value, node)
            tokens.append("text")
        else:
            # `repr` refuses a very long number.
            tokens.append(hex(value) if type(value) is int else repr(value))

    def _formatted(self, node: ast.JoinedStr, tokens: list[str]) -> None:
        tokens.append("text")
        parts = (str(part.value) for part in node.values if isinstance(part, ast.Constant))
        self._word("text", " ".join(parts), node)
        self._add([one.value for one in node.values if isinstance(one, ast.FormattedValue)], tokens)

    def _word(self, kind: Kind, text: str, node: ast.AST) -> None:
        self.wording.append(Place(Mark(kind, words_of(text)), self.cell, _lines_of(node)))


def _lines_of(node: Any) -> range:
    node = node.pattern if isinstance(node, ast.match_case) else node
    first = [*getattr(node, "decorator_list", ()), node][0]
    return range(first.lineno - 1, node.end_lineno)
