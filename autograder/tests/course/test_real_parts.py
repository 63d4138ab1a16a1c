"""The parts of Unit 2 that leave the notebook: SQLite, langgraph.json and LangSmith."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import nbformat
import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from langgraph_cli.config import get_unknown_keys, validate_config_file

from looplab import FakeModel

LESSONS = Path(__file__).parents[3] / "course" / "lessons"
THREAD = {"configurable": {"thread_id": "dinner"}}
NOW = "2026-01-01T00:00:00+00:00"
INGEST_AS_JSON = {
    "use_multipart_endpoint": False,
    "size_limit": 100,
    "size_limit_bytes": None,
    "scale_up_nthreads_limit": 1,
    "scale_up_qsize_trigger": 1000,
    "scale_down_nempty_trigger": 4,
}

# The SDKs swallow network errors in their threads, so a look-up of another host ends the process.
LOOPBACK_ONLY = """
import os, sys

def refuse_other_hosts(event, args):
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        print("tried to reach", args[0], file=sys.stderr, flush=True)
        os._exit(1)

sys.addaudithook(refuse_other_hosts)
"""

PAUSE_AND_DIE = f"""
from langgraph.checkpoint.sqlite import SqliteSaver
from finder import build_finder
from looplab import FakeModel

with SqliteSaver.from_conn_string("threads.db") as saver:
    build_finder(FakeModel(), saver).invoke({{"request": "food in Lima"}}, {THREAD})
    os._exit(0)  # nothing is closed or flushed
"""

RUN_THE_CONFIGURED_GRAPH = """
import json, pathlib, runpy

config = json.loads(pathlib.Path("langgraph.json").read_text(encoding="utf-8"))
file, variable = config["graphs"]["finder"].split(":")
graph = runpy.run_path(file)[variable]
assert graph.checkpointer is None, "the LangGraph server refuses a graph that has its own"
assert list(graph.get_input_jsonschema()["properties"]) == ["request"], "the form in Studio"
print(graph.invoke({"request": "a hike in Quito under 20 dollars"})["matches"])
"""


class Service(BaseHTTPRequestHandler):
    """Records every request, and answers those of LangSmith's API that lesson 15 needs."""

    def respond(self):
        url = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        self.server.requests.append((self.command, url.path, self.headers["x-api-key"], body))
        reply = json.dumps(self.answer(url.path.split("/")[1], parse_qs(url.query), body)).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def answer(self, kind, query, body):
        if kind == "info":
            return {"batch_ingest_config": INGEST_AS_JSON}
        stored = self.server.stored.setdefault(kind, [])
        if self.command == "POST":
            for item in body if isinstance(body, list) else [body]:
                ids = {"id": item.get("id") or str(uuid.uuid4()), "tenant_id": str(uuid.uuid4())}
                stored.append(item | ids | {"created_at": NOW, "modified_at": NOW})
            return stored[-len(body) :] if isinstance(body, list) else stored[-1]
        if query.get("offset", ["0"]) != ["0"]:
            return []
        return stored[-1] if urlsplit(self.path).path.count("/") > 1 else stored

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *args):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.requests, server.stored = [], {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def lessons(tmp_path):
    """A copy of the lessons, under a .env that hides any of the developer's."""
    (tmp_path / ".env").touch()
    return shutil.copytree(LESSONS, tmp_path / "lessons")


def run_python(code, folder, **variables):
    ours = ("LOOPLAB_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) and not name.lower().endswith("_proxy")
    }
    done = subprocess.run(
        [sys.executable, "-Xutf8", "-"],
        input=LOOPBACK_ONLY + code,
        cwd=folder,
        env=inherited | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def tracing_lesson():
    cells = nbformat.read(LESSONS / "15_tracing_and_testing.ipynb", as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "code")


def test_a_paused_thread_outlives_its_process(lessons, monkeypatch):
    run_python(PAUSE_AND_DIE, lessons)

    monkeypatch.syspath_prepend(lessons)
    build_finder = runpy.run_path(str(lessons / "finder.py"))["build_finder"]
    del sys.modules["activities"]
    model = FakeModel()
    with SqliteSaver.from_conn_string(str(lessons / "threads.db")) as saver:
        finder = build_finder(model, saver)
        (question,) = finder.get_state(THREAD).interrupts
        assert question.value["options"] == ["Ceviche class", "Market tasting"]
        assert "__interrupt__" in finder.invoke(Command(resume="Bungee jumping"), THREAD)
        finished = finder.invoke(Command(resume="Market tasting"), THREAD)
    assert finished["matches"] == ["Market tasting"]
    assert model.requests == []


def test_langgraph_json_passes_the_clis_own_validation():
    path = LESSONS / "langgraph.json"
    assert get_unknown_keys(json.loads(path.read_text(encoding="utf-8"))) == []
    config = validate_config_file(path)
    assert list(config["graphs"]) == ["finder"]
    assert not config["env"], "the server would load every key in that file"


def test_stray_keys_make_neither_the_graph_nor_the_lesson_send_anything(lessons, service):
    output = run_python(
        RUN_THE_CONFIGURED_GRAPH + tracing_lesson(),
        lessons,
        OPENAI_API_KEY="stray",
        OPENAI_BASE_URL=service.url,
        LANGSMITH_API_KEY="stray",
        LANGSMITH_ENDPOINT=service.url,
        LANGSMITH_TRACING="true",
    )
    assert output.splitlines()[1] == "['Cloud forest hike']"
    assert "LangSmith is off" in output
    assert service.requests == []


def test_opting_in_sends_the_traces_the_dataset_and_both_experiments(lessons, service):
    settings = f"LOOPLAB_LANGSMITH=true\nLANGSMITH_API_KEY=key\nLANGSMITH_ENDPOINT={service.url}"
    (lessons.parent / ".env").write_text(settings, encoding="utf-8")
    run_python(tracing_lesson(), lessons)

    stored = service.stored
    assert {key for _, path, key, _ in service.requests if path != "/info"} == {"key"}
    assert [dataset["name"] for dataset in stored["datasets"]] == ["activity-finder"]
    assert len(stored["examples"]) == 5
    assert stored["examples"][0]["inputs"] == {"request": "a museum in Lima"}

    runs = {run["id"]: run for batch in stored["runs"] for run in batch.get("post", [])}
    (recommend,) = (id for id, run in runs.items() if run["name"] == "recommend")
    children = [run["name"] for run in runs.values() if run.get("parent_run_id") == recommend]
    assert children == ["finder"]

    scores = {}
    for feedback in stored["feedback"]:
        version = runs[feedback["run_id"]]["session_name"].split("-")[0]
        scores.setdefault((version, feedback["key"]), []).append(feedback["score"])
    totals = {name: (sum(each), len(each)) for name, each in scores.items()}
    assert totals == {("strict", "correct"): (3, 5), ("widening", "correct"): (4, 5)}
