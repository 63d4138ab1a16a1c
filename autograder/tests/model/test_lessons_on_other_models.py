"""Lessons name a model that exists, and survive one that chooses otherwise."""

import ast
import asyncio
import contextlib
import inspect
import io
import os
import re
import sys
from unittest import mock

import nbformat
import pytest
from langchain_openai import ChatOpenAI

from loopgrader.content import CONTENT
from looplab.model import respond
from looplab.model.exchange.chat import Reply
from looplab.model.skills.forms import fill

LESSONS = CONTENT / "lessons"
decide = respond._decide


def test_every_model_that_a_lesson_names_is_current():
    files = [*LESSONS.glob("*.ipynb"), *LESSONS.glob("*.py"), *LESSONS.glob("quizzes/*")]
    text = "".join(path.read_text(encoding="utf-8") for path in files)
    names = set(re.findall(r"gpt-[\w.-]*\w", text))
    assert names
    for name in names:
        profile = ChatOpenAI(model=name, api_key="unused").profile or {}
        assert profile.get("tool_calling"), name
        assert profile.get("status") != "deprecated", name


def never_calls(chat):
    return chat.deliver(fill(chat.schema, "")) if chat.schema else Reply("I would rather not.")


def one_call_in_other_words(chat):
    if chat.results and not chat.schema:
        return Reply("That will do.")
    reply = decide(chat)
    del reply.calls[1:]
    for call in reply.calls:
        args = call["args"].items()
        call["args"] = {name: f"the {one}" if isinstance(one, str) else one for name, one in args}
    return reply


@pytest.mark.parametrize("model", [never_calls, one_call_in_other_words])
@pytest.mark.parametrize("path", sorted(LESSONS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_no_cell_crashes(workspace, monkeypatch, path, model):
    monkeypatch.chdir(LESSONS)
    monkeypatch.syspath_prepend(LESSONS)
    os.environ.update(LOOPLAB_PROVIDER="offline", LOOPLAB_STATIC="1")
    asked = mock.Mock(side_effect=model)
    monkeypatch.setattr(respond, "_decide", asked)
    monkeypatch.setitem(sys.modules, "lesson", module := type(sys)("lesson"))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            for cell in nbformat.read(path, 4).cells:
                if cell.cell_type == "code":
                    code = compile(cell.source, cell.id, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                    if inspect.iscoroutine(outcome := eval(code, vars(module))):
                        asyncio.run(outcome)
    finally:
        for helper in LESSONS.glob("*.py"):
            sys.modules.pop(helper.stem, None)
    assert asked.called
