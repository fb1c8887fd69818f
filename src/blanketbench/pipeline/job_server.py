"""Start a run's jobs by forking one process that has imported their libraries.

Most jobs take less time than their imports. Snakemake still starts a process for each, which hands
the job over (see `hand_over.py`) and stands in for it: when either ends, so does the other.
"""

import gc
import json
import multiprocessing
import os
import signal
import socket
import struct
import sys
import tempfile
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pkgutil import resolve_name
from typing import Any

from blanketbench.pipeline.environment import collect_rarely
from blanketbench.pipeline.runner import run_job

SAFE_TO_FORK = ("blanketbench.", "sklearn.")  # a user's own code may start threads as it loads
SECONDS_TO_TIDY = 1  # for an abandoned job to remove its drafts
_CREDENTIALS = struct.Struct("iII")  # process, user and group


def serve(listener: socket.socket) -> None:
    """Until standard input closes, which it does however Snakemake ends."""
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it stays to see its jobs out
    running: dict[socket.socket, BaseProcess] = {}
    try:
        while True:
            ends = [job.sentinel for job in running.values()]
            ready = wait([sys.stdin.fileno(), listener, *running, *ends])
            if sys.stdin.fileno() in ready:
                return
            for stand_in, job in list(running.items()):
                if stand_in in ready or job.sentinel in ready:
                    _finish(running.pop(stand_in), stand_in, is_abandoned=stand_in in ready)
            if listener in ready:
                stand_in = listener.accept()[0]
                try:
                    running[stand_in] = _start(stand_in)
                except (OSError, ValueError):  # it was stopped halfway, or is another user's
                    stand_in.close()
    finally:
        for stand_in, job in running.items():
            _finish(job, stand_in, is_abandoned=True)


def _start(stand_in: socket.socket) -> BaseProcess:
    peer = stand_in.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    if _CREDENTIALS.unpack(peer)[1] != os.getuid():
        raise PermissionError
    streams = socket.recv_fds(stand_in, 1, 2)[1]
    try:
        with stand_in.makefile("rb") as lines:
            request = json.loads(lines.readline())
        _import_ahead(request["files"]["code"])
        job = multiprocessing.get_context("fork").Process(target=_work, args=(request, streams))
        job.start()
    finally:
        for stream in streams:
            os.close(stream)
    return job


def _import_ahead(names: list[str]) -> None:
    for name in names:
        if name.startswith(SAFE_TO_FORK):
            with suppress(Exception):  # the job meets it again, and reports it
                resolve_name(name)
    if "numba" in sys.modules:  # what it would load at each job's first call of a kernel
        resolve_name("numba.core.registry:cpu_target").target_context.refresh()
    gc.freeze()  # or each job's collector would touch, and so copy, every page


def _work(request: dict[str, Any], streams: list[int]) -> None:
    """As a process of its own would begin."""
    for standard, stream in enumerate([os.open(os.devnull, os.O_RDONLY), *streams]):
        os.dup2(stream, standard)
        os.close(stream)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(request["folder"])
    os.environ.clear()
    os.environ.update(request["variables"])
    tempfile.tempdir = None
    if "numpy.random" in sys.modules:  # or an unseeded learner would draw the same in every job
        sys.modules["numpy.random"].seed()
    run_job(request["job"], request["files"])


def _finish(job: BaseProcess, stand_in: socket.socket, is_abandoned: bool) -> None:
    if is_abandoned and job.pid and job.is_alive():
        os.kill(job.pid, signal.SIGINT)
        job.join(SECONDS_TO_TIDY)
        job.kill()
    job.join()
    with stand_in, suppress(OSError):
        stand_in.sendall(f"{job.exitcode}\n".encode())
    job.close()
