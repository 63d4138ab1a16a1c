import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from looplab.errors import UserError
from looplab.workspace.model_choice import save_choice, saved_choice, try_connection

KEY = "sk-0123456789abcdef"
CALL = {"id": "1", "type": "function", "function": {"name": "get_weather", "arguments": "{}"}}


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        model = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["model"]
        status = {"absent": 404, "quoting": 400}.get(model, 200)
        status = status if self.headers["Authorization"] == f"Bearer {KEY}" else 401
        message = {"role": "assistant", "content": "", "tool_calls": [CALL] * (model == "able")}
        reply = {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply if status == 200 else {"error": KEY}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LOOPLAB_PROVIDER", raising=False)
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


def test_a_choice_is_saved_beside_other_settings_and_tried(address, tmp_path):
    (tmp_path / ".env").write_text("# mío\r\nOTHER=1", encoding="utf-16")
    save_choice(tmp_path, "compatible", address, "able", KEY)
    assert try_connection() == "able answers, and it calls tools."
    save_choice(tmp_path, "offline", "", "", "")
    assert try_connection() == "Lessons use the offline simulator."
    save_choice(tmp_path, "compatible", address, "able", "")
    assert try_connection() == "able answers, and it calls tools."
    assert saved_choice(tmp_path)["OTHER"] == "1"


@pytest.mark.parametrize(
    ("model", "key", "said"),
    [
        ("able", "wrong", "refused the key"),
        ("absent", KEY, "no such model"),
        ("chatty", KEY, "did not call a tool"),
        ("quoting", KEY, "The test failed"),
    ],
)
def test_a_failure_says_what_to_change_and_never_the_key(address, tmp_path, model, key, said):
    save_choice(tmp_path, "compatible", address, model, key)
    with pytest.raises(UserError, match=said) as raised:
        try_connection()
    assert KEY not in str(raised.value)


def test_one_servers_key_never_goes_to_another(address, tmp_path):
    save_choice(tmp_path, "compatible", address, "able", KEY)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        save_choice(tmp_path, "compatible", f"http://127.0.0.1:{silent.getsockname()[1]}", "m", "")
        assert KEY not in saved_choice(tmp_path).values()
        with pytest.raises(UserError, match="did not answer"):
            try_connection()
