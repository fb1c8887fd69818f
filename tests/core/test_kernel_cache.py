"""Where compiled kernels are kept. A small function stands in for the slow-building kernel."""

import os
import subprocess
import sys

KERNEL = """
from blanketbench.core.compiled import entry_point

@entry_point
def double(x):
    return 2 * x
"""
USE = "from kernel import double; print(double(21), len(double.stats.cache_hits))"


def start(folder, cache):
    folder.mkdir(exist_ok=True)
    (folder / "kernel.py").write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "TMPDIR": str(folder.parent)}
    command = [sys.executable, "-B", "-c", USE]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def test_racing_jobs_leave_a_cache_that_another_install_uses(tmp_path):
    racers = [start(tmp_path / str(n), tmp_path / "cache") for n in range(4)]
    assert [racer.communicate()[0].split()[0] for racer in racers] == ["42"] * 4
    assert start(tmp_path / "later", tmp_path / "cache").communicate()[0] == "42 1\n"
    assert [path.name for path in (tmp_path / "later").iterdir()] == ["kernel.py"]


def test_a_cache_that_cannot_be_written_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    assert start(tmp_path / "install", tmp_path / "file/cache").communicate()[0] == "42 0\n"
    assert [path.name for path in (tmp_path / "install").iterdir()] == ["kernel.py"]
