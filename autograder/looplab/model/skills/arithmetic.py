"""Arithmetic in symbols or words. The simulator never works it out: a tool does."""

import ast
import re
from collections.abc import Sequence

from looplab.model.language.lexicon import ARITHMETIC, TABLES
from looplab.model.language.words import Word, Words
from looplab.model.skills.tools import OPERATIONS, Tool
from looplab.model.skills.work import Work

_SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_INFIX = OPERATIONS | {"plus": "+", "minus": "-", "times": "*", "over": "/", "mod": "%"}
_OPERAND = r"(?<![\w.])(?:-?\d[\d.]*(?:e[+-]?\d+)?|[_#]\d+|\([^()a-z]+\))"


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
    text = re.sub(r"^(?: of| ,| if)* |(?: of)+$", "", text)
    parts: list[str] = []  # what has been rewritten, so that it stays in one piece as `#n`
    for pattern, form in [*ARITHMETIC.items()] * 2:
        pattern = pattern.replace("L", "X(?:(?: ,)+ X)+").replace("X", _OPERAND)
        while match := re.search(pattern, text):
            terms = [f"({x})" if x[0] == "-" else x for x in re.findall(_OPERAND, match[0])]
            text = f"{text[: match.start()]}#{len(parts)}{text[match.end() :]}"
            parts.append(form.format(*terms, sum=" + ".join(terms), count=len(terms)))
    text = re.sub(r"(?<=\S )[a-z]+(?= )", lambda word: _INFIX.get(word[0], word[0]), text)
    text = parts[int(text[1:])] if re.fullmatch(r"#\d+", text) else text
    for at in reversed(range(len(parts))):
        text = re.sub(rf"#{at}\b", f"({parts[at]})", text)
    if not re.fullmatch(r"[-+*/%()\d._e ]{1,400}", text) or re.search(r"[\d)] ?\(|\( ?\)", text):
        return None
    try:
        return text if isinstance(ast.parse(text, mode="eval").body, ast.BinOp) else None
    except SyntaxError:
        return None


def _symbol(word: Word) -> str:
    if word.kind == "number" or word.key in ("(", ")", "+", "-", "*", "/", "**", "//", "%"):
        return word.key
    symbols = {one: one for one in (*TABLES["math"], "if", "into")} | {"@joint": ",", "@prep": "of"}
    is_idle = word.has("@small", "@currency", "@verb", "math", "compare", "people", "search")
    return next((one for sense, one in symbols.items() if word.has(sense)), "" if is_idle else "?")


def read(work: Work, words: Words) -> bool:
    """A calculation, which may build on the latest result: "multiply that by 2"."""
    builds_on = (work.asked or work.previous) and not any(word.has("@joint") for word in words)
    verbs = [at for at, word in enumerate(words) if word.has("@math")][:1]
    spots = [at for at, word in enumerate(words) if word.has("@it")]
    spots = spots or [verb + n for verb in verbs for n in (0, 1) if not words[0].has("@article")]
    later = [expression_in([*words[:at], "_0", *words[at:]]) for at in spots if builds_on]
    expression = next(filter(None, [*later, expression_in(words)]), None)
    # With no calculator, another tool has its chance first, such as square_root(x).
    is_others = any(one.affinity(words) or one.delegates for one in work.tools)
    is_others &= not any(one.calculates or one.operations for one in work.tools)
    if is_others or not expression or any(w.opens and w.has("@ask") for w in words[2:]):
        return False
    calculate(work, expression, [work.figure(work.last)] if any(later) else [])
    return True


def calculate(work: Work, form: str, figures: Sequence[str | None], label: str = "") -> str | None:
    """Have tools evaluate an expression, and return its value once they have."""
    work.last = None
    if None in figures:
        return None
    operands = [f"({one})" if str(one)[0] == "-" else str(one) for one in figures]
    expression = re.sub(r"_(\d+)", lambda slot: operands[int(slot[1])], form)
    tree = ast.parse(expression, mode="eval").body
    signs = [_SIGNS.get(type(node.op)) for node in ast.walk(tree) if isinstance(node, ast.BinOp)]
    operators = {sign: tool for tool in work.tools for sign in tool.operations}
    calculator = next((tool for tool in work.tools if tool.calculates), None)
    if operators.keys() >= {*signs} and "-(" not in expression and not (calculator and signs[1:]):
        result = _by_operations(work, tree, operators)
    elif calculator:
        result = work.ask(calculator, expression)
    else:
        work.troubles.append(work.say("no_tool", what=work.say("calculation", subject=expression)))
        return None
    if result is not None:
        shown = f"{expression} = {result}" if re.fullmatch(r"[-+\d.e]+", result) else result
        work.findings.append(f"{label}: {shown}" if label else shown)
    return result


def _by_operations(work: Work, node: ast.expr, tools: dict[str, Tool]) -> str | None:
    if not isinstance(node, ast.BinOp):
        return ast.unparse(node)
    tool = tools[sign := _SIGNS[type(node.op)]]
    sides = [work.figure(_by_operations(work, side, tools)) for side in (node.left, node.right)]
    if None in sides:
        return None
    args = {f.name: ast.literal_eval(str(x)) for f, x in zip(tool.numbers, sides, strict=True)}
    names = {sign, *(name for name, one in OPERATIONS.items() if one == sign)}
    args |= {f.name: one for f in tool.fields for one, own in f.options.items() if own & names}
    return work.ask(tool, args)
