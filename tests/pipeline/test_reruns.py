"""A job starts again when, and only when, something that it uses has changed."""

import copy
import os
import random
import re
import shutil

import pytest
from running import ROOT, TINY, blanketbench, planned_jobs, result_tables, with_config

LEARNERS = ("k2ga-small", "k2ga-large")
MINE = """
import helper
def learn(frame, seed):
    open("calls", "a").write("x")
    return [(frame.columns[{source}], frame.columns[helper.TARGET])]
"""


def learning(datasets=("zoo", "sonar"), learners=LEARNERS, k=1):
    """The jobs that learn these graphs, and all that use them."""
    stages = ["mbr/graphs/{}/k{}/0-21", "mbr/roc/{}/k{}"]
    pairs = [f"{dataset}/{learner}" for dataset in datasets for learner in learners]
    return {
        "mbr/auc",
        "mbr/figures",
        *(stage.format(pair, k) for stage in stages for pair in pairs),
    }


def binning(dataset):
    return {f"mbr/binned/{dataset}", f"mbr/probes/{dataset}/k1"}


class Project:
    """A finished run, with its own copy of the code."""

    def __init__(self, folder):
        self.code, self.folder = folder / "code", folder / "run"
        for part in (
            "src",
            "workflow",
            "config",
            "envs",
            "profiles",
            "resources",
            "results/reference",
        ):
            shutil.copytree(ROOT / part, self.code / part)
        self.folder.mkdir()
        write_learner(self.folder, 0, 1)
        self.run(TINY, "--cores", 2)

    def run(self, config, *arguments):
        given = with_config(self.folder, config)
        done = blanketbench(
            self.folder, "run", *arguments, *given, PYTHONPATH=str(self.code / "src")
        )
        return done.stdout + done.stderr

    def reruns(self, config=TINY, *targets):
        output = self.run(config, *targets, "--dry-run")
        assert "Nothing to be done" in output or planned_jobs(output)
        jobs = planned_jobs(output)
        assert ("index" in jobs) == bool(jobs and not targets)  # the page follows any change
        return jobs - {"index"}

    def reruns_after_edit(self, module, old, new, *arguments):
        path = self.code / "src" / "blanketbench" / module
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        try:
            return self.reruns(*arguments)
        finally:
            path.write_text(original)


def write_learner(folder, source, target):
    (folder / "mine.py").write_text(MINE.format(source=source))
    (folder / "helper.py").write_text(f"TARGET = {target}")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("reruns"))


def changed(section, key, value, config=TINY):
    config = copy.deepcopy(config)
    config.setdefault(section, {})[key] = value
    return config


def test_nothing_changed(project):
    assert project.reruns() == set()


def test_a_copy_without_snakemakes_own_folder(project, tmp_path):
    other = copy.copy(project)
    other.folder = tmp_path / "copy"
    shutil.copytree(project.folder, other.folder, ignore=shutil.ignore_patterns(".snakemake"))
    assert other.reruns() == set()
    assert "ranking/tables" in other.reruns(changed("ranking", "rows", 40))


def test_every_file_touched(project):
    # Results last to first, so that every input is newer than what was made from it.
    results = sorted((project.folder / "results").rglob("*"), key=os.path.getmtime, reverse=True)
    moment = results[0].stat().st_mtime
    for later, path in enumerate([*results, *(project.code / "src").rglob("*")], 1):
        os.utime(path, (moment + later / 1000,) * 2)
    assert project.reruns() == set()


def test_config_keys_reordered(project):
    def reordered(value):
        is_mapping = isinstance(value, dict)
        return {key: reordered(value[key]) for key in reversed(value)} if is_mapping else value

    assert project.reruns(reordered(TINY)) == set()


def test_sonars_bins(project):
    expected = binning("sonar") | learning(["sonar"]) | {"mbr/provenance"}
    assert project.reruns(changed("datasets", "sonar", {"bins": 4})) == expected


@pytest.mark.parametrize(
    "settings",
    [{"generations": 2, "population": 4}, {"generations": 3, "population": 2}],
    ids=["population", "two settings swap values"],
)
def test_one_learners_settings(project, settings):
    expected = learning(learners=["k2ga-small"]) | {"mbr/provenance"}
    assert project.reruns(changed("learners", "k2ga-small", settings)) == expected


def test_one_more_table(project):
    expected = {"datasets/lymphography", "mbr/provenance"}
    expected |= binning("lymphography") | learning(["lymphography"])
    assert project.reruns(changed("mbr", "datasets", ["zoo", "sonar", "lymphography"])) == expected


def test_an_edit_to_plotting_code(project):
    expected = {"mbr/figures", "ranking/tables"}
    assert project.reruns_after_edit("report/style.py", "dpi=160", "dpi=200") == expected


def test_an_edit_to_the_k2_score(project):
    edit = "learners/k2ga/score.py", "SCALE = ", "SCALE = 2 * "
    assert project.reruns_after_edit(*edit) == learning()


def test_an_edit_to_a_comment(project):
    edit = "rankers/impact.py", "  # so that", "  # in order that"
    assert project.reruns_after_edit(*edit) == set()


def test_an_edit_to_the_posterior_reruns_no_other_learner(project):
    study = {"networks": ["asia"], "rows": [50], "repeats": 1, "folds": 2, "probes": 2}
    config = TINY | {"validation": study | {"learners": ["hc-bic"], "twins": 1}}
    target = "results/validation/advice/asia/0-0.npz"
    project.run(config, target, "--cores", 2)
    for module in ("posterior/misspecification.py", "posterior/posterior.py"):
        edit = module, "\n\nimport numpy", "\n\nimport os\nimport numpy"
        assert project.reruns_after_edit(*edit, config, target) == {"validation/advice/asia/0-0"}


SMALL = {
    "resamples": 20,
    "learners": {"mine": {"function": "mine.py:learn"}},
    "mbr": {"datasets": ["zoo"], "learners": ["mine"], "parents": [1], "queries": 1}
    | {"folds": 1, "seeds": 2},
    "benchmark": {"scenarios": ["skewed"], "rows": [30], "repeats": 1, "learners": ["mine"]},
}
TABLES = ["results/mbr/auc.tsv", "results/benchmark/accuracy.tsv"]


def run_small(folder, config, targets=TABLES):
    """The learner's calls."""
    (folder / "calls").write_text("")
    blanketbench(folder, "run", *targets, "--cores", 2, *with_config(folder, config))
    return len((folder / "calls").read_text())


@pytest.mark.long
def test_going_back_computes_nothing_again_until_the_folder_is_cleaned(tmp_path):
    write_learner(tmp_path, 0, 1)
    other = changed("mbr", "folds", 2, changed("benchmark", "repeats", 2, SMALL))
    assert run_small(tmp_path, SMALL) == 11 * 2 + 1
    assert run_small(tmp_path, other) == 11 * 2 * 2 + 1  # the first repeat is kept
    assert run_small(tmp_path, SMALL) == 0
    (tmp_path / "results/benchmark/graphs/notes.txt").write_text("mine")
    listed = blanketbench(tmp_path, "clean", "--dry-run").stdout
    assert "graphs/skewed/mine/0-1.tsv" in listed and "0-0" not in listed
    assert re.fullmatch(r"Removed \d+ files of .* MB.\n", blanketbench(tmp_path, "clean").stdout)
    assert (tmp_path / "results/benchmark/graphs/notes.txt").exists()
    said = blanketbench(tmp_path, "run", *TABLES, "-n", *with_config(tmp_path, SMALL)).stdout
    assert "Nothing to be done" in said
    assert run_small(tmp_path, other, TABLES[:1]) == 11 * 2 * 2


@pytest.mark.long
def test_growth_computes_only_what_is_new(tmp_path):
    write_learner(tmp_path, 0, 1)
    config = changed("mbr", "queries", 4, SMALL)
    assert run_small(tmp_path, config) == 44 * 2 + 1
    for section, key, value, new in [
        ("mbr", "seeds", 3, 44),
        ("mbr", "queries", 8, 44 * 3),
        ("benchmark", "rows", [20, 30], 1),
        ("mbr", "batch", 50, 0),
    ]:
        config = changed(section, key, value, config)
        assert run_small(tmp_path, config, [TABLES[section != "mbr"]]) == new, key


@pytest.mark.long
def test_after_random_edits_the_tables_are_a_fresh_runs(tmp_path):
    rng, config, used = random.Random(0), SMALL, tmp_path / "used"
    used.mkdir()
    settings = [("mbr", "folds"), ("mbr", "seeds"), ("mbr", "queries"), ("benchmark", "repeats")]
    for _ in range(3):
        for section, key in rng.sample(settings, 2):
            config = changed(section, key, rng.choice([1, 2]), config)
        config = changed("benchmark", "rows", rng.sample([30, 40, 50], 2), config)
        columns = rng.choice([0, 1]), rng.choice([2, 3])
        write_learner(used, *columns)
        if rng.random() < 0.5:
            shutil.rmtree(used / ".snakemake", ignore_errors=True)
        run_small(used, config)
    (fresh := tmp_path / "fresh").mkdir()
    write_learner(fresh, *columns)
    run_small(fresh, config)
    expected, found = result_tables(fresh), result_tables(used)
    assert len(expected) > 10 and expected == {name: found.get(name) for name in expected}
