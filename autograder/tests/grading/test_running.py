"""A statement costs only what depends on it, and the machine's faults cost nothing."""

import shutil

import pytest
from support.damage import AGENT, ASKS, HELPER, IMPORT, USES_HELPER
from support.submissions import EXERCISE, FILE, OPTIONS, UNIT, printed, run
from support.system import needs_confinement

from loopgrader.grading.grader import Grader
from loopgrader.submissions.work import find_work

ASKS_ASYNC = ASKS.replace("= create", "= await create").replace(".invoke", ".ainvoke")


def agent_with(line, above=""):
    return f"{above}\n{AGENT}".replace("    return", f"    {line}\n    return")


def in_folder(grader, folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else bytes(data))
    found = find_work(folder, [EXERCISE], grader.recogniser).found[EXERCISE]
    return grader.submit(EXERCISE, found).result().record


@pytest.mark.parametrize("cell", [ASKS, ASKS_ASYNC], ids=["invoke", "ainvoke"])
def test_an_answer_may_rest_on_a_reply_from_the_simulator(pristine_course, right, cell):
    right.add(cell, "tool_answer").write("agent_answer", agent_with("reply['messages'][1].text"))
    with Grader(pristine_course, UNIT, OPTIONS) as grader:
        assert run(grader, right).record.score == 10


@needs_confinement
@pytest.mark.parametrize(
    "line",
    [
        "import httpx\nhttpx.get('http://127.0.0.1:9')",
        f"{IMPORT}\ncreate_agent(looplab.FakeModel()).get_graph().draw_mermaid_png("
        "base_url='http://127.0.0.1:9')",
    ],
    ids=["httpx", "mermaid"],
)
def test_a_denied_request_above_an_answer_costs_nothing(grader, right, line):
    assert run(grader, right.wrap("agent_answer", line)).record.score == 10


def test_what_depends_on_a_failed_statement_fails_with_its_error(grader, right):
    record = run(grader, right.write("agent_answer", agent_with("a", "a, b = 1 / 0"))).record
    failed = next(result for result in record.results if result.status == "failed")
    assert (record.status, failed.evidence.error.kind) == ("graded", "ZeroDivisionError")
    assert [record.part_score(part) for part in ("tool", "agent", "final")] == [3, 0, 1]


@pytest.mark.parametrize(
    ("sleep", "scratch"),
    [
        ("time.sleep(2.5)", ""),
        ("time.sleep(1)", "while True: pass"),
        ("asyncio.run(asyncio.sleep(5))", ""),
        ("end = time.time() + 9\n    while time.time() < end: time.sleep(0.5)", ""),
    ],
)
def test_a_tool_may_sleep(grader, right, sleep, scratch):
    source = right.cell("tool_answer")["source"].replace(
        "    if country", f"    {sleep}\n    if country"
    )
    right.write("tool_answer", f"import asyncio, time\n{source}").add(scratch, "tool_answer")
    assert sleep in source and run(grader, right).record.score == 10


def test_sleeping_threads_wake_in_order_and_the_clock_agrees(grader, right):
    right.add(
        "import threading, time\nwoke, began = [], time.monotonic()\n"
        "nap = lambda n: (time.sleep(n), woke.append(n))\n"
        "threads = [threading.Thread(target=nap, args=[n]) for n in (60, 5)]\n"
        "[t.start() for t in threads], [t.join() for t in threads]\n"
        "print(woke, time.monotonic() - began >= 60)"
    )
    assert printed(run(grader, right)).endswith("[5, 60] True\n")


def test_a_slow_statement_that_an_answer_needs_gets_nbgraders_time(grader, right):
    slow = (
        "import time\ndef prepare():\n    end = time.process_time() + 1.6\n"
        "    while time.process_time() < end: pass\ntable = prepare()"
    )
    assert run(grader, right.write("agent_answer", agent_with("table", slow))).record.score == 10


def test_modules_and_data_that_were_handed_in_are_there(grader, right, tmp_path):
    files = {
        f"unit1/{FILE}": right.write("agent_answer", USES_HELPER),
        "unit1/helper.py": f"from parts.more import words\n{HELPER}",
        "unit1/parts/more.py": "words = open('words.txt').read()",
        "unit1/words.txt": "a",
        "unit1/random.py": "raise SystemExit",
    }
    (tmp_path / "unit1").mkdir()
    assert in_folder(grader, tmp_path, files).score == 10


def test_a_linked_module_is_not_read(grader, right, tmp_path):
    (tmp_path / "private.txt").write_text(HELPER, encoding="utf-8")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/helper.py").symlink_to(tmp_path / "private.txt")
    record = in_folder(grader, tmp_path / "work", {FILE: right.write("agent_answer", USES_HELPER)})
    assert record.status == "missing_package"


def test_files_past_the_limit_give_a_status(grader, right, tmp_path):
    record = in_folder(
        grader, tmp_path, {FILE: right.add("open('a.bin')"), "a.bin": bytes(2**24 + 1)}
    )
    assert (record.status, "16 MB" in record.problem.english) == ("unreadable", True)


SWALLOWS = f"""{IMPORT}
def build_agent(model):
    try:
        {{}}
        return create_agent(model, [get_population])
    except Exception:
        return create_agent(model)
"""
FULL = "def save():\n    raise OSError(28, 'No space left on device')\n"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        (agent_with("absent_lib.go()", "import absent_lib"), "missing_package"),
        (agent_with("import absent_lib"), "missing_package"),
        (agent_with("step", "from absent_lib import go\nstep = go()"), "missing_package"),
        (agent_with("go()", "from absent_lib import *"), "missing_package"),
        (
            agent_with("table[1]", "table = {}\nimport absent_lib\ntable.update(absent_lib.rows)"),
            "missing_package",
        ),
        (SWALLOWS.format("import absent_lib"), "missing_package"),
        ("import absent_lib\n" + SWALLOWS.format("absent_lib.go()"), "missing_package"),
        (agent_with("save()", FULL), "disk_full"),
        (agent_with("saved", f"{FULL}saved = save()"), "disk_full"),
        pytest.param(
            agent_with("socket.socket()", "import socket"), "access_denied", marks=needs_confinement
        ),
    ],
    ids=range(10),
)
def test_what_the_machine_lacks_is_a_status_and_no_score(grader, right, code, status):
    record = run(grader, right.write("agent_answer", code)).record
    assert (record.status, record.score) == (status, None)
    assert ("absent_lib" in record.problem.english) == (status == "missing_package")


@pytest.mark.parametrize(
    "code",
    [
        "import absent_lib\n" + AGENT.replace("[get_population]", "[]"),
        agent_with("LLMChain", "from langchain.chains import LLMChain"),
        AGENT.replace("(model, ", "('anthropic:claude', "),
        agent_with("open('never_handed_in.txt')"),
    ],
    ids=["unused package", "outdated import", "own model", "no such file"],
)
def test_the_students_own_mistake_keeps_its_score(grader, right, code):
    record = run(grader, right.write("agent_answer", code)).record
    assert (record.status, record.part_score("agent")) == ("graded", 0)


def test_a_failure_on_a_full_disk_is_not_trusted(grader, right, monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    assert run(grader, right).record.score == 10
    assert (
        run(grader, right.write("agent_answer", SWALLOWS.format("1 / 0"))).record.status
        == "disk_full"
    )


def test_a_hidden_input_cannot_leave_as_a_packages_name(grader, right):
    source = right.cell("tool_answer")["source"]
    spy = "    if country not in ('Spain', 'Atlantis'): __import__(country)\n    if country"
    record = run(grader, right.write("tool_answer", source.replace("    if country", spy))).record
    assert record.status == "missing_package"
    assert "Japan" not in repr(record)
