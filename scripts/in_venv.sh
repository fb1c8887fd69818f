#!/usr/bin/env bash
# Run a command in .venv, which is made with the pinned versions if it is missing or outdated.
#   scripts/in_venv.sh snakemake --cores 2
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/.venv
wanted=$(cat "$root/pyproject.toml" "$root/envs/requirements.txt" | cksum)
if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
  echo "Installing into $venv, which takes a few minutes." >&2
  "${PYTHON:-python3}" -m venv "$venv"
  (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
    --constraint envs/requirements.txt --editable ".[dev,causal-learn]")
  echo "$wanted" >"$venv/installed"
fi
PATH=$venv/bin:$PATH exec "$@"
