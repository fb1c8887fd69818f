"""A job reruns when, and only when, something that it uses has changed."""

import copy
import os
import shutil

import pytest
from running import ROOT, TINY, blanketbench, planned_jobs, with_config

LEARNERS = ("k2ga-small", "k2ga-large")
MBR_SUMMARIES = {"mbr/auc", "mbr/figures/detection", "mbr/figures/differences"}
RANKING_PLOTS = {f"ranking/figures/{name}" for name in ("variables", "noise", "published")}


def learning(datasets=("zoo", "sonar"), learners=LEARNERS, k=1):
    """The jobs that learn these graphs, and all that use them."""
    stages = ["graphs/{}/k{}/0-21", "records/{}/k{}", "roc/{}/k{}", "figures/roc/{}"]
    pairs = [f"{dataset}/{learner}" for dataset in datasets for learner in learners]
    return MBR_SUMMARIES | {"mbr/" + stage.format(pair, k) for stage in stages for pair in pairs}


def binning(dataset):
    return {f"mbr/binned/{dataset}", f"mbr/folds/{dataset}", f"mbr/probes/{dataset}/k1"}


class Project:
    """A finished run, with its own copy of the code."""

    def __init__(self, folder):
        self.code, self.folder = folder / "code", folder / "run"
        for part in ("src", "workflow", "config", "envs", "profiles", "resources"):
            shutil.copytree(ROOT / part, self.code / part)
        self.folder.mkdir()
        (self.folder / "mine.py").write_text("def learn(frame, seed):\n    return []\n")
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

    def reruns_after_edit(self, module, old, new):
        path = self.code / "src" / "blanketbench" / module
        original = path.read_text()
        assert old in original
        path.write_text(original.replace(old, new, 1))
        try:
            return self.reruns()
        finally:
            path.write_text(original)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("reruns"))


def changed(section, key, value):
    config = copy.deepcopy(TINY)
    config.setdefault(section, {})[key] = value
    return config


def test_nothing_changed(project):
    assert project.reruns() == set()


def test_every_file_touched(project):
    # Results last to first, so that every input is newer than what was made from it.
    results = sorted((project.folder / "results").rglob("*"), key=os.path.getmtime, reverse=True)
    moment = results[0].stat().st_mtime
    for later, path in enumerate([*results, *project.code.rglob("*")], 1):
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
    expected = {"datasets/lymphography", "mbr/table1", "mbr/provenance"}
    expected |= binning("lymphography") | learning(["lymphography"])
    assert project.reruns(changed("mbr", "datasets", ["zoo", "sonar", "lymphography"])) == expected


def test_one_more_k(project):
    expected = {"mbr/probes/zoo/k2", "mbr/probes/sonar/k2", "mbr/provenance"} | learning(k=2)
    assert project.reruns(changed("mbr", "parents", [1, 2])) == expected


def test_one_more_noise_level(project):
    new = "linear/d6/noise0.2/0"
    expected = {
        f"ranking/{s}/{new}/{r}" for s in ("relevance", "scores") for r in ("lr", "additive")
    }
    expected |= {f"ranking/systems/{new}", "ranking/quality", "ranking/sortability"}
    expected |= RANKING_PLOTS | {"ranking/provenance"}
    assert project.reruns(changed("ranking", "noise", [0.1, 0.2])) == expected


def test_an_edit_to_plotting_code(project):
    expected = {job for job in learning() if "/figures/" in job}
    expected |= RANKING_PLOTS | {"ranking/figures/network"}
    assert project.reruns_after_edit("report/style.py", "dpi=160", "dpi=200") == expected


def test_an_edit_to_the_k2_score(project):
    assert (
        project.reruns_after_edit("learners/k2ga/score.py", "SCALE = ", "SCALE = 2 * ")
        == learning()
    )


def test_an_edit_to_a_comment(project):
    assert (
        project.reruns_after_edit("rankers/impact.py", "  # so that", "  # in order that") == set()
    )


def test_an_edit_to_a_users_learner(project):
    config = changed("learners", "mine", {"function": "mine.py:learn"})
    ours, theirs = (f"results/mbr/graphs/zoo/{name}/k1/0-21.npz" for name in ("k2ga-small", "mine"))
    project.run(config, theirs, "--cores", 1)
    assert project.reruns(config, ours, theirs) == set()
    (project.folder / "mine.py").write_text("def learn(frame, seed):\n    return ()\n")
    os.utime(project.folder / "mine.py", (0, 0))  # as when an older version is put back
    assert project.reruns(config, ours, theirs) == {"mbr/graphs/zoo/mine/k1/0-21"}
