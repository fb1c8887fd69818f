"""Nothing that a learner says, and no way of calling or stopping `evaluate`, does wider harm."""

import os
import signal
import subprocess
import sys
import time
import tracemalloc

import pytest
from running import BLANKETBENCH, blanketbench

import blanketbench as bb
from blanketbench.learners.command import run_command
from blanketbench.learners.failure import LearnerError

IN_POOLS = """
import concurrent.futures, multiprocessing
import blanketbench as bb

def edges(seed):
    return bb.evaluate("t.csv", budget="quick", cores=1, learners=["k2"]).graphs["k2"]

if __name__ == "__main__":
    plain = edges(0)  # so that the pools inherit this process's workers
    with multiprocessing.Pool(1) as pool, concurrent.futures.ProcessPoolExecutor(1) as other:
        print(plain != [], pool.map(edges, [0]) == [*other.map(edges, [0])] == [plain])
"""
STALLS = """
def stall(frame, seed):
    open("started", "w")
    __import__("time").sleep(100)
"""


@pytest.fixture
def folder(tmp_path, zoo):
    zoo.iloc[:, :4].to_csv(tmp_path / "t.csv", index=False)
    return tmp_path


def test_a_stray_surrogate_and_a_huge_message(folder):
    def stray(frame, seed):
        raise ValueError("caf\udce9 \x00")

    def huge(frame, seed):
        raise ValueError("x" * 20_000_000)

    def naming(frame, seed):
        return [("y" * 20_000_000, "\udce9")]

    learners = ["k2", stray, huge, naming]
    study = bb.evaluate(folder / "t.csv", budget="quick", cores=1, learners=learners, out=folder)
    details = bb.load(folder).scores.set_index("learner")["detail"]
    assert details["stray"] == r"ValueError: caf\udce9 \x00" and details["huge"].endswith("x…")
    assert study.scores["status"].tolist() == ["ok", "crashed", "crashed", "unknown-column", "ok"]
    assert max(path.stat().st_size for path in folder.rglob("*")) < 2_000_000


def test_a_program_may_print_without_limit(zoo, capfd):
    lines = "yes $(printf %0999d 0) | head -c 200000000 | tee /dev/stderr"
    flood = f"sh -c '{lines}; echo the end >&2; exit 1'"
    tracemalloc.start()
    with pytest.raises(LearnerError, match="ended with status 1") as raised:
        run_command(zoo, 0, flood)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000 and raised.value.detail.endswith("the end")
    assert len(capfd.readouterr().err) < 100_000


def test_evaluate_within_a_pool_of_the_callers(folder):
    (folder / "script.py").write_text(IN_POOLS)
    assert blanketbench(folder, "script.py", program=sys.executable).stdout == "True True\n"


@pytest.mark.parametrize("moment", ["out", "started"])
def test_ctrl_c_ends_with_one_line(folder, moment):
    (folder / "mine.py").write_text(STALLS)
    flags = "evaluate t.csv --out out --budget quick --cores 2 --learner k2 --learner mine.py:stall"
    command = subprocess.Popen(
        [BLANKETBENCH, *flags.split()],
        cwd=folder,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (folder / moment).exists():
        assert command.poll() is None
        time.sleep(0.02)
    time.sleep(0.2)  # at the first moment, the workers are just starting
    os.killpg(command.pid, signal.SIGINT)
    said = command.communicate(timeout=60)[1]
    assert said.replace("Comparing the learners.\n", "").endswith(
        "columns are usable.\nstopped; the same command resumes\n"
    )
    assert command.returncode == 130
