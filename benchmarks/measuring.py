"""What a command costs."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]


class Cost(NamedTuple):
    seconds: float  # of processor time
    megabytes: float  # the peak of all its processes together


def blanketbench(arguments: list[object], folder: str | Path) -> Cost:
    program = Path(sys.executable).with_name("blanketbench")
    return cost_of([str(program), *map(str, arguments)], folder)


def cost_of(command: list[str], folder: str | Path) -> Cost:
    before, peak = os.times(), 0
    with tempfile.TemporaryFile("w+") as log:
        run = psutil.Popen(command, cwd=folder, stdout=log, stderr=log)
        while run.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in [run, *run.children(True)]))
            time.sleep(0.2)
        log.seek(0)
        assert run.returncode == 0, log.read()[-3000:]
    after = os.times()
    busy = after.children_user + after.children_system
    return Cost(busy - before.children_user - before.children_system, peak / 2**20)
