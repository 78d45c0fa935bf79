#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. Its own Python may be too old.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
root="$(dirname "$source")"

if ! python3 -m pip --version >/dev/null 2>&1; then
  apt-get update
  apt-get install -y python3-pip
fi
python3 -m pip install --target "$root/uv" uv
export UV_PYTHON_INSTALL_DIR="$root/python"
"$root/uv/bin/uv" venv --python @PYTHON@ "$root/venv"
cd "$source"
"$root/uv/bin/uv" pip install --python "$root/venv" --compile-bytecode -r requirements.txt
"$root/venv/bin/python" -I -m grader --version
