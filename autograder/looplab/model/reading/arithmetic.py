"""Arithmetic in symbols or words. The model never works it out: a tool does."""

import ast
import re
from decimal import Decimal

from looplab.model.reading import vocabulary as v
from looplab.model.reading.toolbox import Run, Tool
from looplab.model.reading.words import concepts, quantity, with_digits

_OPERAND = r"[( ]{0,20}-?\d+(?:\.\d+)?(?:e[+-]?\d+)?[) ]{0,20}"
_STEP = rf"(?:\*\*|//|[-+*/%]){_OPERAND}"
_EXPRESSION = re.compile(rf"(?<![\w.]){_OPERAND}(?:{_STEP})+")
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_NUMBER = r"-?\d+(?:\.\d+)?"
_SCALED = re.compile(rf"(?<![\d.])\d+(?:\.\d+)? ({'|'.join(v.SCALES)})(?:es)?\b")
_AVERAGE = re.compile(rf"{v.AVERAGE} (?:of|de) {_NUMBER}(?:(?:,|,? and| y) {_NUMBER})+")
_SHARE = re.compile(rf"(?<![\d.])({_NUMBER}) ?{v.PERCENT} (?:of|del?)\b")
MAX_EXPRESSION = 400


def read_arithmetic(question: str) -> tuple[list[str], list[str]]:
    """The whole expressions in a question, and the steps ("* 2") to apply to a result."""
    text = re.sub(r"[$€£]", "", with_digits(question))
    text = _SCALED.sub(_multiplied_out, text)
    text = _AVERAGE.sub(lambda listed: average(re.findall(_NUMBER, listed[0])), text)
    for pattern, symbols in v.ARITHMETIC:
        text = re.sub(pattern, symbols, text)
    text = _SHARE.sub(lambda share: f"* {Decimal(share[1]) / 100:f}", text)
    expressions = [_balanced(found) for found in _EXPRESSION.findall(text)]
    steps = re.findall(rf"(?<!\w)(?!-\d)(?:{_STEP})+", _EXPRESSION.sub(" ", text))
    return expressions, [_balanced(step) for step in steps]


def average(values: list[str]) -> str:
    return f"({' + '.join(values)}) / {len(values)}"


def calculate(run: Run, expression: str, label: str = "") -> str | None:
    """Have tools evaluate an expression, and return its value once they have."""
    calculator = run.best([tool for tool in run.tools if tool.calculates], {"math"})
    tree = _by_operations(run, expression)
    if tree and not (calculator and sum(isinstance(n, ast.BinOp) for n in ast.walk(tree)) > 1):
        result = _evaluate(run, tree)
    elif calculator:
        result = run.ask(calculator, calculator.arguments(expression, ""))
    else:
        run.troubles.append(run.say("no_tool", what=run.say("calculation", subject=expression)))
        return None
    if result is None:
        return None
    value = _value(result)
    shown = f"{expression} = {result}" if value == result else result
    run.findings.append(f"{label}: {shown}" if label else shown)
    return value


def _multiplied_out(scaled: re.Match[str]) -> str:
    return f"{Decimal(scaled[0].split()[0]).scaleb(v.SCALES[scaled[1]]):f}"


def _value(result: str) -> str | None:
    if re.fullmatch(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?", last := result.split()[-1].rstrip(".")):
        return last
    return quantity(result.rpartition("=")[2])


def _balanced(expression: str) -> str:
    """Drop the brackets that belong to the sentence around an expression."""
    expression = " ".join(expression.split())
    surplus = expression.count("(") - expression.count(")")
    return expression.removeprefix("(" * surplus).removesuffix(")" * -surplus).strip()


def _operation(run: Run, node: ast.BinOp) -> Tool | None:
    symbol = _SYMBOLS.get(type(node.op), "")
    fitting = [
        tool
        for tool in run.tools
        if len(tool.numbers) == 2 and (tool.affinity({symbol}) or _choice(tool, symbol))
    ]
    return run.best(fitting, {symbol})


def _choice(tool: Tool, symbol: str) -> str | None:
    """The value that selects an operation, for a tool such as calculator(a, b, operation)."""
    choices = tool.shapes.get(tool.main, {}).get("enum", ())
    return next((one for one in choices if symbol in {one, *concepts(str(one))}), None)


def _by_operations(run: Run, expression: str) -> ast.expr | None:
    """The expression's tree, if there is a two-number tool for each of its operations."""
    if len(expression) > MAX_EXPRESSION:
        return None
    try:
        tree = ast.parse(expression, mode="eval").body
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) or (
            isinstance(node, ast.BinOp) and not _operation(run, node)
        ):
            return None
    return tree


def _evaluate(run: Run, node: ast.expr) -> str | None:
    if not (isinstance(node, ast.BinOp) and (tool := _operation(run, node))):
        return ast.unparse(node)
    sides = [_evaluate(run, node.left), _evaluate(run, node.right)]
    values = [value for side in sides if side and (value := _value(side))]
    if len(values) < 2:
        return None
    numbers = [float(value) if re.search("[.e]", value) else int(value) for value in values]
    args: dict[str, object] = dict(zip(tool.numbers, numbers, strict=True))
    if choice := _choice(tool, _SYMBOLS[type(node.op)]):
        args[tool.main] = choice
    return run.ask(tool, args)
