"""The `benchmark` target, through the real command."""

import os
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from graphs import graph_of, random_dag
from running import ROOT, blanketbench, planned_jobs, with_config
from scipy import stats

from blanketbench.measures.accuracy import benchmark_scores
from blanketbench.studies.benchmark.tables import AVERAGED, FURTHER, summary_table

LEARNERS = """
def oracle(frame, seed):
    return [("a", "c"), ("b", "c"), ("c", "d")]

def broken(frame, seed):
    return [] if len(frame) < 100 else 1 / 0
"""
CONFIG = {
    "learners": {name: {"function": f"mine.py:{name}"} for name in ("oracle", "broken")},
    "scenarios": {"mine": {"table": "data.csv", "truth": "edges.csv"}},
    "benchmark": {"scenarios": ["mine"], "rows": [50, 200], "repeats": 2}
    | {"learners": ["oracle", "empty", "broken", "bnlearn-tabu"]},
}
WITHOUT_R = {"PATH": os.defpath, "BLANKETBENCH_PEERS": ""}


def read(folder, name):
    return pd.read_csv(folder / f"results/benchmark/{name}.tsv", sep="\t")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benchmark")
    a, b, c, d = np.random.default_rng(0).normal(size=(4, 300))
    frame = pd.DataFrame({"a": a, "b": b, "c": a + b + c, "d": a + b + c + d})
    frame.to_csv(folder / "data.csv", index=False)
    (folder / "edges.csv").write_text("source,target\na,c\nb,c\nc,d\n")
    (folder / "mine.py").write_text(LEARNERS)
    summary = "results/benchmark/summary.tsv"
    blanketbench(folder, "run", summary, "--cores", 2, *with_config(folder, CONFIG), **WITHOUT_R)
    return folder


def test_the_truth_scores_1_and_the_empty_graph_0(folder):
    runs = read(folder, "accuracy").set_index("learner")[["skeleton_f1", "arrow_f1", "shd", "aid"]]
    assert runs.loc["oracle"].to_numpy().tolist() == [[1, 1, 0, 0]] * 4
    assert runs.loc["empty"].to_numpy()[:, :3].tolist() == [[0, 0, 3]] * 4


def test_a_failure_is_a_row_and_the_summary_counts_it(folder):
    runs = read(folder, "accuracy").set_index("learner")
    assert runs["status"]["broken"].tolist() == ["ok", "ok", "crashed", "crashed"]
    assert "| 2 of 4" in (folder / "results/benchmark/summary.md").read_text()
    peer = runs.loc["bnlearn-tabu"].iloc[0]
    assert peer["status"] == "ok" or "conda-forge r-bnlearn" in peer["detail"]


def test_a_new_learner_starts_only_its_own_jobs(folder):
    learners = [*CONFIG["benchmark"]["learners"], "orders"]
    given = with_config(
        folder, CONFIG | {"benchmark": CONFIG["benchmark"] | {"learners": learners}}
    )
    said = blanketbench(folder, "run", "benchmark", "--dry-run", *given, **WITHOUT_R).stdout
    assert [job for job in planned_jobs(said) if "/mine/" in job] == [
        "benchmark/runs/mine/orders/0-1"
    ]


@pytest.mark.long
def test_the_manuals_page_leads_to_a_figure_beside_flop(tmp_path):
    page = (ROOT / "docs/your-learner.md").read_text()
    for name, content in re.findall(r"```\w+\n# (\S+\.\w+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(content)
    command = shlex.split(re.search(r"^blanketbench (run .+)$", page, re.MULTILINE)[1])
    blanketbench(tmp_path, *command, "--config", "benchmark={repeats: 1}")
    runs = read(tmp_path, "accuracy").set_index("learner")
    assert (runs["skeleton_f1"][["mine", "flop"]] > 0.2).all()
    assert (tmp_path / "results/benchmark/figures/rows.pdf").exists()
    assert (runs["status"]["from-r"] == "ok").all() == bool(shutil.which("Rscript"))


@pytest.mark.parametrize("seed", range(5))
def test_any_true_graph_scores_perfectly(seed):
    scores = benchmark_scores(random_dag(9, seed), random_dag(9, seed))
    assert [scores[name] for name in ("skeleton_f1", "arrow_f1", "shd", "aid")] == [1, 1, 0, 0]


def test_the_adjustment_distance_worked_by_hand():
    collider = graph_of(3, (0, 2), (1, 2))  # the empty graph denies two of the six effects
    assert benchmark_scores(graph_of(3), collider)["aid"] == pytest.approx(2 / 6)


def test_paired_intervals_are_scipys():
    ours, theirs = np.random.default_rng(0).random((2, 6))
    runs = pd.DataFrame(
        {"scenario": "s", "variables": 5, "rows": 50, "status": "ok", "repeat": [*range(6)] * 2}
        | {
            "learner": np.repeat(["a", "b"], 6),
            **dict.fromkeys(AVERAGED + FURTHER, np.r_[ours, theirs]),
        }
    )
    ends = summary_table(runs, "b").filter(regex="arrow_f1_difference_").iloc[0]
    assert ends.tolist() == pytest.approx(stats.ttest_rel(ours, theirs).confidence_interval())
