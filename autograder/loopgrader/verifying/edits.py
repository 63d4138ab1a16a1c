"""One small change to a cell's syntax tree."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass

from loopgrader.building.literals import is_wording

_LONGEST_QUOTE = 36


@dataclass(frozen=True)
class Edit:
    node: ast.AST
    replacement: ast.AST
    label: str


def replacing(node: ast.AST, replacement: ast.AST) -> Edit:
    return Edit(node, replacement, f"{quoted(node)} -> {quoted(replacement)}")


def changed(node: ast.AST, **fields: object) -> ast.AST:
    new = copy.copy(node)
    vars(new).update(fields)
    return new


def expression(template: str, **parts: ast.AST) -> ast.expr:
    """`expression("{x}.strip()", x=node)`."""
    source = template.format(**{name: f"({ast.unparse(part)})" for name, part in parts.items()})
    return ast.parse(source, mode="eval").body


def source_with(tree: ast.Module, replacements: dict[ast.AST, ast.AST]) -> str:
    """The tree stays as it is."""

    def rebuilt(value: object) -> object:
        if isinstance(value, list):
            return list(map(rebuilt, value))
        if not isinstance(value, ast.AST):
            return value
        node = replacements.get(value, value)
        return changed(node, **{name: rebuilt(part) for name, part in ast.iter_fields(node)})

    return ast.unparse(ast.fix_missing_locations(rebuilt(tree)))  # type: ignore[type-var,arg-type]


def quoted(node: ast.AST) -> str:
    """Short, and without wording, so that a mutant has one name in every edition."""
    wording: dict[ast.AST, ast.AST] = {
        part: ast.Constant(...)
        for part in ast.walk(node)
        if isinstance(part, ast.JoinedStr)
        or (
            isinstance(part, ast.Constant)
            and isinstance(part.value, str)
            and is_wording(part.value)
        )
    }
    text = source_with(node, wording).partition("\n")[0]  # type: ignore[arg-type]
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]}..{text[-half:]}"


def with_parents(node: ast.AST, *above: ast.AST) -> Iterator[tuple[ast.AST, tuple[ast.AST, ...]]]:
    """Every node in source order, with those around it from the nearest outwards."""
    yield node, above
    for child in ast.iter_child_nodes(node):
        yield from with_parents(child, node, *above)
