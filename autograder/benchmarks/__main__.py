"""Run the benchmarks that are named, or all of them, each in a fresh process."""

import compileall
import os
import pkgutil
import platform
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent

if __name__ == "__main__":
    # Missing bytecode would slow stock nbgrader most, and flatter every ratio.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(HERE.parent, quiet=1)
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
    found = [module.name for module in pkgutil.iter_modules([str(HERE)])]
    for name in sys.argv[1:] or [name for name in found if not name.startswith("_")]:
        print(f"\n== {name} ==", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], cwd=HERE.parent, check=True)
