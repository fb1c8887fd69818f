import re

import pandas as pd
import pytest
import yaml
from running import ROOT

from blanketbench.core.errors import InputError
from blanketbench.pipeline.fingerprint import code_fingerprint
from blanketbench.studies.config import checked_config
from blanketbench.studies.shared.verify import describe_differences
from blanketbench.studies.spec import study_specs


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sead": 1}, "unknown key sead; did you mean seed?"),
        ({"mbr": {"folds": 0}}, "mbr.folds: 0 is less than the minimum of 1"),
        ({"mbr": {"datasets": ["zooo"]}}, "mbr.datasets: unknown name 'zooo'; did you mean zoo?"),
        ({"ranking": {"noise": [1]}}, "ranking.noise.0"),
        ({"learners": {"miic": {"population": 3}}}, "unknown key learners.miic.population"),
        ({"learners": {"x": {"method": "best"}}}, "learners.x.method: unknown 'best'"),
        ({"learners": {"../x": {"method": "pc"}}}, "'../x' does not match"),
        ({"rankers": {"x": {"regressor": "absent.Model"}}}, "absent is not installed"),
        ({"validation": {"networks": ["nowhere"]}}, "validation.networks: unknown name"),
        ({"evaluate": {"table": "absent.csv"}}, "evaluate.table: there is no file absent.csv"),
    ],
)
def test_a_mistake_is_named_in_one_line(given, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        checked_config(given)
    assert "\n" not in str(caught.value)


def test_mappings_merge_lists_replace_and_text_becomes_numbers():
    config = checked_config({"ranking": {"noise": ["1e-3"]}, "mbr": {"seeds": "2"}})
    assert config["ranking"]["noise"] == [0.001] and config["ranking"]["rows"] == 250
    assert config["mbr"]["seeds"] == 2


def test_every_key_is_documented():
    manual, config = (ROOT / "config/README.md").read_text(), checked_config({})
    keys = {*config, *(key for study in study_specs() for key in config[study])}
    assert {key for key in keys if f"`{key}`" not in manual} == set()


def test_conda_has_the_same_pins():
    pins = {
        line.split(" ;")[0] for line in (ROOT / "envs/requirements.txt").read_text().split("\n")
    }
    environment = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())
    assert len(own := set(environment["dependencies"][-1]["pip"])) > 20 and own <= pins


def test_a_fingerprint_follows_a_users_imports(tmp_path):
    prints = []
    for number, helper in enumerate(["LIMIT = 1", "LIMIT = 1  # why", "LIMIT = 2"]):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "mine.py").write_text("def learn():\n    from helper import LIMIT")
        (folder / "helper.py").write_text(helper)
        prints.append(code_fingerprint(f"{folder}/mine.py:learn"))
    assert prints[0] == prints[1] != prints[2]


def test_differences_from_the_reference_ignore_order_and_timings():
    table = pd.DataFrame({"learner": ["a", "b"], "parents": 1, "auc": [0.5, 0.7], "seconds": 1.0})
    assert describe_differences(table[::-1].assign(seconds=9.0), table) == []
    assert describe_differences(table.assign(auc=[0.5, 0.6]), table) == [
        "auc: 1 of 2 rows differ, most at b 1: 0.6 against 0.7"
    ]
