"""Which work shares a child process, and that a shared one's end harms no later work."""

import os
import signal
import sys
import time
from functools import partial

import psutil
import pytest

from blanketbench.learners.failure import LearnerError
from blanketbench.learners.supervisor import end_shared_process, supervised


def own_id(words=""):
    os.write(2, words.encode())
    return [os.getpid()]


def shared(produce=own_id, timeout=60, log=None):
    return list(supervised(produce, timeout, log, shares_process=True))


@pytest.fixture(autouse=True)
def no_process_is_left():
    yield
    end_shared_process()


def test_only_work_that_may_share_a_process_does():
    [first], [apart], [second] = shared(), supervised(own_id, 60), shared()
    assert first == second != apart
    assert psutil.pid_exists(first) and not psutil.pid_exists(apart)
    end_shared_process()
    assert not psutil.pid_exists(first)


@pytest.mark.parametrize(
    ("fault", "status"),
    [
        (partial(os._exit, 3), "crashed"),
        (partial(sys.exit, 3), "crashed"),
        (partial(time.sleep, 60), "timeout"),
    ],
)
def test_work_after_a_fault_gets_a_new_process(fault, status):
    [first] = shared()
    with pytest.raises(LearnerError) as raised:
        shared(fault, timeout=1 if status == "timeout" else 60)
    assert raised.value.status == status
    assert not psutil.pid_exists(first) and shared() != [first]


def test_a_process_that_was_killed_while_idle_is_replaced():
    [first] = shared()
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert shared() != [first]


def test_each_piece_of_work_writes_to_its_own_log(tmp_path):
    for words, log in ("one", tmp_path / "a"), ("two", tmp_path / "b"), ("three", None):
        shared(partial(own_id, words), log=log)
    assert [(tmp_path / name).read_text() for name in "ab"] == ["one", "two"]
