"""Run Snakemake behind a progress bar, with its own output in a log."""

import re
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from blanketbench.core.errors import InputError
from blanketbench.pipeline.launch import snakemake_command, snakemake_environment

LOOK = "{percentage:3.0f}% |{bar}| {n} of {total} tasks, {elapsed} gone, about {remaining} left"


def run_quietly(arguments: list[str], folder: Path, log: Path) -> None:
    with log.open("w") as output:
        process = subprocess.Popen(
            snakemake_command(arguments),
            cwd=folder,
            env=snakemake_environment(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        _follow(process, log)
    finally:
        process.send_signal(signal.SIGINT)  # nothing, if it has ended
        process.wait()
    if process.returncode:
        said = re.findall(r"^(?:\w+Error|error): (.+)", log.read_text(errors="replace"), re.M)
        raise InputError(f"{said[0] if said else 'a job failed'} (the log is {log})")


def _follow(process: subprocess.Popen, log: Path) -> None:
    with tqdm(total=1, bar_format=LOOK, smoothing=0, leave=False, disable=None) as bar:
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.5)
            counts = re.findall(r"^(\d+) of (\d+) steps", log.read_text(errors="replace"), re.M)
            if counts:
                bar.n, bar.total = map(int, counts[-1])
            bar.refresh()
