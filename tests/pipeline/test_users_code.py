"""A user's learner or ranker runs again when anything that it read changes, and only then.

Each learner lives in a folder of its own, and draws one edge, to the column that one file names.
"""

import os
import sys
import textwrap
from pathlib import Path

import pandas as pd
import pyarrow.parquet
import pytest
from running import TINY, blanketbench, with_config

COUNTED = """
def learn(frame, seed, **options):
    with open("calls/{name}", "a") as calls:
        calls.write("x")
    return [("a", {target})] if len(frame.columns) == 3 else []
"""
PROGRAM = """
import sys
{imports}
open("calls/{name}", "a").write("x")
open(sys.argv[1], "w").write("a," + {target})
"""
# What a learner imports, how it finds its target, and the file that holds that.
FUNCTIONS = {
    "body": ("", "'?'", "body/mine.py"),
    "helper": ("import near", "near.TO", "helper/near.py"),
    "late": ("", "__import__('la' + 'te').TO", "late/late.py"),
    "package": ("import pack.inner", "pack.TO", "package/pack/__init__.py"),
    "on-path": ("import far", "far.TO", "path/far.py"),
    "data": ("TO = open('data/t' + 'o.txt').read()", "TO", "data/to.txt"),
    "parquet": (
        "import pyarrow.parquet as pq",
        "pq.read_table('parquet/to.parquet')[0][0].as_py()",
        "parquet/to.parquet",
    ),
    "option": (
        "import pyarrow.parquet as pq",
        "pq.read_table(options['source'])[0][0].as_py()",
        "option/to.parquet",
    ),
    "listing": ("import os", "os.listdir('listing/to')[0]", "listing/to/?"),
    "started": (
        "import subprocess, sys",
        "subprocess.check_output([sys.executable, 'started/ru' + 'n.py'], text=True)",
        "started/run.py",
    ),
}
PROGRAMS = {
    "beside": ("from lib import near", "near.TO", "beside/lib/near.py"),
    "watched": ("", "open('elsewhere/to.txt').read()", "elsewhere/to.txt"),
}
LEARNERS = {name: {"function": f"{name}/mine.py:learn"} for name in FUNCTIONS}
LEARNERS["option"]["source"] = "option/to.parquet"
LEARNERS |= {name: {"command": f"{sys.executable} {name}/run.py {{edges}}"} for name in PROGRAMS}
LEARNERS["watched"]["watch"] = ["elsewhere/*.txt"]


def write(path, text):
    """As an old version that is put back: its date gives nothing away."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1e9, 1e9))


def aim_at(folder, column):
    for name, (imports, target, source) in (FUNCTIONS | PROGRAMS).items():
        if name in FUNCTIONS:
            code = imports + COUNTED.format(name=name, target=target.replace("?", column))
            write(folder / name / "mine.py", code)
        else:
            write(
                folder / name / "run.py", PROGRAM.format(imports=imports, name=name, target=target)
            )
        path = folder / source.replace("?", column)
        if name == "listing":
            for earlier in path.parent.glob("*"):
                earlier.unlink()
        if path.suffix == ".parquet":
            pyarrow.parquet.write_table(pyarrow.table({"to": [column]}), path)
        elif name == "started":
            write(path, f"print(end={column!r})")
        elif name != "body":
            write(path, f"TO = {column!r}" if path.suffix == ".py" else column)
    write(folder / "package/pack/inner.py", "")


def calls(folder):
    counts = {path.name: len(path.read_text()) for path in (folder / "calls").iterdir()}
    for path in (folder / "calls").iterdir():
        path.unlink()
    return counts


def small_table(folder):
    (folder / "calls").mkdir()
    rows = [(n % 2, n % 3, n // 2 % 2) for n in range(60)]
    pd.DataFrame(rows, columns=list("abc")).to_csv(folder / "t.csv", index=False)
    (folder / "truth.csv").write_text("source,target\na,b\n")


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The calls and the targets of a first run, of the same again, and after each of two edits."""
    folder = tmp_path_factory.mktemp("users")
    small_table(folder)
    study = {"scenarios": ["t"], "rows": [60], "repeats": 1, "learners": list(LEARNERS)}
    config = {"scenarios": {"t": {"table": "t.csv", "truth": "truth.csv"}}, "benchmark": study}
    graphs = [f"results/benchmark/graphs/t/{name}/0-0.tsv" for name in LEARNERS]
    arguments = [
        "run",
        *graphs,
        "--cores",
        2,
        *with_config(folder, config | {"learners": LEARNERS}),
    ]
    found = []
    for column in "bbcb":
        aim_at(folder, column)
        said = blanketbench(folder, *arguments, PYTHONPATH=str(folder / "path")).stderr
        targets = [pd.read_csv(folder / path, sep="\t")["target"].tolist() for path in graphs]
        found.append((calls(folder), dict(zip(LEARNERS, targets, strict=True)), said))
    return found


@pytest.mark.parametrize("name", LEARNERS)
def test_an_edit_reruns_a_learner_and_going_back_does_not(history, name):
    assert [targets[name] for _, targets, _ in history] == [["b"], ["b"], ["c"], ["b"]]
    assert [counts.get(name, 0) for counts, _, _ in history] == [1, 0, 1, 0]


def test_without_an_edit_no_job_starts(history):
    assert "Nothing to be done" in history[1][2]


SCRIPT = """
import sys
sys.path.append("editable")
import blanketbench as bb
from installed import learn as imported
import near

def local(frame, seed):
    return [("a", near.TO)]

study = bb.evaluate("t.csv", budget="quick", cores=1, out="out", learners=["k2", imported, local])
print(study.graphs["learn"][0][1], study.graphs["local"][0][1])
"""


def test_a_function_that_was_imported_or_that_uses_a_module(tmp_path):
    small_table(tmp_path)
    (tmp_path / "script.py").write_text(SCRIPT)
    found = []
    for column in "bbc":
        write(tmp_path / "near.py", f"TO = {column!r}")
        write(tmp_path / "editable/installed.py", COUNTED.format(name="n", target=repr(column)))
        done = blanketbench(
            tmp_path, "script.py", program=sys.executable, PYTHONDONTWRITEBYTECODE="1"
        )
        found.append((done.stdout.split(), calls(tmp_path)))
    assert found == [(["b", "b"], {"n": 20}), (["b", "b"], {}), (["c", "c"], {"n": 20})]


def test_a_ranker_follows_the_file_that_its_module_read(tmp_path):
    regressor = """
        INPUT = int(open("which" + ".txt").read())
        class Mine:
            def fit(self, inputs, target): ...
            def predict(self, inputs): return inputs[:, INPUT]
    """
    write(tmp_path / "mine.py", textwrap.dedent(regressor))
    study = TINY["ranking"] | {"rankers": ["mine"], "instances": 2}
    given = with_config(
        tmp_path, {"rankers": {"mine": {"regressor": "mine.Mine"}}, "ranking": study}
    )
    scores = []
    for which in "01":
        write(tmp_path / "which.txt", which)
        blanketbench(tmp_path, "run", "results/ranking/instances.tsv", "--cores", 2, *given)
        scores.append(pd.read_csv(tmp_path / "results/ranking/instances.tsv", sep="\t")["ndcg"])
    assert (scores[0] != scores[1]).all()


WAITING = """
import os, time
def waits(frame, seed):
    time.sleep(float(os.environ["PAUSE"]))
    return []
def toils(frame, seed):
    open("calls/toils", "a").write("x")
    while True: ...
"""


@pytest.mark.long
def test_what_may_pass_or_is_not_known_is_tried_again(tmp_path):
    small_table(tmp_path)
    write(tmp_path / "mine.py", WAITING)
    write(tmp_path / "unseen.py", PROGRAM.format(imports="", name="unseen", target="'b'"))
    learners = {
        "waits": {"function": "mine.py:waits"},
        "absent": {"command": "my-program {edges}"},
        "unseen": {"command": f"{sys.executable} -m unseen {{edges}}"},
    }
    study = {"scenarios": ["t"], "rows": [60], "repeats": 1, "learners": list(learners)}
    config = {"scenarios": {"t": {"table": "t.csv", "truth": "truth.csv"}}, "benchmark": study}
    given = with_config(tmp_path, config | {"learners": learners, "timeout": 3})
    path = f"{tmp_path / 'bin'}:{os.environ['PATH']}"

    def statuses(pause):
        target = "results/benchmark/accuracy.tsv"
        blanketbench(tmp_path, "run", target, "--cores", 2, *given, PAUSE=pause, PATH=path)
        return pd.read_csv(tmp_path / target, sep="\t")["status"].tolist(), calls(tmp_path)

    assert statuses("60") == (["timeout", "not-installed", "ok"], {"unseen": 1})
    write(program := tmp_path / "bin/my-program", '#!/bin/sh\n: > "$1"')
    program.chmod(0o755)
    assert statuses("0") == (["ok", "ok", "ok"], {"unseen": 1})


def test_a_learner_that_is_slow_by_itself_is_not_waited_for_twice(tmp_path, monkeypatch):
    from blanketbench.core.reads import changed, is_settled, ledger
    from blanketbench.learners import supervisor
    from blanketbench.learners.failure import LearnerError

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(supervisor, "BUSY_SHARE", 0.02)  # other tests share the processor
    small_table(tmp_path)
    write(tmp_path / "mine.py", WAITING)
    with ledger() as reads, pytest.raises(LearnerError, match="took more than"):
        list(supervisor.supervised(toil, 2))
    assert is_settled(reads) and not changed(reads)
    Path("mine.py").write_text(WAITING.replace("True", "False"))
    assert changed(reads).endswith("mine.py")


def toil():
    from blanketbench.learners.entry import Entry
    from blanketbench.learners.interface import loaded

    with loaded(Entry("toils", "mine.py:toils")) as learner:
        yield learner(None, 0)
