"""A real browser and a real Jupyter server, for tests that use the product as people do."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
PATIENCE = 90
"""Seconds to wait for anything. Long, since it is only spent when a test is about to fail."""


def find_browser():
    """The browser's path. Skips the test if there is none; a wrong setting fails it."""
    if chosen := os.environ.get("LOOPLAB_BROWSER"):
        return shutil.which(chosen) or pytest.fail(f"LOOPLAB_BROWSER={chosen} is not a program.")
    found = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    return found or pytest.skip("No Chromium on PATH. Install it, or set LOOPLAB_BROWSER.")


@contextmanager
def browser_page(**options):
    """A Playwright page. `options` go to `new_page`, such as `viewport` or `color_scheme`."""
    from playwright.sync_api import expect, sync_playwright

    executable = find_browser()
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable)
        try:
            page = browser.new_page(**{"viewport": {"width": 1280, "height": 1000}, **options})
            page.set_default_timeout(PATIENCE * 1000)
            yield page
        finally:
            browser.close()


@dataclass(frozen=True)
class Server:
    origin: str
    token: str

    def url(self, path):
        return f"{self.origin}/{path}?token={self.token}"


@contextmanager
def jupyter_server(root: Path, home: Path, *arguments: str, lab_settings=None, module="jupyterlab"):
    """JupyterLab serving `root` on loopback, with its settings and log kept in `home`.

    `lab_settings` maps a plugin, such as "@jupyterlab/apputils-extension:themes", to its settings.
    `module` is what follows `python -m`.
    """
    home.mkdir(parents=True, exist_ok=True)
    quiet = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false"}}
    for plugin, values in {**quiet, **(lab_settings or {})}.items():
        file = home / "config/lab/user-settings" / f"{plugin.replace(':', '/')}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values), encoding="utf-8")
    token = secrets.token_hex(16)
    command = [
        *(sys.executable, "-m", *module.split(), "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        *arguments,
    ]
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=root, env=_environment(home), stdout=output, stderr=subprocess.STDOUT
        )
    try:
        server = Server(_wait_for_origin(process, home / "runtime", log), token)
        try:
            yield server
        finally:
            # Asked this way, the server stops its kernels too, on every system.
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(server.url("api/shutdown"), data=b"", timeout=PATIENCE).close()
            process.wait(PATIENCE)
    finally:
        process.kill()
        process.wait()


def _environment(home):
    inherited = {key: value for key, value in os.environ.items() if key != "LOOPLAB_STATIC"}
    return {
        **inherited,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
    }


def _wait_for_origin(process, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        info = b"".join(path.read_bytes() for path in runtime.glob("jpserver-*.json"))
        if info and b"is running at" in log.read_bytes():
            return f"http://127.0.0.1:{json.loads(info)['port']}"
        time.sleep(0.1)
    pytest.fail(f"JupyterLab did not start:\n{log.read_text(encoding='utf-8', errors='replace')}")
