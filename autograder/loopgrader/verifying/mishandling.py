"""Mutations that treat a value as if it were always friendly: trimmed, rounded, capped, reused.

Which ones fit depends on what the value is, so the solution is first run with a probe at each site.
"""

import ast
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from loopgrader.verifying.edits import (
    Edit,
    changed,
    expression,
    quoted,
    replacing,
    source_with,
    with_parents,
)

SEEN = "_kinds_seen"
PROBE = f"""
{SEEN} = globals().get("{SEEN}", set())

def _probe(site, value):
    kind = type(value).__name__
    if isinstance(value, str):
        kind = "text" if len(value.split()) > 1 else "name"
    elif isinstance(value, list) and value:
        is_call = isinstance(value[0], dict) and "args" in value[0]
        kind = "few" if is_call or hasattr(value[0], "args_schema") else "many"
    {SEEN}.add((site, kind))
    return value
"""
_BY_KIND = {
    "text": ("{x}.strip()", "{x}.lower()", "{x}[:100]", "{x}.format()"),
    "name": ("{x}.lower()",),
    "number": ("round({x})", "{x} or 1"),
    # Tools and the calls of one reply come in twos and threes, other things in dozens.
    "few": ("{x}[:1]", "{x}[-1:]"),
    "many": ("{x}[:10]", "{x}[-10:]"),
}
_FOR_EQUALITY = ("{a} in {b}", "{b} in {a}", "{a}.startswith({b})", "{a}.strip() == {b}")


@dataclass(frozen=True)
class Site:
    """A parameter, or a place where a key or an attribute is read or a value is compared."""

    value: ast.expr
    function: ast.FunctionDef | None = None
    """For a parameter."""
    comparison: ast.Compare | None = None
    """If the value is its left side."""
    is_whole: bool = False
    """Whether the cell declares it an `int`."""

    def through(self, replacement: ast.expr) -> tuple[ast.AST, ast.AST]:
        """The node to replace, and what by, for the code to see `replacement` as the value."""
        if not self.function:
            return self.value, replacement
        body = list(self.function.body)
        at = ast.get_docstring(self.function) is not None
        body.insert(at, ast.Assign([self.value], replacement))
        return self.function, changed(self.function, body=body)


def sites_in(tree: ast.Module) -> list[Site]:
    whole = {_declared(node) for node in ast.walk(tree)}
    sites = []
    for node, above in with_parents(tree):
        if isinstance(node, ast.FunctionDef):
            names = [parameter.arg for parameter in node.args.args]
            sites += [Site(ast.Name(name), node, is_whole=name in whole) for name in names]
        elif isinstance(node, ast.expr) and (name := _read_whole(node, above)) is not None:
            match above[0]:
                case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq()]) as test if left is node:
                    sites.append(Site(node, comparison=test, is_whole=name in whole))
                case _ if name:
                    sites.append(Site(node, is_whole=name in whole))
    return sites


def probed(tree: ast.Module, sites: list[Site], cell: str) -> str:
    """The cell's code, which also notes in `SEEN` the kinds of value that reach each site."""
    replacements: dict[ast.AST, ast.AST] = {}
    for number, site in enumerate(sites):
        probe = expression(
            "_probe({site}, {x})", site=ast.parse(repr((cell, number))), x=site.value
        )
        function = replacements.get(site.function, site.function) if site.function else None
        node, new = Site(site.value, function).through(probe)  # type: ignore[arg-type]
        replacements[site.function or node] = new
    return PROBE + source_with(tree, replacements)


def mishandlings(site: Site, kinds: Collection[str]) -> Iterator[Edit]:
    kind = _kind_of(site, set(kinds) - {"NoneType", "list"})
    for template in _BY_KIND.get(kind, ()):
        new = expression(template, x=site.value)
        yield Edit(*site.through(new), f"{quoted(site.value)} -> {quoted(new)}")
    if site.function and kind in ("text", "name", "number", "whole"):
        first = expression("globals().setdefault('_first', {x})", x=site.value)
        yield Edit(*site.through(first), f"{quoted(site.value)} keeps its first value")
    if site.comparison and kind in ("text", "name"):
        negation = "not " * isinstance(site.comparison.ops[0], ast.NotEq)
        for template in _FOR_EQUALITY:
            sides = {"a": site.value, "b": site.comparison.comparators[0]}
            yield replacing(site.comparison, expression(f"{negation}({template})", **sides))


def _kind_of(site: Site, kinds: set[str]) -> str:
    if kinds and kinds <= {"int", "float"}:
        return "whole" if site.is_whole else "number"
    if kinds == {"text", "name"}:
        return "text"
    return kinds.pop() if len(kinds) == 1 else ""


def _declared(node: ast.AST) -> str:
    match node:
        case ast.arg(arg=name, annotation=ast.Name(id="int")):
            return name
        case ast.AnnAssign(target=ast.Name(id=name), annotation=ast.Name(id="int")):
            return name
    return ""


def _read_whole(node: ast.expr, above: tuple[ast.AST, ...]) -> str | None:
    """The key or attribute that is read, "" for any other value, None if less of it matters."""
    parent = above[0]
    is_part = isinstance(parent, ast.Subscript | ast.Attribute) or vars(parent).get("func") is node
    is_only_tested = isinstance(parent, ast.UnaryOp) or vars(parent).get("test") is node
    if is_part or is_only_tested or any(isinstance(one, ast.JoinedStr) for one in above):
        return None
    match node:
        case ast.Subscript(slice=ast.Constant(value=str(name)), ctx=ast.Load()):
            return name
        case ast.Attribute(attr=name, ctx=ast.Load()):
            return name
    return ""
