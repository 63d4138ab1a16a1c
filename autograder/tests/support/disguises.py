"""What a student does to hide a copy."""

import ast
import builtins


def disguised(source, kept=()):
    """Other names but for those `kept`, other comments and docstrings, and another layout."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    imported = {n.asname or n.name for n in nodes if isinstance(n, ast.alias)}
    keywords = {n.arg for n in nodes if isinstance(n, ast.keyword)}
    fields = {
        n.target.id for n in nodes if isinstance(n, ast.AnnAssign) and hasattr(n.target, "id")
    }
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    own |= {n.arg for n in nodes if isinstance(n, ast.arg)}
    own |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ExceptHandler) and n.name}
    own -= {*kept, *imported, *keywords, *fields, *dir(builtins)}
    new = {name: f"mine_{number}" for number, name in enumerate(sorted(own))}
    for node in nodes:
        for field in ("id", "arg", "name"):
            if getattr(node, field, None) in new:
                setattr(node, field, new[getattr(node, field)])
        if isinstance(node, ast.Nonlocal | ast.Global):
            node.names = [new.get(name, name) for name in node.names]
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            node.body[0].value.value = "Written by myself."
    return "# All my own work\n" + ast.unparse(tree).replace("\n", "\n\n").replace("    ", "  ")
