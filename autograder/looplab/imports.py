"""Imports that a command can do without."""

import sys


def skip_iri_grammar() -> None:
    """Save most of a second before nbformat or Jupyter is imported.

    If it can, jsonschema imports a package that builds a grammar for IRIs. No notebook schema
    checks one, and jsonschema carries on when that import fails.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
