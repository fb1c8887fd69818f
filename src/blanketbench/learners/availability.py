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
    if needs and needs.module:
        return bool(find_spec(needs.module))
    return needs is None or bool(program_version(needs))


def program_version(needs: Needs) -> str:
    """That of R and its library. It is empty if either is absent."""
    program = find_program(needs.program)
    return _library_version(program, needs.library) if program else ""


@cache
def _library_version(rscript: str, library: str) -> str:
    ask = f"cat(format(packageVersion('{library}')), R.version.string)"
    return subprocess.run([rscript, "-e", ask], capture_output=True, text=True).stdout


def find_program(name: str) -> str | None:
    """In the environment that BLANKETBENCH_PEERS names, then beside Python, then on the path."""
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]
    if peers := os.environ.get("BLANKETBENCH_PEERS"):
        folders.insert(0, str(Path(peers, "bin")))
    return shutil.which(name, path=os.pathsep.join(folders))
