"""What a released version accepted or wrote keeps working.

format_1/ has a table, a learner, a config and a script. Commit 8b0c7f8 made the rest from them:
script.txt is what the script printed, and stored.tar.gz has `results/` and an `--out` folder.
format_2/ and format_3/ are the same for commits 370d0c2 and b90d7be, on the same table.
"""

import shutil
import sys
import tarfile

import pandas as pd
import pytest
import yaml
from running import ROOT, blanketbench

import blanketbench as bb
from blanketbench.core.tsv import read_tsv
from blanketbench.studies.config import checked_config

EVERY_FORMAT = pytest.mark.parametrize("folder", [1, 2, 3], indirect=True)


@pytest.fixture
def folder(tmp_path, request):
    for name in ("garden.csv", "mine.py"):
        shutil.copy(ROOT / "tests/format_1" / name, tmp_path)
    shutil.copytree(
        ROOT / f"tests/format_{getattr(request, 'param', 1)}", tmp_path, dirs_exist_ok=True
    )
    with tarfile.open(tmp_path / "stored.tar.gz") as stored:
        for member in stored:
            stored.extract(member, tmp_path)
    return tmp_path


def headers(folder):
    return {path: list(pd.read_csv(path, sep="\t")) for path in folder.rglob("*.tsv")}


def assert_keeps_files_and_columns(before):
    assert len(before) > 5
    for path, columns in before.items():
        assert list(pd.read_csv(path, sep="\t"))[: len(columns)] == columns, path


@EVERY_FORMAT
def test_a_script_prints_the_same(folder):
    said = blanketbench(folder, "script.py", program=sys.executable).stdout
    assert said == (folder / "script.txt").read_text()


def test_an_out_folder_is_updated_in_place(folder):
    before = headers(folder / "out")
    learners = ["--learner=hc-bic", "--learner=mine.py:flop"]
    blanketbench(folder, "evaluate", "garden.csv", "--out=out", "--budget=quick", *learners)
    assert_keeps_files_and_columns(before)
    assert (folder / "out/graphs/flop.tsv").read_text() == "source\ttarget\nrain\tsoil\n"


@EVERY_FORMAT
def test_the_config_that_an_out_folder_holds_opens_whole(folder, monkeypatch):
    monkeypatch.chdir(folder)
    stored = yaml.safe_load((folder / "out/config.yaml").read_text().replace("/srv/garden/", ""))
    assert stored["evaluate"].items() <= checked_config(stored)["evaluate"].items()


@pytest.mark.long
def test_the_config_that_an_out_folder_holds_still_runs(folder):
    stored = folder / "out/config.yaml"
    stored.write_text(stored.read_text().replace("/srv/garden", str(folder)))
    shutil.rmtree(folder / "results")
    blanketbench(folder, "run", "evaluate", "--cores", 2, "--configfile", stored)
    before = pd.read_csv(folder / "out/scores.tsv", sep="\t", index_col=0)
    scores = pd.read_csv(folder / "results/evaluate/scores.tsv", sep="\t", index_col=0)
    assert scores["status"].to_dict() == dict.fromkeys(before.index, "ok")


def test_format_1s_results_and_configs_are_brought_up_to_date(folder):
    before = headers(folder / "results")
    targets = ["evaluate", "results/validation/regret.tsv"]
    blanketbench(folder, "run", *targets, "--cores", 2, "--configfile", "config.yaml")
    assert_keeps_files_and_columns(before)
    assert "climb_score-aic" in (folder / "results/evaluate/report.html").read_text()


@EVERY_FORMAT
def test_an_out_folder_loads_whole(folder):
    study = bb.load(folder / "out")
    for name in ("scores", "effects", "check", "pairs"):
        if (path := folder / f"out/{name}.tsv").is_file():
            stored = pd.read_csv(path, sep="\t").select_dtypes("number").dropna(axis=1, how="all")
            pd.testing.assert_frame_equal(
                getattr(study, name)[list(stored)], stored, check_dtype=False, atol=1e-6
            )
    assert study.recommended in study.graphs and "rain" in study.to_networkx()
    study.save(folder / "copy")
    for path in [*folder.glob("out/*.tsv"), *folder.glob("out/graphs/*.tsv")]:
        stored, copy = read_tsv(path), read_tsv(folder / "copy" / path.relative_to(folder / "out"))
        if path.name != "network-names.tsv":  # its bins now have round limits
            pd.testing.assert_frame_equal(copy[list(stored)], stored)


@pytest.mark.parametrize("folder", [pytest.param(2, marks=pytest.mark.long), 3], indirect=True)
def test_later_results_and_configs_are_brought_up_to_date(folder):
    before = headers(folder / "results") | headers(folder / "out")
    (folder / "results/evaluate/report.html").unlink()
    (folder / "results/benchmark/summary.tsv").unlink()
    targets = ["evaluate", "results/benchmark/summary.tsv"]
    blanketbench(folder, "run", *targets, "--cores", 2, "--configfile", "config.yaml")
    flags = "--outcome moss --exposure rain --dag graph.txt --hidden --first rain --learner hc-bic"
    flags += " --learner mine.py:flop"
    blanketbench(folder, "evaluate", "garden.csv", "--out=out", "--budget=quick", *flags.split())
    assert_keeps_files_and_columns(before)
