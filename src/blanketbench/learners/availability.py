"""Whether a learner's software is installed."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from blanketbench.learners.spec import Needs


def is_installed(needs: Needs | None) -> bool:
    if needs is None:
        return True
    return bool(find_spec(needs.module) if needs.module else find_program(needs.program))


def find_program(name: str) -> str | None:
    """In the environment that BLANKETBENCH_PEERS names, then beside Python, then on the path."""
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]
    if peers := os.environ.get("BLANKETBENCH_PEERS"):
        folders.insert(0, str(Path(peers, "bin")))
    return shutil.which(name, path=os.pathsep.join(folders))
