"""An exercise's solution, each time with one small fault."""

import ast
import difflib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from loopgrader.verifying.edits import Edit, source_with, with_parents
from loopgrader.verifying.mishandling import Site, mishandlings, probed, sites_in
from loopgrader.verifying.slips import confusions, omissions, usual_edits
from looplab.syntax import parsed

Cells = dict[str, str]
"""Code by the grade id of its answer cell."""
Probe = Callable[[Cells], set[tuple[tuple[str, int], str]]]
"""Runs the checks on probed code, and returns each site with a kind of value that it saw."""


@dataclass(frozen=True)
class Mutant:
    name: str
    cell: str
    original: str
    code: str

    @property
    def diff(self) -> str:
        lines = difflib.unified_diff(self.original.split("\n"), self.code.split("\n"), n=1)
        return "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))


def mutants_of(solution: Cells, probe: Probe) -> list[Mutant]:
    """A cell that is not plain Python has none."""
    trees = {cell: tree for cell, source in solution.items() if (tree := parsed(source))}
    sites = {cell: sites_in(tree) for cell, tree in trees.items()}
    kinds = defaultdict(set)
    for site, kind in probe({cell: probed(trees[cell], sites[cell], cell) for cell in trees}):
        kinds[site].add(kind)
    mutants, names = [], Counter[str]()
    for cell, tree in trees.items():
        original, places = ast.unparse(tree), _definitions_around(tree)
        seen = {original}
        typed = [(site, kinds[cell, number]) for number, site in enumerate(sites[cell])]
        for edit in _edits(tree, solution[cell], typed):
            code = source_with(tree, {edit.node: edit.replacement})
            if code not in seen and parsed(code):
                seen.add(code)
                name = f"{places[edit.node] or cell}: {edit.label}"
                names[name] += 1
                name += f" #{names[name]}" * (names[name] > 1)
                mutants.append(Mutant(name, cell, original, code))
    return mutants


def _edits(tree: ast.Module, source: str, typed: list[tuple[Site, set[str]]]) -> Iterator[Edit]:
    edits = list(usual_edits(tree, source))
    for node, _above in with_parents(tree):
        edits += [*omissions(node), *confusions(node)]
    for site, kinds in typed:
        edits += mishandlings(site, kinds)
    inert = _inert_annotations(tree)
    return (edit for edit in edits if edit.node not in inert)


def _inert_annotations(tree: ast.Module) -> set[ast.AST]:
    """Only a class and a decorated function, such as a tool, act on their annotations."""
    annotations = [
        annotation
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
        for annotation in [
            node.returns,
            *(one.annotation for one in node.args.args if not node.decorator_list),
        ]
    ]
    return {part for annotation in annotations if annotation for part in ast.walk(annotation)}


def _definitions_around(tree: ast.Module) -> dict[ast.AST, str]:
    kinds = ast.FunctionDef, ast.ClassDef
    return {
        node: next((one.name for one in (node, *above) if isinstance(one, kinds)), "")
        for node, above in with_parents(tree)
    }
