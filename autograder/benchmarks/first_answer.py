"""From a fresh clone to lesson 1's first answer: `make lab`, against installing all with pip.

It needs the package index and `make`, and measures the last commit. No cache is used.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
# As version 0.1 installed. The stamps then tell `make lab` that nothing is left to install.
WITH_PIP = (
    f'"{sys.executable}" -m venv .venv && .venv/bin/python -m pip install -q -r requirements.txt'
    " && touch .venv/pins.txt .venv/installed-for-students"
)
_FIRST_ANSWER = """
import nbclient, nbformat
lesson = nbformat.read("01_first_agent.ipynb", 4)
asks = [cell.cell_type == "code" and ".invoke(" in cell.source for cell in lesson.cells]
del lesson.cells[asks.index(True) + 1 :]
nbclient.NotebookClient(lesson).execute()
"""


def _seconds(install: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        clone, runtime = Path(folder, "clone"), Path(folder, "runtime")
        subprocess.run(["git", "clone", "-q", CHECKOUT, clone], check=True)
        environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("MAKE")},
            "PIP_NO_CACHE_DIR": "1",
            "UV_CACHE_DIR": str(Path(folder, "cache")),
            "JUPYTER_RUNTIME_DIR": str(runtime),
            "PATH": os.pathsep.join([str(clone / ".venv/bin"), os.environ["PATH"]]),
        }
        lab = f'{install} && make lab PYTHON="{sys.executable}" ARGS="--no-browser --port=0"'
        start = time.perf_counter()
        with subprocess.Popen(
            ["sh", "-c", lab],
            cwd=clone,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as server:
            try:
                if not any(b"is running at" in line for line in server.stdout or ()):
                    sys.exit(f"JupyterLab did not start after: {lab}")
                lessons = clone / "workspace/lessons"
                command = [str(clone / ".venv/bin/python"), "-c", _FIRST_ANSWER]
                subprocess.run(command, cwd=lessons, env=environment, check=True)
                return time.perf_counter() - start
            finally:
                for info in runtime.glob("jpserver-*.json"):
                    os.kill(json.loads(info.read_bytes())["pid"], 9)


def main() -> None:
    now = _seconds("true")
    print(f"make lab, with uv                    {now:6.1f} s", flush=True)
    before = _seconds(WITH_PIP)
    print(f"with pip and the developers' tools   {before:6.1f} s")
    print(f"make lab takes {now / before:.2f} of the time (target: at most 0.33)")


if __name__ == "__main__":
    main()
