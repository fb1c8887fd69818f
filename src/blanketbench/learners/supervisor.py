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
from pathlib import Path
from typing import Any

import loky  # noqa: F401  (it registers its start method)

from blanketbench.core.orphans import end_with
from blanketbench.learners.interface import LearnerError

# On Linux a fork of a worker, whose libraries run on one thread, inherits its loaded kernels. On
# macOS the system's own libraries start threads, and Python's documents call a fork unsafe. There
# loky starts a fresh interpreter, which unlike `spawn` does not run the user's script again.
START_METHOD = "fork" if sys.platform == "linux" else "loky"


def supervised(
    produce: Callable[[], Iterable[Any]], timeout: float, log: Path | None = None
) -> Iterator[Any]:
    """Yield what `produce()` does, from a child process that has `timeout` seconds for each."""
    context: Any = multiprocessing.get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(produce, sender, log, os.getpid()))
    gc.freeze()  # or the child's collector would touch, and so copy, every page of ours
    child.start()
    gc.unfreeze()
    sender.close()
    try:
        while receiver.poll(timeout):
            result = receiver.recv()
            if isinstance(result, LearnerError):
                raise result
            if result is None:
                return
            yield result
        raise LearnerError("timeout", f"one run took more than {timeout:g} s")
    except EOFError:
        child.join()
        raise LearnerError("crashed", f"its process died with status {child.exitcode}") from None
    finally:
        assert child.pid
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)  # with any program that it started
        if child.is_alive():
            os.kill(child.pid, signal.SIGKILL)  # it may not have its own group yet
        child.join()


def _work(
    produce: Callable[[], Iterable[Any]], sender: Connection, log: Path | None, parent: int
) -> None:
    os.setpgid(0, 0)
    if log:
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o644), 2)
    os.dup2(2, 1)  # what a learner prints belongs in the job's log
    end_with(parent, partial(os.killpg, 0, signal.SIGKILL))
    try:
        for result in produce():
            sender.send(result)
        sender.send(None)
    except LearnerError as error:
        sender.send(error)
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        sender.send(LearnerError("crashed", " ".join(f"{type(error).__name__}: {error}".split())))
