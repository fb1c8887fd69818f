"""The quick config, from start to end, under everything that must not change its tables."""

import contextlib
import fcntl
import html
import io
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
import venv
from importlib import metadata
from itertools import product

import pandas as pd
import psutil
import pytest
import yaml
from matplotlib.image import imread
from running import (
    BLANKETBENCH,
    QUICK,
    ROOT,
    TINY,
    blanketbench,
    planned_jobs,
    result_tables,
    with_config,
)

STUDIES = ["all", "questions", "readings", "validation", "guided", "benchmark"]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    done = blanketbench(folder, "run", *STUDIES, "--cores", 1, *QUICK, PYTHONHASHSEED="1")
    assert f"The results are at {folder / 'results/index.html'}" in done.stderr
    return folder


@pytest.fixture
def installed(tmp_path):
    """The command from a wheel, in an environment that borrows only our dependencies."""
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    home = tmp_path / "an environment"
    venv.create(home, with_pip=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run(
        [home / "bin/python", "-m", "pip", "install", "--no-index", "--no-deps", wheel], check=True
    )
    packages = next(home.glob("lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    where = blanketbench(
        tmp_path, "-c", "import blanketbench as b; print(b)", program=home / "bin/python"
    )
    assert "an environment" in where.stdout
    return home / "bin/blanketbench"


def interrupt(command, folder, pause, how):
    """Stop a run `pause` seconds after its first job starts."""
    with (folder / "output.txt").open("w") as output:
        run = subprocess.Popen(
            command,
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
            # Tests that a script starts in the background inherit an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    while "Execute" not in (folder / "output.txt").read_text():
        assert run.poll() is None, (folder / "output.txt").read_text()
        time.sleep(0.05)
    time.sleep(pause)
    assert run.poll() is None, (folder / "output.txt").read_text()
    jobs = psutil.Process(run.pid).children(recursive=True)
    if how == "Ctrl-C":
        os.killpg(run.pid, signal.SIGINT)
    else:
        run.kill()
        for job in jobs if how == "kill everything" else []:
            with contextlib.suppress(psutil.NoSuchProcess):
                job.kill()
    assert run.wait(120) != 0


def test_plain_snakemake_in_a_checkout_plans_both_papers_at_full_scale(tmp_path):
    for name in ("Snakefile", "workflow", "profiles", "config"):
        (tmp_path / name).symlink_to(ROOT / name)
    said = blanketbench(tmp_path, "-m", "snakemake", "--dry-run", program=sys.executable).stdout
    assert "results/mbr/auc.tsv" in said and "results/ranking/quality.tsv" in said
    batches = [job for job in planned_jobs(said) if job.startswith("mbr/graphs/")]
    assert len(batches) * 220 * 5 * 10 == 990_000


def test_the_targets_are_what_a_user_would_ask_for(tmp_path):
    lines = blanketbench(tmp_path, "run", "--list-target-rules").stdout.splitlines()
    others = [
        "mbr",
        "ranking",
        "real",
        "evaluate",
        "verify",
        "confirm",
        "reference",
        "tabulate_auc",
    ]
    assert [line.partition(" (")[0] for line in lines] == sorted(STUDIES + others)


def test_the_public_tables_have_their_columns(plain):
    for name, columns in {
        "mbr/auc": "dataset learner parents runs auc auc_low auc_high strict_auc published",
        "ranking/quality": "system variables noise ranker measure mean sd instances published",
        "validation/regret": "network rows repeat rule regret",
        "guided/accuracy": "system variables noise learner skeleton_f1 seconds",
        "benchmark/accuracy": "scenario variables rows repeat learner status arrow_f1 shd aid",
    }.items():
        assert set(columns.split()) <= set(pd.read_csv(plain / f"results/{name}.tsv", sep="\t"))
    areas = pd.read_csv(plain / "results/mbr/auc.tsv", sep="\t")
    assert areas["runs"].tolist() == [11 * 4 * 2 * 2] * 4 and (areas["auc"] > 0.6).all()


@pytest.mark.parametrize(
    ("studies", "kills"), [(["mbr"], 1), pytest.param(STUDIES, 5, marks=pytest.mark.long)]
)
def test_same_tables_from_a_wheel_on_two_cores_in_other_batches_through_kills(
    plain, installed, tmp_path, monkeypatch, studies, kills
):
    folder = tmp_path / "my study"
    folder.mkdir()
    monkeypatch.setenv("PYTHONHASHSEED", "2")
    arguments = ["run", *studies, "--cores", "2", *QUICK, "--config", "mbr={batch: 25}"]
    moments = random.Random(0)
    for how in ["kill everything", "kill Snakemake alone"] * kills + ["Ctrl-C"]:
        interrupt([installed, *arguments], folder, moments.uniform(0, 3), how)
    blanketbench(folder, *arguments, program=installed)
    assert (folder / "results/mbr/graphs/zoo/k2ga-small/k2/25-43.npz").exists()
    found, expected = result_tables(folder), result_tables(plain)
    assert len(found) > 10 and found == {name: expected.get(name) for name in found}


def cluster_flags():
    """The Slurm profile's sizes, for a cluster that a script stands in for."""
    profile = yaml.safe_load((ROOT / "profiles/slurm/config.yaml").read_text())
    groups = [f"{name}={size}" for name, size in profile["group-components"].items()]
    script = ROOT / "tests/pipeline/elsewhere.sh"
    return [
        *("--executor=cluster-generic", "--jobs=2", f"--cores={profile['cores']}"),
        *(f"--cluster-generic-{kind}-cmd={script} {kind}" for kind in ("submit", "status")),
        *("--group-components", *groups, "--seconds-between-status-checks=1"),
    ]


def test_the_quick_config_needs_no_shared_folder(plain, tmp_path):
    front = tmp_path / "front"  # as a clone: Snakemake sends git's files to each job
    for name in ("workflow", "profiles", "config"):
        shutil.copytree(ROOT / name, front / name)
    shutil.copy(ROOT / "Snakefile", front)
    subprocess.run("git init -q && git add .", shell=True, cwd=front, check=True)
    stored = ["--default-storage-provider=fs", f"--default-storage-prefix={tmp_path}"]
    flags = [*cluster_flags(), *stored, "--shared-fs-usage=none", "--job-deploy-sources", *QUICK]
    assert "run snakemake in a clone" in blanketbench(front, "run", *flags, status=2).stderr

    def snakemake(*more):
        return blanketbench(front, "-m", "snakemake", *flags, *more, program=sys.executable).stdout

    snakemake()
    assert [path.read_text() for path in front.glob("*.status")] == ["success\n"] * 3
    found, expected = result_tables(tmp_path), result_tables(plain)
    assert len(found) > 40 and found == {name: expected[name] for name in found}
    assert "Holness&#39;s Figure" in (tmp_path / "results/index.html").read_text()
    assert "Nothing to be done" in snakemake("--dry-run")
    changed = snakemake("--dry-run", "--config", "rankers={rf: {options: {n_estimators: 3}}}")
    assert (
        "/rf/0-0.log" in changed
        and "/lr/0-0.log" not in changed
        and "k2ga" not in changed.partition("rule all")[0]
    )
    shutil.rmtree(front / ".snakemake")
    assert "/lr/0-0.log" in snakemake("--dry-run")


def test_both_papers_are_few_cluster_jobs_and_a_slow_learner_asks_for_its_time(tmp_path):
    said = blanketbench(tmp_path, "run", *cluster_flags(), "--dry-run").stdout
    assert (
        5
        < said.count("Group job")
        + len(re.findall(r"^rule (learn_graphs|rank_variables)", said, re.M))
        <= 60
    )
    slow = "mbr={datasets: [sonar], learners: [pgmpy-hc], parents: [1], queries: 2}"
    said = blanketbench(tmp_path, "run", "mbr", *cluster_flags(), "-n", "--config", slow).stdout
    seconds = pd.read_csv(ROOT / "resources/costs.tsv", sep="\t", index_col=0)["sonar_seconds"]
    minutes = list(map(int, re.findall(r"runtime=(\d+)", said)))
    assert sum(minutes) > 22 * 50 * seconds["pgmpy-hc"] / 60 and max(minutes) < 240
    assert "Group job" not in said


def test_the_results_page_shows_the_tables_beside_it(plain, browser):
    page, complaints, requests = browser.new_page(), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto((plain / "results/index.html").as_uri())
    assert page.locator("section").count() == page.locator(".smaller").count() == 7
    for table in page.locator("table[data-file]").all():
        stored = pd.read_csv(plain / "results" / table.get_attribute("data-file"), sep="\t")
        rows = table.evaluate("t => [...t.rows].map(r => [...r.cells].map(c => c.textContent))")
        shown = pd.read_csv(io.StringIO("\n".join(map("\t".join, rows))), sep="\t")
        shown.columns = stored.columns
        pd.testing.assert_frame_equal(shown, stored, check_exact=False, atol=0.00051)
    areas = pd.read_csv(plain / "results/mbr/auc.tsv", sep="\t")
    claims = page.locator("#mbr .findings-table tbody tr").all_inner_texts()
    assert f"averages {areas['strict_auc'].mean():.2f}" in claims[0]
    assert "lymphography" in claims[2] and "Untested" in claims[2]
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.locator("#mbr .findings-table td").first.bounding_box()["width"] > 300
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert complaints == [] and [url for url in requests if url[:5] != "data:"] == [page.url]


@pytest.mark.long
def test_the_page_has_both_papers_and_says_what_was_changed(tmp_path):
    config = TINY | {"mbr": TINY["mbr"] | {"datasets": ["zoo", "lymphography", "sonar"]}}
    systems = {"systems": ["linear", "gp"], "instances": 5, "rankers": ["lr", "rf"]}
    config |= {"ranking": TINY["ranking"] | systems}
    config |= {"rankers": {"rf": {"options": {"n_estimators": 1}}}}
    blanketbench(tmp_path, "run", "--cores", 2, *with_config(tmp_path, config))
    page = html.unescape((tmp_path / "results/index.html").read_text())
    for number in range(6, 12):
        assert re.search(rf'<img alt="Holness\'s Figure {number}: [^>]+base64,\w', page)
    for author, number in product(["Holness", "Kronberger"], [1, 2]):
        assert re.search(rf"<h3>{author}'s Table {number}: .+\n.+<table", page)
    crippled = "rankers.rf.options.n_estimators is 1, not 50"
    assert f"<li>{crippled}</li>" in page and "<code>rf</code>: a random forest" in page
    assert re.search(f"Linear regression works.+with changed settings.+{crippled}", page)
    assert f"Blanketbench {metadata.version('blanketbench')} made it" in page


def test_no_figure_runs_off_its_page(plain):
    pictures = list(plain.glob("results/*/figures/**/*.png"))
    assert len(pictures) >= 10
    for path in pictures:
        pixels = imread(path)
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 1, path


def test_verify_says_what_differs(plain):
    said = blanketbench(plain, "run", "verify", "--cores", 1, *QUICK).stdout
    assert "config.mbr.queries is 4; the reference has 100" in said
    assert "runs: 4 of 4 rows differ" in said and "14 rows only in the reference" in said


def test_the_report_is_one_offline_page(plain):
    blanketbench(plain, "run", *STUDIES, "--report", "report.html", *QUICK)
    page = (plain / "report.html").read_text()
    for category in ("Markov blanket retrieval", "relevance rankings", "picks the right learner"):
        assert category in page
    assert not re.search(r"<(script|link|img)[^>]*(src|href)=.https?:", page)


def test_a_full_disk_leaves_no_output_and_the_same_command_resumes(tmp_path):
    target = "results/datasets/sonar.tsv"  # 87 kB
    arguments = ["run", target, "--cores", "1"]
    limited = ["-c", 'ulimit -f 60; exec "$@"', "bash", BLANKETBENCH, *arguments]
    assert "File too large" in blanketbench(tmp_path, *limited, program="bash", status=1).stderr
    assert not (tmp_path / target).exists()
    blanketbench(tmp_path, *arguments)
    assert (tmp_path / target).read_bytes() == (ROOT / "resources/uci/sonar.tsv").read_bytes()


def test_a_second_live_run_is_refused(tmp_path):
    (tmp_path / ".snakemake").mkdir()
    with (tmp_path / ".snakemake/run.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        done = blanketbench(tmp_path, "run", "--cores", 1, *with_config(tmp_path, TINY), status=2)
    assert "another run is already working" in done.stderr
    assert not list(tmp_path.glob("results/**/*.tsv"))


def test_a_bad_key_gets_one_line(tmp_path):
    given = with_config(tmp_path, {"mbr": {"querys": 3}})
    said = blanketbench(tmp_path, "run", "--cores", 1, *given, status=2).stderr
    assert "error: config: unknown key mbr.querys; did you mean queries?" in said
    assert "Traceback" not in said and not (tmp_path / "results").exists()


DERIVED = """
use rule plant_probes from blanketbench as other_probes with:
    output: probes="results/other/{dataset}/k{parents}.npz"
    log: "logs/other/{dataset}/k{parents}.log"
    params: seed=7
"""


def test_another_workflow_can_use_ours_as_a_module(tmp_path):
    shutil.copy(ROOT / "examples/module.smk", tmp_path / "Snakefile")
    (tmp_path / "blanketbench").symlink_to(ROOT)
    with (tmp_path / "Snakefile").open("a") as snakefile:
        snakefile.write(DERIVED)
    blanketbench(tmp_path, "-m", "snakemake", "--cores", 1, program=sys.executable)
    again = blanketbench(tmp_path, "-m", "snakemake", "--dry-run", program=sys.executable)
    assert "Nothing to be done" in again.stdout
    assert (tmp_path / "mine.txt").read_text().startswith("dataset\tlearner\tparents")


def test_the_test_cluster_leaves_an_existing_slurm_alone(tmp_path):
    (tmp_path / "slurm.conf").write_text("mine")
    script, settings = ROOT / "scripts/with_slurm.sh", {"SLURM_SETTINGS_FOLDER": str(tmp_path)}
    assert "refusing" in blanketbench(tmp_path, "true", program=script, status=1, **settings).stderr
    assert (tmp_path / "slurm.conf").read_text() == "mine"
