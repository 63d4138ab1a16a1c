"""Arithmetic in symbols or words. The simulator never works it out: a tool does."""

import ast
import re
from collections.abc import Sequence

from looplab.model.language import vocabulary as v
from looplab.model.language.values import PREPOSITIONS
from looplab.model.language.words import Word, Words
from looplab.model.skills.tools import OPERATIONS, Tool
from looplab.model.skills.work import Step, Work

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_INFIX = {"plus": "+", "add": "+", "minus": "-", "subtract": "-", "times": "*", "over": "/"}
_INFIX |= {"power": "**", "mod": "%"}
_OF = "(?:of |over )?"
# Applied in order. X is an operand, and L a list of them. `_1` is a figure yet to be looked up.
_RULES = [
    (f"root {_OF}X", "{0} ** 0.5"),
    ("X square|square (?:of )?X", "{0} ** 2"),
    ("X cube|cube (?:of )?X", "{0} ** 3"),
    ("X percent (?:percent )?of X", "{0} / 100 * {1}"),
    ("X ?/ ?X of X", "{0} / {1} * {2}"),
    ("^X plus X percent$", "{0} * (1 + {1} / 100)"),
    ("^X minus X percent$", "{0} * (1 - {1} / 100)"),
    *(
        (f"{word} (?:of )?X", f"{{0}} / {n}")
        for word, n in [("half", 2), ("third", 3), ("quarter", 4)]
    ),
    ("double (?:of )?X", "{0} * 2"),
    ("triple (?:of )?X", "{0} * 3"),
    ("subtract X of X", "{1} - {0}"),
    (f"(?:difference|subtract) {_OF}X (?:,|minus) X", "{0} - {1}"),
    (f"divide {_OF}X (?:,|of|over|times) X", "{0} / {1}"),
    ("multiply (?:of )?X (?:,|of|times) X", "{0} * {1}"),
    ("add X (?:of|plus) X", "{0} + {1}"),
    ("add (?:of )?L(?: add)?|L (?:, )?(?:of )?add$", "{sum}"),
    ("average (?:of )?L", "({sum}) / {count}"),
]
_OPERAND = r"(?<![\w.])(?:-?\d[\d.]*(?:e[+-]?\d+)?|[_#]\d+|\([^()a-z]+\))"
_MAX_LENGTH = 400


def expression_in(words: Sequence[Word | str]) -> str | None:
    """The expression that the words spell, if every one of them has its place in it."""
    text, before = "", None
    for word in words:
        symbol = word if isinstance(word, str) else _symbol(word)
        bare = isinstance(word, Word) and symbol == word.key and not symbol.isalpha()
        touches = isinstance(word, Word) and bare and before == word.start and symbol != ","
        text += symbol if touches or not symbol else f" {symbol}"
        before = word.end if isinstance(word, Word) and bare else None
    text = re.sub(r"\b(of )+", "of ", re.sub(r" ?%(?! ?\d)", " percent", text))
    text = re.sub(r"^(?: of| ,)* |(?: of)+$", "", text)
    parts: list[str] = []  # what has been rewritten, so that it stays in one piece as `#n`

    def rewrite(match: re.Match[str], form: str) -> str:
        operands = re.findall(_OPERAND, " ".join(filter(None, match.groups())))
        operands = [f"({one})" if one[0] == "-" else one for one in operands]
        parts.append(form.format(*operands, sum=" + ".join(operands), count=len(operands)))
        return f"#{len(parts) - 1}"

    for pattern, form in _RULES * 2:
        pattern = pattern.replace("L", "(X(?:(?: ,)+ X)+)".replace("X", _OPERAND))
        pattern = pattern.replace("X", f"({_OPERAND})")
        while match := re.search(pattern, text):
            text = text[: match.start()] + rewrite(match, form) + text[match.end() :]
    text = re.sub(r"(?<=\S )[a-z]+(?= )", lambda word: _INFIX.get(word[0], word[0]), text)
    text = parts[int(text[1:])] if re.fullmatch(r"#\d+", text) else text
    for at in reversed(range(len(parts))):
        text = re.sub(rf"#{at}\b", f"({parts[at]})", text)
    return text if _is_arithmetic(text) else None


def _symbol(word: Word) -> str:
    if word.kind == "number" or word.key in ("(", ")", "+", "-", "*", "/", "**", "//", "%"):
        return word.key
    named = next((name for name in v.MATH if word.has(name)), None)
    if named and not word.has("@it"):
        return named
    if word.has("@joint", *PREPOSITIONS):
        return "," if word.has("@joint") else "?" if word.key == "into" else "of"
    return "" if word.small or word.has("a_currency", "math", "compare") else "?"


def _is_arithmetic(text: str) -> bool:
    if len(text) > _MAX_LENGTH or not re.fullmatch(r"[-+*/%()\d._e ]+", text):
        return False
    try:
        tree = ast.parse(text, mode="eval").body
    except SyntaxError:
        return False
    strays = [node for node in ast.walk(tree) if isinstance(node, ast.Call | ast.Tuple)]
    return isinstance(tree, ast.BinOp) and not strays


def read(work: Work, words: Words) -> Step | None:
    """A calculation, which may build on the latest result: "multiply that by 2"."""
    if any(word.text == "#" for word in words) or any(
        w.opens and w.small and w.has("@ask") for w in words[2:]
    ):
        return None
    expression = expression_in(words)
    if expression and not (work.previous and any(word.key in ("that", "eso") for word in words)):
        return lambda: calculate(work, expression)
    if not (work.requested or work.previous) or any(word.has("@joint") for word in words):
        return None
    spots = [at for at, word in enumerate(words) if word.has("@it")]
    verbs = [at for at, word in enumerate(words) if word.has(*v.MATH)][:1]
    for at in spots or [spot for verb in verbs for spot in (verb, verb + 1)]:
        if step := expression_in([*words[:at], "_0", *words[at:]]):
            return lambda: calculate(work, step, [work.figure(work.last)])
    return None


def read_if_able(work: Work, words: Words) -> Step | None:
    """With no calculator, another tool gets its chance first, such as square_root(x)."""
    return (
        read(work, words)
        if any(tool.calculates or tool.operations for tool in work.tools)
        else None
    )


def calculate(
    work: Work, expression: str, figures: Sequence[str | None] = (), label: str = ""
) -> str | None:
    """Have tools evaluate an expression, and return its value once they have."""
    work.last = None
    if None in figures:
        return None
    operands = [f"({one})" if str(one)[0] == "-" else str(one) for one in figures]
    expression = re.sub(r"_(\d+)", lambda slot: operands[int(slot[1])], expression)
    tree = ast.parse(expression, mode="eval").body
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
    calculator = next((tool for tool in work.tools if tool.calculates), None)
    if all(_tool_for(work, node) for node in nodes) and not (calculator and nodes[1:]):
        result = _by_operations(work, tree)
    elif calculator:
        result = work.ask_about(calculator, expression)
    else:
        work.troubles.append(work.say("no_tool", what=work.say("calculation", subject=expression)))
        return None
    if result is not None:
        shown = f"{expression} = {result}" if re.fullmatch(r"[-+\d.e]+", result) else result
        work.findings.append(f"{label}: {shown}" if label else shown)
    return result


def _tool_for(work: Work, node: ast.BinOp) -> Tool | None:
    return next((tool for tool in work.tools if _SIGNS.get(type(node.op)) in tool.operations), None)


def _by_operations(work: Work, node: ast.expr) -> str | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.BinOp):
        value = work.figure(_by_operations(work, node.operand))
        return value and (f"-{value}".replace("--", "") if isinstance(node.op, ast.USub) else value)
    if not (isinstance(node, ast.BinOp) and (tool := _tool_for(work, node))):
        return ast.unparse(node)
    sides = [work.figure(_by_operations(work, side)) for side in (node.left, node.right)]
    if None in sides:
        return None
    args = {
        field.name: ast.literal_eval(str(side))
        for field, side in zip(tool.numbers, sides, strict=True)
    }
    sign = _SIGNS[type(node.op)]
    names = {f"={sign}", *(name for name, one in OPERATIONS.items() if one == sign)}
    args |= {
        f.name: one for f in tool.fields for one, senses in f.options.items() if senses & names
    }
    return work.ask(tool, args)
