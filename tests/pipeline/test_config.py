import re
import shutil
import sys
from importlib import metadata

import pandas as pd
import pytest
import yaml
from derive import derived_files
from running import ROOT, blanketbench

from blanketbench.core import versions
from blanketbench.core.digests import imported_names, syntax_tree
from blanketbench.core.errors import InputError
from blanketbench.core.versions import name_in, versions_behind
from blanketbench.learners.built_in import METHODS
from blanketbench.pipeline.config import config_schema, with_numbers
from blanketbench.pipeline.fingerprint import code_fingerprint, key_of
from blanketbench.studies.config import checked_config
from blanketbench.studies.shared.verify import describe_differences


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sead": 1}, "config: unknown key sead; did you mean seed?"),
        ({"mbr": {"folds": 0}}, "mbr.folds: 0 is less than the minimum of 1"),
        ({"mbr": {"queries": "1e9"}}, "mbr.queries: 1000000000 is more than the maximum of 10,000"),
        ({"mbr": {"seeds": True}}, "mbr.seeds: True is not a number"),
        ({"mbr": {"seeds": 2.5}}, "mbr.seeds: 2.5"),
        ({"mbr": {"parents": [1, 1]}}, "mbr.parents: 1 is listed twice"),
        ({"scenarios": {"x": {"grap": "a"}}}, "unknown key scenarios.x.grap; did you mean graph?"),
        ({"scenarios": {"x": {"gaps": [0.1, 2]}}}, "scenarios.x.gaps.1: 2 is more than"),
        ({"evaluate": {"reading": {"bin": 2}}}, "unknown key evaluate.reading.bin; did you mean"),
        ({"learners": {"consensus": {"method": "pc"}}}, "the tables use that name"),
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


@pytest.mark.parametrize("size", [10, "10"])
def test_a_size_overrules_its_default_however_it_is_spelt(size):
    defaults = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    config = checked_config(defaults, {"ranking": {"instances": {size: 1}}})
    assert config["ranking"]["instances"] == {"10": 1, "20": 3, "50": 2, "100": 1}


def test_numbers_on_the_command_line_reach_a_rankers_options():
    options = {"n_estimators": "60", "max_features": "sqrt", "bootstrap": "False", "label": "7"}
    on_command_line = {"rankers": {"rf": {"options": options.copy()}}}
    del on_command_line["rankers"]["rf"]["options"]["label"]  # so it was quoted in a file
    given = with_numbers({"rankers": {"rf": {"options": options}}}, on_command_line)
    assert checked_config(given)["rankers"]["rf"]["options"] == options | {
        "n_estimators": 60,
        "bootstrap": False,
        "max_samples": 0.3,
    }


def test_every_count_has_an_upper_limit():
    def unlimited(schema):
        if isinstance(schema, dict) and schema.get("type") == "integer":
            return int("maximum" not in schema)
        parts = schema.values() if isinstance(schema, dict) else schema
        return sum(map(unlimited, parts)) if isinstance(schema, dict | list) else 0

    assert unlimited(config_schema().json_schema()) == 1  # the seed


@pytest.mark.parametrize("name", derived_files())
def test_a_derived_file_is_up_to_date(name):
    assert (ROOT / name).read_text() == derived_files()[name], "run scripts/derive.py"


def test_every_library_that_we_import_is_in_the_conda_environment_and_in_the_key():
    trees = [syntax_tree(path.read_bytes()) for path in (ROOT / "src").rglob("*.py")]
    tops = {name.partition(".")[0] for tree in trees for name in imported_names(tree)}
    peers = {method.needs.module for method in METHODS.values() if method.needs}
    lent = {"blanketbench", "snakemake_interface_logger_plugins"}
    pins = yaml.safe_load((ROOT / "envs/environment.yaml").read_text())["dependencies"][-1]["pip"]
    providers = metadata.packages_distributions()
    for top in tops - peers - lent - sys.stdlib_module_names:
        (installed,) = set(map(name_in, providers[top]))
        assert installed in map(name_in, pins), top
        assert f"{installed}=={metadata.version(installed)}" in versions_behind(top), top


def test_a_librarys_version_is_a_part_of_the_keys_that_it_can_move(monkeypatch):
    def keys():
        code_fingerprint.cache_clear()
        return [key_of(f"blanketbench.{name}") for name in ("analysis.answer", "analysis.learning")]

    before, installed = keys(), versions._installed
    for library in ("lightgbm", "statsmodels"):
        monkeypatch.setattr(
            versions,
            "_installed",
            lambda name, one=library: ("0", []) if name == one else installed(name),
        )
        assert [old == new for old, new in zip(before, keys(), strict=True)] == [False, True]
        assert library in versions.installed_versions()
    code_fingerprint.cache_clear()


TOY = """
import inspect, blanketbench as bb
from blanketbench.studies.config import checked_config
study = bb.evaluate("t.csv", budget="quick", cores=1, learners=["k2"], toy="7", out="out")
print(*(one._findings.answers.question.toy for one in (study.ask(toy=8), bb.load("out"))))
print("toy" in inspect.signature(bb.effect).parameters, "toy : A toy." in bb.evaluate.__doc__)
print(checked_config({})["evaluate"]["toy"], "  toy: 7" in open("out/config.yaml").read())
"""


def test_one_declaration_makes_a_flag_a_keyword_and_a_config_key(tmp_path, zoo):
    for part in ("src", "config"):
        shutil.copytree(ROOT / part, tmp_path / part)
    with (tmp_path / "src/blanketbench/effects/question.py").open("a") as question:
        question.write('    toy: Annotated[int, Option("A toy", least=1, most=9)] = 3\n')
    zoo.iloc[:, :4].to_csv(tmp_path / "t.csv", index=False)
    code = {"PYTHONPATH": str(tmp_path / "src")}
    said = blanketbench(tmp_path, "-c", TOY, program=sys.executable, **code).stdout
    assert said.split() == ["8", "7", "True", "True", "3", "True"]
    said = blanketbench(
        tmp_path, "evaluate", "t.csv", "--out=o", "--toy=10", status=2, **code
    ).stderr
    assert said == "error: --toy: 10 is more than the maximum of 9\n"


def test_differences_from_the_reference_ignore_order_and_timings():
    table = pd.DataFrame({"learner": ["a", "b"], "parents": 1, "auc": [0.5, 0.7], "seconds": 1.0})
    assert describe_differences(table[::-1].assign(seconds=9.0), table) == []
    assert describe_differences(table.assign(auc=[0.5, 0.6]), table) == [
        "auc: 1 of 2 rows differ, most at b 1: 0.6 against 0.7"
    ]
