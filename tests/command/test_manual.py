"""The manual's examples run as they are written."""

import doctest
import inspect
import re
import shlex
import tomllib

import pandas as pd
import yaml
from running import ROOT, blanketbench, planned_jobs

import blanketbench as bb


def test_the_references_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs/reference.md"), module_relative=False)
    assert not failed and tried > 30
    public = [getattr(bb, name) for name in bb.__all__]
    public += [own for name, own in inspect.getmembers(bb.Study, callable) if name[0] != "_"]
    assert [own.__name__ for own in public if ">>>" not in own.__doc__] == []


def test_getting_started_adds_a_setting_and_a_learner(tmp_path):
    page = (ROOT / "docs/start.md").read_text()
    for name, code in re.findall(r"```\w+\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code)
    command = shlex.split(re.findall(r"^snakemake (.*mine.yaml)$", page, re.MULTILINE)[-1])
    assert "ranking/tables" in planned_jobs(blanketbench(tmp_path, "run", "-n", *command).stdout)
    blanketbench(tmp_path, "run", "results/mbr/roc/zoo/pairs/k1/scores.tsv", *command)
    assert pd.read_csv(tmp_path / "results/mbr/records/zoo/pairs/k1.tsv", sep="\t")["score"].any()


def test_every_link_of_the_manual_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"]:
        for target in re.findall(r'(?:\]\(|src=")(?!http)([^\s")]+)', page.read_text()):
            file, _, anchor = target.partition("#")
            path = page.parent / file if file else page
            assert path.exists(), (page.name, target)
            titles = re.findall(r"^#+ (.+)", path.read_text(), re.M) if anchor else []
            anchors = [re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in titles]
            assert not anchor or anchor in anchors, (page.name, target)


def test_the_citation_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version
