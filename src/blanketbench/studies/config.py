"""A config, with the names that each study selects checked before any job starts."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from blanketbench.core.errors import InputError, require_known
from blanketbench.core.locations import PROJECT
from blanketbench.learners.catalogue import CONSENSUS, Catalogue
from blanketbench.pipeline.config import resolve_config
from blanketbench.studies.spec import study_specs


def checked_config(given: Mapping[str, Any], project: Path = PROJECT) -> dict[str, Any]:
    config = resolve_config(given, project)
    for name, ranker in config["rankers"].items():
        package = ranker["regressor"].partition(".")[0]
        is_here = Path(package).is_dir() or Path(f"{package}.py").is_file()
        if not (is_here or find_spec(package)):
            raise InputError(f"config: rankers.{name}.regressor: {package} is not installed")
    learners = Catalogue(config)
    for study, spec in study_specs().items():
        for catalogue in ("datasets", "learners", "rankers"):
            known = list(config[catalogue])
            if catalogue == "learners" and spec.scores_consensus:
                known.append(CONSENSUS.name)
            for name in config[study].get(catalogue) or ():
                require_known(f"{study}.{catalogue}", name, known)
        learners.check_files(config[study].get("learners") or ())
        spec.check(config)
    return config
