"""Where compiled kernels are kept. A small function stands in for the slow-building kernel."""

import os
import shutil
import subprocess
import sys

from blanketbench.core.locations import PACKAGE

KERNEL = """
import numpy as np
from blanketbench.core.compiled import entry_point_over_rows, over_rows

@over_rows
def copies(x):
    return np.full(2, x)

@entry_point_over_rows
def double(x):
    return copies(x).sum()
"""
USE = "from kernel import double; print(double(21), len(double.stats.cache_hits))"
CALLEE = """
from blanketbench.core.compiled import called

@called
def inner():
    return {number}
"""
CALLER = """
from blanketbench.callee import inner
from blanketbench.core.compiled import entry_point

@entry_point
def outer():
    return inner()
"""


def start(folder, cache, script=USE):
    folder.mkdir(exist_ok=True)
    (folder / "kernel.py").write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache), "TMPDIR": str(folder.parent)}
    command = [sys.executable, "-B", "-c", script]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def test_racing_jobs_leave_a_cache_that_another_install_uses(tmp_path):
    racers = [start(tmp_path / str(n), tmp_path / "cache") for n in range(4)]
    assert [racer.communicate()[0].split()[0] for racer in racers] == ["42"] * 4
    assert start(tmp_path / "later", tmp_path / "cache").communicate()[0] == "42 1\n"
    assert [path.name for path in (tmp_path / "later").iterdir()] == ["kernel.py"]


def test_an_edited_callee_in_another_file_is_compiled_anew(tmp_path):
    package = tmp_path / "install/blanketbench"
    shutil.copytree(PACKAGE / "core", package / "core")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)
    said = []
    for number in (1, 1, 2):
        (package / "callee.py").write_text(CALLEE.format(number=number))
        script = "from blanketbench.caller import outer as f; print(f(), len(f.stats.cache_hits))"
        said.append(start(package.parent, tmp_path / "cache", script).communicate()[0])
    assert said == ["1 0\n", "1 1\n", "2 0\n"]


def test_other_users_of_numba_keep_their_own_cache(tmp_path):
    script = USE + "; import numba; print(repr(numba.config.CACHE_LOCATOR_CLASSES))"
    assert start(tmp_path / "a", tmp_path / "cache", script).communicate()[0] == "42 0\n''\n"


def test_a_cache_that_cannot_be_written_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    assert start(tmp_path / "install", tmp_path / "file/cache").communicate()[0] == "42 0\n"
    assert [path.name for path in (tmp_path / "install").iterdir()] == ["kernel.py"]


def test_a_warm_cache_that_is_read_only_is_used(tmp_path):
    start(tmp_path / "first", tmp_path / "cache").communicate()
    # Root may write anywhere, so the trial write is refused in its place.
    refuse = (
        "import tempfile\n"
        "write = tempfile.TemporaryFile\n"
        "def guarded(*arguments, dir=None, **keywords):\n"
        f"    if str(dir).startswith({str(tmp_path / 'cache')!r}): raise PermissionError\n"
        "    return write(*arguments, dir=dir, **keywords)\n"
        "tempfile.TemporaryFile = guarded\n"
    )
    assert start(tmp_path / "later", tmp_path / "cache", refuse + USE).communicate()[0] == "42 1\n"


def test_a_kernel_is_known_to_be_compiled_only_once_it_has_run(tmp_path):
    ask = "import kernel, blanketbench.core.compiled as c; print(c.is_compiled(kernel.double))"
    said = [
        start(tmp_path / "a", tmp_path / "cache", code).communicate()[0] for code in (ask, USE, ask)
    ]
    assert said == ["False\n", "42 0\n", "True\n"]
