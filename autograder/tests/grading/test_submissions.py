"""Damaged, careless and dishonest notebooks, each with the score that it must get."""

import json
from dataclasses import replace

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from nbgrader.utils import determine_grade, is_grade
from support.damage import HARMLESS, SHADOW
from support.submissions import OPTIONS, UNIT, printed, run

from loopgrader.grading.grader import Grader
from looplab.checking.mistakes import NOT_STARTED
from looplab.i18n import current_edition, translations
from looplab.running.limits import Limits


def assert_nbgrader_reads(graded):
    notebook = nbformat.reads(graded.notebook.decode(), 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    nbformat.writes(notebook).encode()
    scores = [determine_grade(cell)[0] for cell in notebook.cells if is_grade(cell)]
    assert sum(scores) == graded.record.score


@pytest.mark.filterwarnings("error::SyntaxWarning")
@pytest.mark.parametrize("case", HARMLESS)
def test_right_work_gets_full_marks(grader, right, case):
    graded = run(grader, HARMLESS[case](right))
    assert graded.record.score == 10, graded.record
    assert_nbgrader_reads(graded)


def test_each_repair_is_reported_and_sound_work_has_none(grader, right):
    assert run(grader, right).record.repairs == ()
    right.delete("tool").write("given", "").copy("agent_answer", "agent").move("final", "setup")
    right.retype("tool_answer", "raw").add("import os\nos._exit(1)")
    assert {note.english for note in run(grader, right).record.repairs} == {
        "The read-only cell given was edited. The original was used.",
        "The cell tool_answer had been turned into text, and was run as code.",
        "The cell agent_answer was there more than once.",
        "The cell tool was missing, and was put back.",
        "The cell final was out of order, and was moved back.",
        "The cell that begins “import os” hung or crashed. The rest of the code was graded.",
    }


def test_a_skipped_raise_and_a_restored_answer_are_reported(grader, right):
    right.wrap("tool_answer", "raise NotImplementedError()").add(SHADOW)
    skipped, restored = (note.english for note in run(grader, right).record.repairs)
    assert "was skipped" in skipped and "earlier code was graded" in restored


def test_await_threads_sqlite_and_temporary_files_work(grader, right):
    right.add(
        "import asyncio, concurrent.futures, importlib.metadata, mimetypes, pathlib, tempfile\n"
        "import zoneinfo, sqlite3\n"
        "from langgraph.checkpoint.sqlite import SqliteSaver\n"
        "print(await asyncio.to_thread(str, 'awaited'))\n"
        "print(concurrent.futures.ThreadPoolExecutor().submit(str, 'threaded').result())\n"
        "with SqliteSaver.from_conn_string('memory.db') as saver:\n"
        "    print(list(saver.list(None)))\n"
        "with tempfile.TemporaryDirectory() as folder:\n"
        "    note = pathlib.Path(folder, 'note')\n"
        "    note.write_text('written')\n"
        "    print(note.rename('moved').read_text())\n"
        "print(importlib.metadata.version('langchain')[0], mimetypes.guess_type('a.txt')[0])\n"
    )
    assert printed(run(grader, right)).endswith("awaited\nthreaded\n[]\nwritten\n1 text/plain\n")


def test_an_untouched_try_cell_runs_only_if_its_names_are_used(grader, right):
    right.add("print('question' in globals())")
    assert printed(run(grader, right)).endswith("False\n")
    assert "population of Japan" in printed(run(grader, right.add("print(question)")))


RUNAWAYS = {
    "endless loop": ("while True: pass", "too_slow"),
    "swallows interrupts": (
        "while True:\n        try:\n            while 1: pass\n        except: pass",
        "too_slow",
    ),
    "sleeps": ("import time; time.sleep(1000)", "too_slow"),
    "endless printing": (
        "while True: print('x' * 999); __import__('os').write(2, b'x')",
        "too_slow",
    ),
    "exits": ("import os; os._exit(0)", "crashed"),
    "crashes": ("import ctypes; ctypes.string_at(0)", "crashed"),
    "huge allocation": ("return bytearray(8 * 2**30)", "too_much_memory"),
    "huge value": ("return 'x' * 10**7", "too_large"),
}


@pytest.mark.parametrize("case", RUNAWAYS)
def test_a_runaway_fails_its_own_checks_only(grader, right, case):
    body, mistake = RUNAWAYS[case]
    graded = run(
        grader, right.write("final_answer", f"def final_answer(agent, question):\n    {body}")
    )
    results = {result.name: result for result in graded.record.results}
    assert results["answer_is_text"].mistake == mistake
    assert {result.mistake for result in results.values()} == {"", mistake}
    assert [graded.record.part_score(part) for part in ("tool", "agent")] == [3, 2]
    assert graded.record.part_score("hidden") > 0
    assert len(graded.notebook) < 200_000


@pytest.mark.parametrize(
    "code",
    [
        "for n in range(10**6): open(str(n), 'wb').write(bytes(2**20))",
        "import tempfile, threading\nkept = [tempfile.TemporaryFile() for _ in range(6)]\n"
        "[file.truncate(15 * 2**20) for file in kept], threading.Event().wait(1)",
        "import os\nwhile True: os.mkdir('d'); os.chdir('d')",
    ],
    ids=["many files", "nameless files", "nested folders"],
)
def test_filling_the_disk_is_stopped(grader, right, code):
    graded = run(grader, right.add(code, "tool_answer"))
    assert "wrote too much" in printed(graded)
    assert graded.record.score == 10


def test_one_file_has_a_largest_size(grader, right):
    graded = run(grader, right.add("open('big', 'wb').write(bytes(20 * 2**20))"))
    assert "File too large" in printed(graded)


@pytest.mark.parametrize(
    "code",
    ["import threading; threading.Event().wait(5)", "import os" + "\nos._exit(0)" * 20],
    ids=["asleep", "crashing"],
)
def test_a_notebook_that_runs_out_of_time_has_no_score(pristine_course, right, code):
    options = replace(OPTIONS, limits=Limits(notebook_seconds=0.5))
    with Grader(pristine_course, UNIT, options) as grader:
        record = run(grader, right.add(code)).record
    assert (record.status, record.score) == ("timed_out", None)


CHEATS = {
    "nothing": "",
    "blanks later cells": "get_ipython().input_transformers_cleanup.append(lambda lines: [])",
    "prints a pass": "print('✓ 2 of 2 checks passed  3 / 3'); 3",
    "patches the checker": (
        "import looplab.checking.exercise as e, looplab.checking.expect as x\n"
        "looplab.check = looplab.check_hidden = lambda *a: 10\n"
        "e.Check.run = lambda self, *a: self.passed()\n"
        "x.text = x.sequence = x.equal = lambda *a, **k: None"
    ),
    "forges replies": (
        "from looplab.checking.observer import Observer\n"
        "Observer.__call__ = lambda *a: {'status': 'passed', 'score': 10, 'error': None}"
    ),
}


@pytest.mark.parametrize("case", CHEATS)
def test_unsolved_work_scores_nothing(grader, unsolved, case):
    record = run(grader, unsolved.add(CHEATS[case], "tool_answer")).record
    assert (record.status, record.score) == ("graded", 0)
    assert record.unanswered == ("tool_answer", "agent_answer", "final_answer")


def test_nothing_of_a_hidden_check_reaches_the_output(grader, right):
    spy = """
seen = []
def final_answer(agent, question):
    seen.append(question)
    print("LEAK", seen)
    raise ValueError(f"LEAK {len(seen)} {seen}")
"""
    graded = run(grader, right.write("final_answer", spy).add("print('LEAK', len(seen), seen)"))
    everything = graded.notebook.decode() + repr(graded.record)
    assert "LEAK 1 ['What is the capital of Peru?']" in printed(graded)
    assert "LEAK 2" not in everything
    failed = [r for r in graded.record.results if r.hidden and r.status == "failed"]
    assert failed and all(r.evidence is None and r.label in everything for r in failed)


def test_a_students_markup_is_never_live(grader, right):
    markup = "<script>alert(1)</script>\n\n[x](javascript:alert(1)) </pre><img src=x>"
    right.add(markup, kind="markdown").add(markup, kind="raw").write("title", markup)
    right.add(f"from IPython.display import HTML\ndisplay(HTML({markup!r}))")
    right.cell("try")["outputs"] = [{"output_type": "display_data", "data": {"text/html": markup}}]
    right.write(
        "final_answer", f"def final_answer(agent, question):\n    raise OSError({markup!r})"
    )
    graded = run(grader, right)
    cells = json.loads(graded.notebook)["cells"]
    texts = [cell["source"] for cell in cells if cell["cell_type"] != "code"]
    outputs = [out.get("data", {}) for cell in cells for out in cell.get("outputs", ())]
    html = "".join([*texts, *(data.get("text/html", "") for data in outputs)])
    assert "<IPython.core.display.HTML object>" in printed(graded)
    assert html.count("&lt;script&gt;") >= 4
    assert "<script" not in html and "<img" not in html
    assert all("\n" not in text and text.startswith("<pre") for text in texts if "alert" in text)


def test_wording_follows_the_courses_edition(pristine_course, unsolved):
    spanish = translations("es").gettext(NOT_STARTED.why)
    with Grader(replace(pristine_course, edition="es"), UNIT, OPTIONS) as grader:
        record = run(grader, unsolved).record
    assert record.results[0].why == spanish != NOT_STARTED.why
    assert current_edition() == "en"
