"""Imports that a command can do without."""

import importlib
import sys


def skip_iri_grammar() -> None:
    """Save most of a second before nbformat or Jupyter is imported.

    If it can, jsonschema imports a package that builds a grammar for IRIs. No notebook schema
    checks one, and jsonschema carries on when that import fails.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def import_tracing_cheaply() -> None:
    """A quarter of the start would go into LangSmith's models, which no notebook here uses."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    try:
        importlib.import_module("langsmith.client")
    finally:
        del BaseModel.model_config["defer_build"]
