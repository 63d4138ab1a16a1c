"""The system's Firefox, through WebDriver. Playwright drives only a build of its own.

Selenium would bring Trio, which the OpenAI client then imports in every kernel.
"""

import shutil
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from support.browser import PATIENCE


@contextmanager
def firefox_at(url):
    """Yields `call(function, argument)`, which runs JavaScript in the page."""
    driver = shutil.which("geckodriver") or pytest.skip("No geckodriver on PATH.")
    options = {"binary": shutil.which("firefox-esr") or shutil.which("firefox")}
    wanted = {
        "moz:firefoxOptions": options | {"args": ["-headless"]},
        "timeouts": {"script": 4000 * PATIENCE},
    }
    command = [driver, "--port", "0", "--websocket-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]  # "Listening on HOST:PORT"

            def send(method, path, **body):
                reply = httpx.request(
                    method, f"http://{address}{path}", json=body, timeout=None, trust_env=False
                )
                assert reply.is_success, reply.text
                return reply.json()["value"]

            begun = send("POST", "/session", capabilities={"alwaysMatch": wanted})
            session = f"/session/{begun['sessionId']}"

            def call(function, argument=None):
                script = f"return ({function})(arguments[0])"
                return send("POST", f"{session}/execute/sync", script=script, args=[argument])

            try:
                send("POST", f"{session}/url", url=url)
                yield call
            finally:
                send("DELETE", session)
        finally:
            process.terminate()
