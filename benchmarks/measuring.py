"""What a command costs, with today's code or with that of an earlier format."""

import os
import subprocess
import sys
import tempfile
import time
import tomllib
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
COMMITS = {1: "8b0c7f8", 2: "370d0c2"}


class Cost(NamedTuple):
    seconds: float  # of processor time
    megabytes: float  # the peak of all its processes together


@contextmanager
def released(stored_format: int):
    """That commit's files. It runs on today's libraries, and on pyoperon from the dev extra."""
    archive = subprocess.check_output(["git", "archive", COMMITS[stored_format]], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


def blanketbench(arguments: list[object], folder: str | Path, code: Path = ROOT) -> Cost:
    scripts = tomllib.loads((code / "pyproject.toml").read_text())["project"]["scripts"]
    start = f"import pkgutil, sys; sys.exit(pkgutil.resolve_name({scripts['blanketbench']!r})())"
    script = Path(folder, "blanketbench")
    script.write_text(start)
    command = [sys.executable, str(script), *map(str, arguments)]
    variables = os.environ | {"PYTHONPATH": str(code / "src")}
    before, peak = os.times(), 0
    with tempfile.TemporaryFile("w+") as log:
        run = psutil.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log)
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [run, *run.children(True)]))
            time.sleep(0.2)
        log.seek(0)
        assert run.returncode == 0, log.read()[-3000:]
    after = os.times()
    busy = after.children_user + after.children_system
    return Cost(busy - before.children_user - before.children_system, peak / 2**20)
