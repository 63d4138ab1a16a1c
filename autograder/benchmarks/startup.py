"""What `setup()` adds to the imports that every lesson needs anyway."""

import os
import subprocess
import sys
from statistics import median

RUNS = 5
# setup() goes first, as in a notebook, so it also pays for the modules that LangChain would load.
_PROGRAM = """
import sys, time
start = time.perf_counter()
import looplab
looplab.setup()
ready = time.perf_counter()
import langchain.agents, langchain_openai
print(ready - start, time.perf_counter() - ready, file=sys.stderr)
"""


def _measure() -> tuple[float, float]:
    done = subprocess.run(
        [sys.executable, "-c", _PROGRAM],
        env={**os.environ, "LOOPLAB_PROVIDER": "offline"},
        capture_output=True,
        check=True,
    )
    setup, imports = done.stderr.split()[-2:]
    return float(setup), float(imports)


def main() -> None:
    setup, imports = map(median, zip(*(_measure() for _ in range(RUNS)), strict=True))
    print(f"importing langchain and langchain-openai  {imports * 1000:6.0f} ms")
    print(f"import looplab; looplab.setup()           {setup * 1000:6.0f} ms")
    print(f"setup() adds {setup / imports:.1%} (target: at most 15%)")


if __name__ == "__main__":
    main()
