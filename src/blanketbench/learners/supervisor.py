"""Keep a learner's crash or hang from ending the comparison."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from multiprocessing.util import Finalize
from pathlib import Path
from traceback import format_exception
from typing import Any, NamedTuple

import loky  # noqa: F401  (it registers its start method)
import psutil

from blanketbench.core.orphans import end_with
from blanketbench.core.reads import Reads, ledger, pass_on, unsettle
from blanketbench.learners.failure import LearnerError

# On Linux a fork of a worker, whose libraries run on one thread, inherits its loaded kernels. On
# macOS the system's own libraries start threads, and Python's documents call a fork unsafe. There
# loky starts a fresh interpreter, which unlike `spawn` does not run the user's script again.
START_METHOD = "fork" if sys.platform == "linux" else "loky"
# A run that timed out with less of a processor was slowed by the machine, or waited for something.
BUSY_SHARE = 0.8
SECONDS_TO_ANSWER = 5
KEPT_CHARACTERS = 10_000  # of each part of a traceback


class _Ending(NamedTuple):
    reads: Reads
    error: LearnerError | None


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

    def next(self, timeout: float, reads_matter: bool) -> Any:
        before = self._processor_seconds()
        if self.connection.poll(timeout):
            return self.connection.recv()
        if self._processor_seconds(with_programs=True) - before < BUSY_SHARE * timeout:
            unsettle("it was kept waiting")
        self.process.terminate()  # so that it says what it has read
        answer = self.connection.poll(SECONDS_TO_ANSWER) and self.connection.recv()
        if reads_matter and not isinstance(answer, _Ending):
            unsettle("what it read is not known")
        error = LearnerError("timeout", f"one run took more than {timeout:g} s")
        return _Ending(answer.reads if isinstance(answer, _Ending) else {}, error)

    def _processor_seconds(self, with_programs: bool = False) -> float:
        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            family = [process, *(process.children(recursive=True) if with_programs else ())]
            return sum(sum(member.cpu_times()[:4]) for member in family)
        return 0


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
        while not isinstance(result := child.next(timeout, not shares_process), _Ending):
            yield result
        pass_on(result.reads)
        if result.error:
            raise result.error
        if shares_process:
            _kept.append(child)
    except (EOFError, ConnectionError):
        child.process.join()
        unsettle("its process died")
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
    signal.signal(signal.SIGTERM, signal.default_int_handler)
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
    failure = None
    with ledger() as reads:
        try:
            for result in produce():
                connection.send(result)
        except LearnerError as error:
            failure = error
        except BaseException as error:
            sys.stderr.writelines(part[:KEPT_CHARACTERS] for part in format_exception(error))
            failure = LearnerError("crashed", f"{type(error).__name__}: {error}")
    sys.stdout.flush()
    sys.stderr.flush()
    connection.send(_Ending(reads, failure))
