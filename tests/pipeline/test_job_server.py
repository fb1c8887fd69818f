"""A forked job behaves as a process of its own would. A user's regressor plays the job's work."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from running import ROOT

from blanketbench.pipeline.hand_over import ADDRESS
from blanketbench.pipeline.jobs import Steps

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its jobs")
REGRESSOR = """
import os, signal, time
import numpy as np

class Mine:
    def fit(self, inputs, target):
        print(os.getpid(), os.getppid(), np.random.random(), flush=True)
        exec(os.environ["THEN"])

    def predict(self, inputs):
        return inputs[:, 0]
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(ADDRESS, "")
    Path("mine.py").write_text(REGRESSOR)
    np.savez("system.npz", values=np.eye(2), graph=np.eye(2, k=1))
    steps = Steps(ROOT / "workflow/scripts/run_step.py", in_conda=False)
    server = steps.start_server()
    ranker = {"regressor": "mine.Mine", "options": {}}
    settings = {"ranker": ranker, "keys": {"variables": 2}, "seed": 0}
    job = json.dumps({"step": "ranking.relevance:rank", "settings": settings})
    files = {"inputs": {"system": "system.npz"}, "outputs": {"relevance": "out.npy"}}
    files["code"] = ["blanketbench.studies.ranking.relevance:rank", "mine.Mine"]
    Path("files.json").write_text(json.dumps(files))

    def start(then="", **variables):
        with Path("files.json").open() as given:
            return subprocess.Popen(
                [*steps.command, job],
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                env=os.environ | {"THEN": then} | variables,
            )

    start.server = server
    yield start
    server.stdin.close()
    server.wait(60)


def has_ended(process):
    deadline = time.monotonic() + 30
    while psutil.pid_exists(process) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not psutil.pid_exists(process)


def test_jobs_are_forked_and_draw_their_own_numbers(start):
    said = [start().communicate()[0].split() for _ in range(3)]
    assert {int(parent) for _, parent, _ in said} == {start.server.pid}
    assert len({drawn for _, _, drawn in said}) == 3
    assert np.load("out.npy").shape == (2, 2)


def test_a_program_that_reads_its_input_does_not_wait_for_ever(start):
    job = start("os.system('cat')")
    assert "finished" in job.communicate(timeout=60)[1]


def test_a_job_that_cannot_reach_the_server_runs_itself(start):
    job = start(**{ADDRESS: "nobody-listens-here"})
    assert int(job.communicate()[0].split()[0]) == job.pid
    assert job.returncode == 0


@pytest.mark.parametrize(
    ("then", "status", "message"),
    [
        ("1 / 0", 1, "ZeroDivisionError"),
        ("os._exit(7)", 7, ""),
        ("os.kill(os.getpid(), signal.SIGKILL)", 1, "killed by signal 9"),
    ],
)
def test_a_failure_reaches_snakemake_and_harms_no_later_job(start, then, status, message):
    job = start(then)
    assert message in job.communicate()[1]
    assert job.returncode == status and not Path("out.npy").exists()
    assert "finished" in start().communicate()[1]


def test_a_job_ends_with_its_stand_in(start):
    job = start("time.sleep(600)")
    forked = int(job.stdout.readline().split()[0])
    job.kill()
    assert has_ended(forked)
    job.communicate()


def test_a_job_ends_with_snakemake(start):
    job = start("time.sleep(600)")
    forked = int(job.stdout.readline().split()[0])
    start.server.stdin.close()
    job.communicate(timeout=60)
    assert has_ended(forked) and job.returncode != 0
