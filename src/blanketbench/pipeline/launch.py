"""Start Snakemake on the packaged workflow."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from blanketbench.core.locations import PROJECT

PACKAGED = ("config/config.yaml", "config/quick.yaml", "config/misleading.yaml", "profiles/slurm")


def snakemake_command(arguments: Sequence[str]) -> list[str]:
    """A packaged config or profile may be named as in the checkout, unless this folder has one."""
    ours = [
        *("--snakefile", str(PROJECT / "workflow" / "Snakefile")),
        *("--workflow-profile", str(PROJECT / "profiles" / "default")),
    ]
    return [sys.executable, "-m", "snakemake", *ours, *map(_located, arguments)]


def snakemake_environment() -> dict[str, str]:
    """Cluster jobs look for `snakemake` on the path, even if this environment is not active."""
    path = [str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]
    return os.environ | {"PATH": os.pathsep.join(path)}


def _located(argument: str) -> str:
    flag, equals, value = argument.rpartition("=")
    if value in PACKAGED and not Path(value).exists():
        return f"{flag}{equals}{PROJECT / value}"
    return argument
