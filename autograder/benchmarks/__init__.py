"""Speed, as ratios measured in one run. Run one with `python -m benchmarks.NAME`."""

import subprocess
import sys
import time
from pathlib import Path


def seconds_for(folder: Path, *command: str) -> float:
    """Run `python -m` with this command, from cold, as a user would."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start
