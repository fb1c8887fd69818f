"""Whether a learner's software is installed."""

import os
import shutil
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from blanketbench.learners.method import Needs


def is_installed(needs: Needs | None) -> bool:
    if needs is None:
        return True
    if needs.module:
        return bool(find_spec(needs.module))
    program = find_program(needs.program)
    return bool(program and _has_library(program, needs.library))


@cache
def _has_library(rscript: str, library: str) -> bool:
    ask = f"quit(status = !nzchar(system.file(package = '{library}')))"
    return subprocess.run([rscript, "-e", ask], capture_output=True).returncode == 0


def find_program(name: str) -> str | None:
    """In the environment that BLANKETBENCH_PEERS names, then beside Python, then on the path."""
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]
    if peers := os.environ.get("BLANKETBENCH_PEERS"):
        folders.insert(0, str(Path(peers, "bin")))
    return shutil.which(name, path=os.pathsep.join(folders))
