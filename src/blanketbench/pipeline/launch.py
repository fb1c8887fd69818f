"""Start Snakemake on the packaged workflow."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from blanketbench.core.errors import InputError
from blanketbench.core.locations import PROJECT
from blanketbench.pipeline.environment import LAST_MISTAKE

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


def run_with_a_log(arguments: list[str], folder: Path, log: Path) -> None:
    """Snakemake's own output goes to the log, and only its lines of progress to the user."""
    (folder / LAST_MISTAKE).unlink(missing_ok=True)
    with log.open("w") as output:
        process = subprocess.Popen(
            snakemake_command(arguments),
            cwd=folder,
            env=snakemake_environment(),
            stdin=subprocess.DEVNULL,
            stdout=2,
            stderr=output,
        )
    try:
        process.wait()
    finally:
        process.send_signal(signal.SIGINT)  # nothing, if it has ended
        process.wait()
    if process.returncode:
        said = (folder / LAST_MISTAKE).read_text() if (folder / LAST_MISTAKE).exists() else ""
        raise InputError(f"{said or 'Snakemake failed'} (the log is {log})")
