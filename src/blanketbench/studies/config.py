"""A config, with the names that each study selects checked before any job starts."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from blanketbench.core.errors import InputError, require_file, require_known
from blanketbench.core.locations import bundled_networks
from blanketbench.learners.catalogue import CONSENSUS, Catalogue
from blanketbench.pipeline.config import resolve_config
from blanketbench.scenarios.scenario import WITH_GRAPH, WITH_ORDER
from blanketbench.studies.evaluate import with_budget_spent
from blanketbench.studies.spec import study_specs


def checked_config(*layers: Mapping[str, Any]) -> dict[str, Any]:
    config = resolve_config(*layers)
    for name, ranker in config["rankers"].items():
        _check_ranker(name, ranker)
    for name, dataset in config["datasets"].items():
        if bool(dataset["table"]) == bool(dataset["uci"]):
            raise InputError(f"config: datasets.{name}: give one of table and uci")
        if dataset["uci"] and dataset["reading"]:
            raise InputError(f"config: datasets.{name}: `reading` is for a table of your own")
        if "bins" in dataset["reading"]:
            raise InputError(f"config: datasets.{name}: give `bins` beside `reading`, not in it")
        require_file(f"datasets.{name}.table", dataset["table"])
    for name in config["learners"].keys() & {CONSENSUS.name, "recommended", "best-fixed"}:
        raise InputError(f"config: learners.{name}: the tables use that name, so choose another")
    learners = Catalogue(config)
    discrete, gaussian = bundled_networks(".bif.gz"), bundled_networks(".json")
    for study, spec in study_specs().items():
        known = {
            "datasets": [*config["datasets"]],
            "learners": [*config["learners"], *[CONSENSUS.name] * spec.scores_consensus],
            "rankers": [*config["rankers"]],
            "networks": [*config["networks"], *discrete],
            "gaussian_networks": [*gaussian],
            "scenarios": [*config["scenarios"], *discrete, *gaussian, *WITH_GRAPH],
            "tables": [*WITH_ORDER, *WITH_GRAPH],
            "peers": [*config["learners"]],
        }
        for key, names in known.items():
            for name in config[study].get(key) or ():
                require_known(f"{study}.{key}", name, names)
        learners.check_files(
            [*(config[study].get("learners") or ()), *config[study].get("peers", ())]
        )
        spec.check(config)
    return config | {"evaluate": with_budget_spent(config["evaluate"], config["seed"])}


def _check_ranker(name: str, ranker: dict[str, Any]) -> None:
    if bool(ranker["regressor"]) == bool(ranker["function"]):
        raise InputError(f"config: rankers.{name}: give one of regressor and function")
    key = "regressor" if ranker["regressor"] else "function"
    if (home := ranker[key].rpartition(":")[0] or ranker[key]).endswith(".py"):
        return require_file(f"rankers.{name}.function", home)
    package = home.partition(".")[0]
    if not (Path(package).is_dir() or Path(f"{package}.py").is_file() or find_spec(package)):
        raise InputError(f"config: rankers.{name}.{key}: {package} is not installed")


def config_of(study: str, config: dict[str, Any]) -> dict[str, Any]:
    """The part of the config that a study reads, which is itself a valid config."""
    used = {key: config[key] for key in ["seed", "resamples", *study_specs()[study].uses]}
    for catalogue in used.keys() & config[study].keys():
        selected = [*config[study][catalogue]]
        selected += config[study].get("peers", ()) if catalogue == "learners" else ()
        used[catalogue] = {n: used[catalogue][n] for n in selected if n in used[catalogue]}
    return used | {study: config[study]}
