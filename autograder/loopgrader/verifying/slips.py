"""Mutations that need only the syntax: the usual ones, which are Poodle's, and omissions."""

import ast
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from poodle.mutators import calls, compare, constant, operators, unary_op

from loopgrader.building.literals import is_wording
from loopgrader.verifying.edits import Edit, changed, expression, quoted, replacing

# Left out are those that put None for a call or an index, which any check catches, and the one
# that drops decorators, since an agent takes a plain function for a tool.
_USUAL = (
    operators.BinaryOperationMutator,
    operators.AugAssignMutator,
    unary_op.UnaryOperationMutator,
    compare.ComparisonMutator,
    constant.NumberMutator,
    constant.StringMutator,
    constant.KeywordMutator,
    calls.ReturnMutator,
)
_CONFUSED_KEYWORDS = {"run_limit": "thread_limit", "exclude_none": "exclude_unset"}


def usual_edits(tree: ast.Module, source: str) -> Iterator[Edit]:
    # Of two nodes in one place, such as a statement and its call, the inner one stays.
    by_place = {_place(node): node for node in ast.walk(tree) if hasattr(node, "lineno")}
    settings: Any = SimpleNamespace(mutator_opts={})
    for mutator in _USUAL:
        # Some mutators change the tree that they are given.
        for found in mutator(settings, print).create_mutations(ast.parse(source)):
            node = by_place.get(_place(found))
            if node and not _is_free_text(node):
                (statement,) = ast.parse(found.text).body
                is_value = isinstance(statement, ast.Expr) and isinstance(node, ast.expr)
                yield replacing(node, vars(statement)["value"] if is_value else statement)


def omissions(node: ast.AST) -> Iterator[Edit]:
    def without(part: ast.AST, **fields: object) -> Edit:
        return Edit(node, changed(node, **fields), f"without {quoted(part)}")

    match node:
        case ast.Expr(value=ast.Call()) | ast.If(orelse=[]):
            yield Edit(node, ast.Pass(), f"without {quoted(node)}")
        case ast.Call(keywords=keywords):
            for keyword in keywords:
                yield without(keyword, keywords=[one for one in keywords if one is not keyword])
        case ast.List(elts=items, ctx=ast.Load()) | ast.Tuple(elts=items, ctx=ast.Load()):
            for item in items:
                yield without(item, elts=[one for one in items if one is not item])
        case ast.Dict(keys=keys, values=values):
            for at, key in enumerate(keys):
                rest = {
                    "keys": keys[:at] + keys[at + 1 :],
                    "values": values[:at] + values[at + 1 :],
                }
                yield without(key or values[at], **rest)
        case ast.JoinedStr(
            values=[
                ast.FormattedValue() as one,
                ast.Constant(value=str(mark)),
                ast.FormattedValue() as other,
            ]
        ):
            if len(mark) == 1 and not mark.isspace():
                yield Edit(node, ast.JoinedStr([one, other]), "without the separator")


def confusions(node: ast.AST) -> Iterator[Edit]:
    """One thing written for another that is nearly the same."""
    match node:
        case ast.Compare(left=value, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
            yield replacing(node, expression("not {x}", x=value))
        case ast.Compare(left=value, ops=[ast.IsNot()], comparators=[ast.Constant(value=None)]):
            yield replacing(node, expression("bool({x})", x=value))
        case ast.Name(id="float"):
            yield replacing(node, ast.Name("int"))
        case ast.Tuple(elts=[*_, ast.Name() as last], ctx=ast.Load()):
            yield replacing(node, last)
        case ast.keyword(arg=str(name)) if name in _CONFUSED_KEYWORDS:
            yield replacing(node, changed(node, arg=_CONFUSED_KEYWORDS[name]))
        case ast.ExceptHandler(type=ast.Name(id=caught)):
            other = "ValueError" if caught == "Exception" else "Exception"
            yield replacing(node, changed(node, type=ast.Name(other)))
        case ast.Call(func=ast.Attribute(attr="invoke", value=tool), args=[ast.Name() as call]):
            if "call" in call.id:  # The tool's function, with no validation of the arguments.
                bypass = "ToolMessage(str({t}.func(**{c}['args'])), tool_call_id={c}['id'])"
                yield replacing(node, expression(bypass, t=tool, c=call))


def _place(node: Any) -> tuple[int, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _is_free_text(node: ast.AST) -> bool:
    """Statements leave wording to the student. A key or a name is no wording."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return is_wording(node.value) or not node.value.isidentifier()
    return isinstance(node, ast.JoinedStr | ast.FormattedValue)
