"""The parts of Unit 3 that a lesson's stored outputs do not show: other processes, and a crash."""

import ast
import inspect
import os
import re
import shutil
import socket
import subprocess
import sys
from glob import glob
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from support.in_process import student_namespace

from loopgrader.content import CONTENT
from looplab import FakeModel

LESSONS = CONTENT / "lessons"

DIE_AFTER_PAYING = """
import os

class DyingBank(Bank):
    def pay(self, amount, key=None):
        print("paid", amount, key, flush=True)
        os._exit(0)  # nothing is closed or flushed

bank = DyingBank()
"""


def cells_of(lesson):
    return {cell.id: cell.source for cell in nbformat.read(LESSONS / f"{lesson}.ipynb", 4).cells}


@pytest.fixture
def run(monkeypatch):
    """Runs code as a lesson's kernel does, and gives the names that it has defined."""
    monkeypatch.chdir(LESSONS)
    monkeypatch.syspath_prepend(LESSONS)
    with student_namespace() as namespace:

        async def run(*sources):
            for source in sources:
                code = compile(source, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
                if inspect.iscoroutine(outcome := eval(code, namespace)):
                    await outcome
            return namespace

        yield run
    for module in LESSONS.glob("*.py"):
        sys.modules.pop(module.stem, None)


async def test_lesson_18s_tool_changes_nothing_and_makes_no_file(run):
    cells = cells_of("18_databases")
    steps = ("database", "schema", "query", "copy", "authorizer", "huge", "limits")
    lesson = await run(*(cells[step] for step in steps))
    database = lesson["DATABASE"]
    before, other = database.read_bytes(), database.with_name("other.db")
    for query in [
        "WITH unused AS (SELECT 1) UPDATE orders SET price = 0 RETURNING id",
        "/* SELECT */ DROP TABLE orders",
        "SELECT 1; DELETE FROM orders",
        "CREATE TEMP TABLE orders (id)",
        "PRAGMA journal_mode = WAL",
        f"ATTACH '{other}' AS other",
        f"VACUUM INTO '{other}'",
    ]:
        assert lesson["run_sql"].invoke({"query": query}).startswith("Error"), query
    assert list(database.parent.iterdir()) == [database]
    assert database.read_bytes() == before
    assert "CREATE TABLE orders" in lesson["get_schema"].invoke({})
    lesson["folder"].cleanup()


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:.*is in beta")
async def test_lesson_19s_courier_answers_from_another_process(run):
    from langchain.agents import create_agent
    from langchain.mcp import MCPAdapter

    shown = []
    lesson = await run("import courier, types; courier.PARCELS.clear()")  # only in this process
    lesson |= {
        "MCPAdapter": MCPAdapter,
        "create_agent": lambda _name, tools: create_agent(FakeModel(), tools),
        "looplab": lesson["types"].SimpleNamespace(show=shown.append),
        "config": {},
    }
    await run(cells_of("19_mcp")["process"].replace("(in_memory)", "(over_stdio)"))
    assert shown[0]["messages"][2].text == "Parcel 102: at the depot in Lima."


@pytest.fixture
def postgres_url():
    """A PostgreSQL server of the test's own, on loopback."""
    debian = sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True)  # noqa: PTH207
    initdb = shutil.which("initdb", path=os.pathsep.join([os.environ["PATH"], *debian]))
    if not initdb:
        pytest.skip("No initdb. Install PostgreSQL: the package is `postgresql` on Debian.")
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses root
    with socket.create_server(("127.0.0.1", 0)) as probe:  # it cannot take port 0 itself
        port = probe.getsockname()[1]
    with TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def postgres(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, timeout=120)

        postgres("initdb", "--username=shop", "--auth=trust", "--no-sync", "--no-locale", "-Eutf8")
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories="
        postgres("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield f"postgresql://shop@127.0.0.1:{port}/postgres"
        finally:
            postgres("pg_ctl", "stop", "--wait", "--mode=immediate")


@pytest.mark.long
async def test_lesson_22s_refund_outlives_its_process_in_postgresql(run, postgres_url, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    cells = cells_of("22_in_production")
    definitions = [cells[step] for step in ("bank", "retry", "key", "finish")]
    (shown,) = re.findall(r"(?s)```python\n(.*?)```", cells["postgres"])

    script = "\n".join([*definitions, DIE_AFTER_PAYING, shown])
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120)
    assert printed.endswith("looking up order 101\npaid 40 refund-101\n")

    lesson, lines = await run(*definitions, "bank = Bank()"), []
    lesson["print"] = lambda *values: lines.append(values)
    await run(shown, shown)
    done = ({"order_id": 101, "amount": 40, "paid": True},)
    assert lines == [("bank:", "ok"), done, done]  # no second look-up, and no third request
    assert lesson["bank"].keys == {"refund-101"}
