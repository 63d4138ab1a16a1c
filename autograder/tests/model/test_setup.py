import contextlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from unittest import mock

import openai
import pytest
from dotenv import load_dotenv
from IPython.core.formatters import DisplayFormatter
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langsmith.utils import tracing_is_enabled
from support.sample_tools import TOOLS

import looplab
from looplab.drawing import draw_offline
from looplab.host import GRADING_ADDRESS
from looplab.session import DUMMY_KEY

KEY = "sk-proj-sample0000000000000000"
OPT_IN = f"LOOPLAB_PROVIDER=openai\nOPENAI_API_KEY={KEY}\n"


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body["model"]))
        said = {"role": "assistant", "content": "real"}
        reply = json.dumps({"choices": [{"index": 0, "message": said, "delta": said}]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\n" if body.get("stream") else reply).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    """A second local server, which notes every connection."""
    with ThreadingTCPServer(("127.0.0.1", 0), Provider) as server:
        server.seen = []
        server.verify_request = mock.Mock(return_value=True)
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def write_env(workspace, text, name=".env", encoding="utf-8"):
    (workspace / ".env").unlink()
    (workspace / name).write_bytes(text.encode(encoding))


def is_offline():
    local = os.environ["OPENAI_API_BASE"].startswith("http://127.0.0.1:")
    return local and os.environ["OPENAI_API_KEY"] == DUMMY_KEY


def test_nothing_leaves_without_the_opt_in_even_on_an_ascii_console(workspace, server):
    addresses = (
        "OPENAI_API_BASE OPENAI_BASE_URL OPENAI_PROXY HTTP_PROXY http_proxy HTTPS_PROXY "
        "LANGSMITH_ENDPOINT LANGCHAIN_ENDPOINT LANGSMITH_GATEWAY"
    )
    environment = {
        **os.environ,
        **dict.fromkeys(addresses.split(), server.url),
        **dict.fromkeys(["OPENAI_API_KEY", "LANGSMITH_API_KEY", "LANGCHAIN_API_KEY"], KEY),
        **dict.fromkeys(["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"], "true"),
        "ALL_PROXY": server.url.replace("http", "socks5"),
        "PYTHONIOENCODING": "ascii",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "LC_ALL": "C",
    }
    write_env(workspace, f"# configuración\nOPENAI_API_KEY={KEY}\nLANGSMITH_TRACING=true\n")
    script = workspace / "script.py"
    script.write_text(
        """
import sys
import looplab.model.script
assert "langchain_core" not in sys.modules
import langsmith.utils
assert langsmith.utils.tracing_is_enabled()
import looplab.session
looplab.session._ = lambda text: "¡" + text
looplab.setup()
from langchain.agents import create_agent
def clima(ciudad: str) -> str:
    "El tiempo."
    return "22°C"
state = create_agent("openai:gpt-5.4-mini", [clima]).invoke(
    {"messages": ["¿Qué tiempo hace en São Paulo?"]}
)
assert state["messages"][-1].text.endswith("São Paulo: 22°C.")
""",
        encoding="utf-8",
    )
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"offline simulator" in done.stdout
    server.verify_request.assert_not_called()


@pytest.mark.parametrize("streaming", [False, True])
@pytest.mark.parametrize(
    ("extra", "key", "model"),
    [("", DUMMY_KEY, "gpt-5.4-mini"), ("LOOPLAB_MODEL=qwen3\nLOOPLAB_API_KEY=k", "k", "qwen3")],
)
def test_the_opt_in_reaches_another_server(workspace, server, extra, key, model, streaming):
    os.environ["OPENAI_API_KEY"] = KEY
    write_env(workspace, f"LOOPLAB_PROVIDER=compatible\nLOOPLAB_BASE_URL={server.url}/v1\n{extra}")
    looplab.setup()
    assert ChatOpenAI(model="gpt-5.4-mini", streaming=streaming).invoke("Hello").text == "real"
    assert server.seen == [("/v1/chat/completions", f"Bearer {key}", model)]


def test_a_server_that_hangs_up_is_named(workspace, server):
    server.verify_request.return_value = False
    write_env(
        workspace, f"LOOPLAB_PROVIDER=compatible\nLOOPLAB_BASE_URL={server.url}\nLOOPLAB_MODEL=m"
    )
    looplab.setup()
    with pytest.raises(openai.InternalServerError, match=f"No answer from {server.url}"):
        ChatOpenAI(model="x", max_retries=0).invoke("Hello")


def test_calling_again_follows_the_file(workspace, capsys):
    os.environ["OPENAI_API_KEY"] = KEY
    looplab.setup()
    offline = dict(os.environ)
    write_env(workspace, "LOOPLAB_PROVIDER=openai")
    looplab.setup()
    assert os.environ["OPENAI_API_KEY"] == KEY
    assert os.environ["OPENAI_API_BASE"] == "https://api.openai.com/v1"
    write_env(workspace, "")
    looplab.setup()
    assert dict(os.environ) == offline
    first, second, third = capsys.readouterr().out.splitlines()
    assert first == third
    assert "api.openai.com" in second
    assert KEY not in second


@pytest.mark.parametrize(
    ("name", "encoding"),
    [(".env", "utf-8-sig"), (".env", "utf-16"), (".env", "cp1252"), (".env.txt", "utf-8")],
)
def test_env_as_notepad_saves_it(workspace, name, encoding):
    text = f'LOOPLAB_PROVIDER = OpenAI \r\n# configuración\r\nOPENAI_API_KEY="{KEY}"\r\n'
    write_env(workspace, text, name, encoding)
    looplab.setup()
    assert os.environ["OPENAI_API_KEY"] == KEY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("LOOPLAB_PROVIDER=opnai", "opnai"),
        ("LOOPLAB_PROVIDER=openai", "OPENAI_API_KEY"),
        ("LOOPLAB_PROVIDER=compatible", "LOOPLAB_BASE_URL"),
        ("LOOPLAB_PROVIDER=compatible\nLOOPLAB_BASE_URL=localhost", "http://"),
        (f"{OPT_IN}LOOPLAB_BASE_URL=http://localhost", "compatible"),
        ("LOOPLAB_LANGSMITH=true", "LANGSMITH_API_KEY"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_simulator(workspace, text, cause):
    write_env(workspace, text)
    with pytest.raises(ValueError, match=cause):
        looplab.setup()
    assert is_offline()


SECRETS = [
    "ANTHROPIC_API_KEY",
    "GOOGLE_API_KEY",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "HF_TOKEN",
    "AWS_ACCESS_KEY_ID",
    "AWS_PROFILE",
    "AZURE_OPENAI_ENDPOINT",
    "WATSONX_APIKEY",
    "CLARIFAI_PAT",
    "NEWCOMER_SECRET",
    "FAL_KEY_2",
]


@pytest.mark.parametrize("text", ["", "LOOPLAB_PROVIDER=opnai"])
def test_offline_no_providers_key_is_left(workspace, text):
    harmless = dict.fromkeys(["KEYBOARD", "TOKENIZERS_PARALLELISM", "SSH_AUTH_SOCK"], "x")
    os.environ.update(dict.fromkeys(SECRETS, KEY) | harmless)
    write_env(workspace, text)
    with contextlib.suppress(ValueError):
        looplab.setup()
    assert KEY not in os.environ.values()
    assert harmless.items() <= os.environ.items()
    write_env(workspace, OPT_IN)
    looplab.setup()
    assert {os.environ[name] for name in SECRETS} == {KEY}


def test_load_dotenv_brings_back_only_what_is_kept(workspace):
    keys = "".join(f"{name}={KEY}\n" for name in [*SECRETS, "OPENAI_API_KEY", "WEATHER_KEY"])
    write_env(workspace, f"{keys}LOOPLAB_KEEP=WEATHER_KEY\nCITY=Lima")
    looplab.setup()
    load_dotenv(workspace / ".env")
    assert [name for name, value in os.environ.items() if value == KEY] == ["WEATHER_KEY"]
    assert os.environ["CITY"] == "Lima"


def test_langsmith_is_a_separate_opt_in(workspace, server):
    keys = f"LANGSMITH_API_KEY=k\nLANGSMITH_ENDPOINT={server.url}\nLANGSMITH_TRACING=true\n"
    for opt_in, traced in [(OPT_IN, False), ("LOOPLAB_LANGSMITH=true", True), ("", False)]:
        write_env(workspace, keys + opt_in)
        looplab.setup()
        assert tracing_is_enabled() is traced


@pytest.mark.parametrize(
    "forced", [{"NBGRADER_EXECUTION": "autograde"}, {"LOOPLAB_PROVIDER": "offline"}]
)
def test_the_environment_can_force_the_simulator(workspace, forced):
    write_env(workspace, OPT_IN)
    os.environ.update(forced)
    looplab.setup()
    assert is_offline()


def test_grading_starts_nothing(workspace):
    write_env(workspace, OPT_IN)
    os.environ["LOOPLAB_GRADING"] = "1"
    with mock.patch("socket.socket") as socket, mock.patch("threading.Thread.start") as start:
        looplab.setup()
    assert not socket.called
    assert not start.called
    assert os.environ["OPENAI_API_KEY"] == DUMMY_KEY
    assert os.environ["OPENAI_API_BASE"] == "http://{}:{}/v1".format(*GRADING_ADDRESS)


def test_graphs_draw_offline():
    formatter = DisplayFormatter()
    draw_offline(mock.Mock(display_formatter=formatter))
    agent = create_agent(looplab.FakeModel(), TOOLS)
    with mock.patch("langchain_core.runnables.graph.Graph.draw_mermaid_png") as web_service:
        for graph in (agent, agent.get_graph()):
            shown, _ = formatter.format(graph)
            assert shown.keys() == {"text/vnd.mermaid", "text/plain"}
            assert "model -.-> tools" in shown["text/plain"].splitlines()
    web_service.assert_not_called()


def test_numpy_is_loaded_only_once_a_vector_store_needs_it(workspace):
    code = """
import sys, looplab
looplab.setup()
from langchain.agents import create_agent
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
create_agent("openai:gpt-5.4-mini").invoke({"messages": ["Hello"]})
assert "numpy" not in sys.modules
store = InMemoryVectorStore.from_texts(["a", "b"], DeterministicFakeEmbedding(size=8))
assert store.max_marginal_relevance_search("b", k=1)[0].page_content == "b"
assert type(sys.modules["numpy"]) is type(sys)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
