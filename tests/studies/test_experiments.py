"""The manual's experiments, as it spells them, at a small scale."""

import re
import shlex
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from running import ROOT, blanketbench

PAGE = (ROOT / "docs/experiments.md").read_text()
FILES = dict(re.findall(r"```\w+\n# (\S+\.\w+)\n(.*?)```", PAGE, re.DOTALL))


def run_example(folder, name, *smaller):
    """The study's folder."""
    for file, content in FILES.items():
        (folder / file).write_text(content)
    assert FILES[name].count("\n") < 10
    command, promised = re.search(rf"^blanketbench (.+ {name}) +# (.+)$", PAGE, re.M).groups()
    blanketbench(folder, *shlex.split(command), "--config", "resamples=20", *smaller)
    assert (folder / promised).stat().st_size
    return folder / "results" / command.split()[1]


def read(path):
    return pd.read_csv(path, sep="\t")


def test_roc_curves_of_two_learners_on_a_table_as_users_save_it(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, 5)).round(3), columns=list("abcde"))
    frame = frame.assign(site=rng.choice(["north", "south"], 150)).mask(rng.random((150, 6)) < 0.01)
    (tmp_path / "data.csv").write_text("My survey\n\n" + frame.to_csv(sep=";", index=False))
    study = run_example(tmp_path, "roc.yaml", "mbr={queries: 6, folds: 1}")
    areas = read(study / "auc.tsv")
    assert list(areas["learner"]) == ["k2ga-small", "gaussian-hc"] and (areas["auc"] > 0.7).all()
    assert list(read(study / "binned/mine.tsv")) == list(frame)


def test_population_against_generations(tmp_path):
    smaller = (
        "mbr={queries: 4, folds: 1}",
        "learners={k2ga: {population: [2, 5], generations: [1, 9]}}",
    )
    study = run_example(tmp_path, "sweep.yaml", *smaller)
    swept = read(study / "sweep.tsv")
    assert " ".join(swept.columns[:7]) == "setting value method measure mean low high"
    areas = read(study / "auc.tsv").set_index("learner")["auc"]
    row = swept.query("setting == 'population' and value == 5 and measure == 'auc'").iloc[0]
    five, two = (areas.filter(like=f"population-{size}").mean() for size in (5, 2))
    assert [row["mean"], row["difference"]] == pytest.approx([five, five - two], abs=2e-4)
    assert swept["low"].min() >= 0 and swept["high"].max() <= 1


@pytest.mark.long
def test_lightgbms_own_importances(tmp_path):
    smaller = "ranking={variables: [10], noise: [0.05], instances: 1, rows: [100, 200]}"
    study = run_example(tmp_path, "gain.yaml", smaller)
    quality = read(study / "quality.tsv").query("measure == 'ndcg' and ranker == 'gain'")
    assert len(quality) == 2 and (quality["mean"] > 0.7).all()
    swept = read(study / "sweep.tsv").query("measure == 'ndcg' and method == 'gain'")
    assert list(swept["value"]) == [100, 200] and swept["mean"].nunique() == 2
    assert swept["mean"].iloc[0] == pytest.approx(quality["mean"].mean(), abs=1e-3)


@pytest.mark.long
def test_a_scored_learner_against_flop(tmp_path):
    smaller = "benchmark={rows: [200], repeats: 2}", "learners={partial: {least: [0.1, 0.2]}}"
    study = run_example(tmp_path, "paper.yaml", *smaller)
    runs = read(study / "accuracy.tsv")
    scored = runs["learner"].str.startswith("partial")
    assert (runs["status"] == "ok").all() and runs["auprc"].notna().equals(scored)
    assert (runs["auroc"][scored] > 0.6).all() and (runs["arrow_f1"][scored] < 1).all()
    assert (read(study / "ranks.tsv")["scenarios"] == 4).all()
    assert r"\textbf" in (study / "tables.tex").read_text()
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    subprocess.run(["pdflatex", "-halt-on-error", "tables.tex"], cwd=study, check=True, input=b"")
