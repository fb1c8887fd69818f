"""Keep a learner's crash or hang from ending the comparison."""

import gc
import multiprocessing
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

import loky  # noqa: F401  (it registers its start method)

from blanketbench.core.orphans import end_with
from blanketbench.learners.interface import LearnerError

# On Linux a fork of a worker, whose libraries run on one thread, inherits its loaded kernels. On
# macOS the system's own libraries start threads, and Python's documents call a fork unsafe. There
# loky starts a fresh interpreter, which unlike `spawn` does not run the user's script again.
START_METHOD = "fork" if sys.platform == "linux" else "loky"


class _Child:
    """A process that does the work sent to it, one piece after another."""

    def __init__(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.connection, its_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(its_end, os.getpid()))
        gc.freeze()  # or the child's collector would touch, and so copy, every page of ours
        self.process.start()
        gc.unfreeze()
        its_end.close()
        # It also runs by itself as this process ends. A fork of this process never runs it.
        self.end = Finalize(self, _kill, (self.process,), exitpriority=0)


_kept: list[_Child] = []  # at most one, which is idle


def supervised(
    produce: Callable[[], Iterable[Any]],
    timeout: float,
    log: Path | None = None,
    shares_process: bool = False,
) -> Iterator[Any]:
    """Yield what `produce()` does, from a child process that has `timeout` seconds for each.

    `produce` is pickled. Starting a process costs as much as ten quick runs, so work that leaves no
    trace may share one.
    """
    if _kept and not _kept[0].process.is_alive():
        end_shared_process()
    child = _kept.pop() if shares_process and _kept else _Child()
    try:
        child.connection.send((produce, log))
        while child.connection.poll(timeout):
            result = child.connection.recv()
            if isinstance(result, LearnerError):
                raise result
            if result is None:
                if shares_process:
                    _kept.append(child)
                return
            yield result
        raise LearnerError("timeout", f"one run took more than {timeout:g} s")
    except (EOFError, ConnectionError):
        child.process.join()
        detail = f"its process died with status {child.process.exitcode}"
        raise LearnerError("crashed", detail) from None
    finally:
        if child not in _kept:
            child.end()


def end_shared_process() -> None:
    while _kept:
        _kept.pop().end()


def _kill(process: BaseProcess) -> None:
    assert process.pid
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)  # with any program that it started
    if process.is_alive():
        os.kill(process.pid, signal.SIGKILL)  # it may not have its own group yet
    process.join()


def _serve(connection: Connection, parent: int) -> None:
    os.setpgid(0, 0)
    end_with(parent, partial(os.killpg, 0, signal.SIGKILL))
    own_errors = os.dup(2)
    with suppress(EOFError):
        while True:
            _work(connection, own_errors, *connection.recv())


def _work(
    connection: Connection, own_errors: int, produce: Callable[[], Iterable[Any]], log: Path | None
) -> None:
    with log.open("ab") if log else open(own_errors, "wb", closefd=False) as errors:
        for stream in (1, 2):  # what a learner prints belongs in the job's log
            os.dup2(errors.fileno(), stream)
    try:
        for result in produce():
            connection.send(result)
        sys.stdout.flush()
        connection.send(None)
    except LearnerError as error:
        connection.send(error)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        detail = " ".join(f"{type(error).__name__}: {error}".split())
        connection.send(LearnerError("crashed", detail))
