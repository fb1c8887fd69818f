"""Runs that need more than this environment. Each is chosen by its mark: see docs/workflow.md."""

import os
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor

import pytest
from running import QUICK, ROOT, TINY, blanketbench, result_tables, with_config

SMALL = TINY | {"mbr": TINY["mbr"] | {"datasets": ["zoo"]}}


@pytest.fixture
def local_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    blanketbench(folder, "run", "--cores", 2, *with_config(folder, SMALL))
    assert "results/mbr/auc.tsv" in result_tables(folder)
    return result_tables(folder)


@pytest.mark.slurm
def test_slurm_with_a_cancelled_job(tmp_path, local_tables):
    arguments = ["run", "--profile", "profiles/slurm", *with_config(tmp_path, SMALL)]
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
    assert "CANCELLED" in said and said.count("Trying to restart job") == 1
    assert said.count("has been submitted with SLURM jobid") == 5  # four long jobs, one twice
    assert result_tables(tmp_path) == local_tables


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
