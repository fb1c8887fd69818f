"""Runs that need more than this environment. Each is chosen by its mark: see docs/workflow.md."""

import json
import os
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from running import QUICK, ROOT, TINY, blanketbench, planned_jobs, result_tables, with_config
from tables import draw

SMALL = TINY | {"mbr": TINY["mbr"] | {"datasets": ["zoo"]}}


@pytest.fixture
def local_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    blanketbench(folder, "run", "--cores", 2, *with_config(folder, SMALL))
    assert "results/mbr/auc.tsv" in result_tables(folder)
    return result_tables(folder)


@pytest.fixture
def profile(tmp_path_factory):
    """The shipped one, but quick to look for finished jobs."""
    settings = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    folder = tmp_path_factory.mktemp("profile")
    settings |= {"slurm-init-seconds-before-status-checks": 2, "local-cores": 2}
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    return folder


@pytest.mark.slurm
def test_the_quick_config_under_slurm_with_a_cancelled_job(tmp_path_factory, tmp_path, profile):
    arguments = ["run", "--profile", profile, *QUICK]
    with ThreadPoolExecutor() as pool:
        run, ours = pool.submit(blanketbench, tmp_path, *arguments), []
        while not ours and not run.done():
            time.sleep(0.2)
            running = ["squeue", "--noheader", "--states", "R", "--format", "%i %Z"]
            queue = subprocess.check_output(running, text=True).splitlines()
            ours = [line.split()[0] for line in queue if line.endswith(str(tmp_path))]
        assert ours, run.result().stderr
        subprocess.run(["scancel", ours[0]], check=True)
        said = run.result().stderr
    assert "CANCELLED" in said and said.count("Trying to restart job") >= 1
    assert said.count("has been submitted with SLURM jobid") == 4  # three groups, one twice
    blanketbench(local := tmp_path_factory.mktemp("local"), "run", "--cores", 2, *QUICK)
    assert result_tables(tmp_path) == result_tables(local)


@pytest.mark.slurm
def test_evaluate_under_slurm_spares_the_same_learners(tmp_path, profile):
    draw(3000, 0, variables=20, mechanism="mixed")[0].to_csv(tmp_path / "t.csv", index=False)
    arguments = ["evaluate", "t.csv", "--budget=quick", "--learner=orders", "--learner=hc-bic"]
    blanketbench(tmp_path, *arguments, "--out=there", "--profile", profile)
    blanketbench(tmp_path, *arguments, "--out=here")
    assert "not run on the probes" in (tmp_path / "here/scores.tsv").read_text()
    for path in (tmp_path / "here").glob("graphs/*.tsv"):
        assert path.read_bytes() == (tmp_path / "there/graphs" / path.name).read_bytes()
    for path in (tmp_path / "here").glob("*.tsv"):
        assert path.read_bytes() == (tmp_path / "there" / path.name).read_bytes()


OWN = """
import sys, importlib.util
def learn(frame, seed, which):
    assert sys.version_info[:2] == (3, 12) and not importlib.util.find_spec("blanketbench")
    return [(frame.columns[which], frame.columns[0])]
"""


@pytest.mark.conda
def test_a_learner_runs_in_its_own_environment_whose_versions_count(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    (tmp_path / "own.sh").write_text(
        "python -c \"import pandas, sys; assert sys.version[2:4] == '12'\" && touch $1"
    )
    (tmp_path / "own.yaml").write_text(
        "channels: [conda-forge]\ndependencies: [python=3.12, pandas]"
    )
    own = {
        "function": {"function": "own.py:learn", "which": 1, "conda": "own.yaml"},
        "command": {"command": "sh own.sh {edges}", "conda": "own.yaml"},
    }
    config = {"learners": own, "mbr": SMALL["mbr"] | {"learners": [*own], "queries": 1}}
    arguments = ["run", "mbr", "--cores", 2, *with_config(tmp_path, config)]
    cache = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    blanketbench(tmp_path, *arguments, **cache)
    provenance = json.loads((tmp_path / "results/mbr/provenance.json").read_text())
    assert provenance["environments"]["function"]["python"].startswith("3.12")
    assert "Nothing to be done" in blanketbench(tmp_path, *arguments, "-n", **cache).stdout
    next(tmp_path.glob("cache/blanketbench/conda/*/conda-meta")).joinpath("new-1-0.json").touch()
    planned = planned_jobs(blanketbench(tmp_path, *arguments, "-n", **cache).stdout)
    assert {"mbr/provenance", *(f"mbr/graphs/zoo/{name}/k1/0-10" for name in own)} <= planned


@pytest.mark.conda
def test_conda(tmp_path, local_tables):
    arguments = ["run", "--cores", 2, *with_config(tmp_path, SMALL), "--sdm", "conda"]
    (tmp_path / "where.py").write_text(
        "import sys\ndef learn(frame, seed):\n    assert '.snakemake' in sys.prefix\n    return []"
    )
    blanketbench(tmp_path, *arguments)
    assert result_tables(tmp_path) == local_tables
    witness = ["--config", "learners={where: {function: 'where.py:learn'}}", "--"]
    blanketbench(tmp_path, *arguments, *witness, "results/mbr/graphs/zoo/where/k1/0-21.npz")


@pytest.mark.git_install
def test_an_install_from_a_git_address(tmp_path):
    home, folder = tmp_path / "environment", tmp_path / "my study"
    venv.create(home, with_pip=True)
    pins = ["--constraint", ROOT / "envs/requirements.txt"]
    subprocess.run([home / "bin/pip", "install", *pins, f"git+{ROOT.as_uri()}"], check=True)
    folder.mkdir()
    path = os.environ["PATH"].replace(os.fspath(sys.prefix), "/nowhere")
    blanketbench(folder, "run", "--cores", 2, *QUICK, program=home / "bin/blanketbench", PATH=path)
    assert {"results/mbr/auc.tsv", "results/ranking/quality.tsv"} <= result_tables(folder).keys()
