"""Faults that would outlive a run."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest

import blanketbench as bb
from blanketbench.core.errors import InputError
from blanketbench.learners import supervisor
from blanketbench.learners.command import run_command
from blanketbench.learners.failure import LearnerError

COMMAND = [str(Path(sys.executable).with_name("blanketbench"))]
KILLED_ONCE = """
import os, pathlib
def learn(frame, seed):
    if pathlib.Path("short of memory").exists():
        os.kill(os.getpid(), 9)
    return []
def stall(frame, seed):
    pathlib.Path("started").touch()
    __import__("time").sleep(100)
"""


@pytest.fixture
def folder(tmp_path, zoo, monkeypatch):
    monkeypatch.chdir(tmp_path)
    zoo.iloc[:, :4].to_csv("t.csv", index=False)
    (tmp_path / "mine.py").write_text(KILLED_ONCE)
    (tmp_path / "short of memory").touch()
    return tmp_path


def test_a_crash_is_tried_again(folder):
    def status():
        learners = ["hc-bic", "mine.py:learn"]
        study = bb.evaluate("t.csv", budget="quick", cores=1, learners=learners, out="out")
        return study.scores["status"][1]

    assert status() == "crashed"
    (folder / "short of memory").unlink()
    assert status() == "ok"


@pytest.mark.long
def test_the_pipeline_tries_a_crash_again_and_then_rests(folder):
    (folder / "c.yaml").write_text(
        "learners: {mine: {function: 'mine.py:learn'}}\n"
        "benchmark: {scenarios: [mixed], rows: [50], repeats: 1, learners: [mine]}"
    )
    scores = folder / "results/benchmark/accuracy.tsv"

    def run():
        target = str(scores.relative_to(folder))
        subprocess.run(
            [*COMMAND, "run", target, "--cores", "1", "--configfile", "c.yaml"], check=True
        )
        return pd.read_csv(scores, sep="\t")["status"].item(), scores.stat().st_mtime_ns

    assert run()[0] == "crashed"
    (folder / "short of memory").unlink()
    second = run()
    assert second[0] == "ok" and run() == second


def test_workers_end_with_a_killed_command(folder):
    flags = "evaluate t.csv --out out --budget quick --cores 2 --learner mine.py:stall"
    command = psutil.Popen([*COMMAND, *flags.split()])
    while not (folder / "started").exists():
        assert command.poll() is None
        time.sleep(0.1)
    children = command.children(recursive=True)
    os.kill(command.pid, signal.SIGKILL)
    alive = psutil.wait_procs(children, timeout=5)[1]
    assert len(children) >= 3 and [c for c in alive if c.status() != psutil.STATUS_ZOMBIE] == []


def test_the_start_method_of_macos(monkeypatch):
    monkeypatch.setattr(supervisor, "START_METHOD", "loky")
    assert list(supervisor.supervised(partial(range, 1, 4), 60)) == [1, 2, 3]
    with pytest.raises(LearnerError, match="status 7"):
        list(supervisor.supervised(partial(os._exit, 7), 60))


def test_a_programs_own_message_is_shown(zoo):
    command = "sh -c 'echo Error: no package called bnlearn >&2; echo Execution halted >&2; exit 1'"
    with pytest.raises(LearnerError, match="no package called bnlearn"):
        run_command(zoo, 0, command)


@pytest.mark.parametrize("known", [{"first": ["eggs"]}, {"last": ["hair"]}])
def test_an_order_that_contradicts_itself_is_named(zoo, known):
    with pytest.raises(InputError, match=r"puts 'hair' before 'eggs', but --(first|last) puts"):
        bb.evaluate(zoo, tiers=[["hair"], ["eggs"]], **known)
