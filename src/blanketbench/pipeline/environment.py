"""The settings that every job and worker runs with."""

import atexit
import gc
import os
import shlex
import sys
from pathlib import Path

LAST_MISTAKE = Path("logs", "error.txt")  # where a job that refuses its input says why
JOB_VARIABLES = {
    "PYTHONHASHSEED": "0",  # some libraries' results depend on the order of sets
    # glibc would hand each temporary matrix back to the system, and fault its pages in again.
    "MALLOC_MMAP_THRESHOLD_": "30000000",
    "MALLOC_TRIM_THRESHOLD_": "100000000",
}
# Snakemake sets these for its jobs. More threads would be slower, and would round differently.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)


def collect_rarely() -> None:
    """For a short process of our own. Its imports make many objects, and hardly any garbage."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def prepare_for_jobs() -> None:
    """In Snakemake's own process, whose jobs inherit this."""
    os.environ.update(JOB_VARIABLES)
    if shlex.quote(sys.executable) != sys.executable:  # it runs a script with that path unquoted
        folder, sys.executable = os.path.split(sys.executable)
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
