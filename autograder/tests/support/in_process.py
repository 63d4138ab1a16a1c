"""A namespace in this process, for tests of a single check and for lessons."""

import contextlib
import io
import itertools
import json
import linecache
import os
import sys
import types
from unittest import mock

from looplab.checking import cells
from looplab.checking.observer import Observer
from looplab.i18n import current_edition, use_edition

_cell_numbers = itertools.count()


@contextlib.contextmanager
def student_namespace():
    module, edition = types.ModuleType("student"), current_edition()
    try:
        with (
            mock.patch.dict(os.environ, LOOPLAB_GRADING="1"),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            # Pydantic and TypedDict resolve annotations through the module of a class.
            sys.modules["student"] = module
            yield vars(module)
    finally:
        del sys.modules["student"]
        cells.forget_failures()
        use_edition(edition)


def run_cell(source, namespace):
    name = f"<cell {next(_cell_numbers)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        exec(compile(source, name, "exec"), namespace)
    except Exception as error:
        cells.note_failure(source, error)


def transport_to(namespace):
    observer = Observer(namespace)
    return lambda request: json.loads(json.dumps(observer(json.loads(json.dumps(request)))))
