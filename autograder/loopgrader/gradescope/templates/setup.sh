#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022

bundle=$(cd "$(dirname "$0")" && pwd)
root=${AUTOGRADER_ROOT:-$(dirname "$bundle")}
# Beside the root and not in it: students' code imports from here, and is shut out of there.
runtime=${LOOPGRADER_RUNTIME:-${root%/}-runtime}

if ! python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip libseccomp2
fi

# Ubuntu 22.04 has Python 3.10, so uv fetches one unless the image's own will do.
python3 -m pip install --no-cache-dir --target "$runtime/uv" uv==0.14.0
export PATH="$runtime/uv/bin:$PATH" UV_PYTHON_INSTALL_DIR="$runtime/python" UV_NO_CACHE=1
uv venv --allow-existing --no-project --python '>=3.11,<3.14' "$runtime"
cd "$bundle"
uv pip install --python "$runtime" --compile-bytecode -r requirements.txt

"$runtime/bin/python" -P -c 'import langchain.agents, loopgrader.gradescope.running, pyseccomp'
