"""The jobs that compare learners on a case: a sample of a network, a system, or the user's table.

A case is a folder under results/, whose first part names its study.
"""

import zlib
from pathlib import Path
from typing import Any

from blanketbench.pipeline.jobs import Job
from blanketbench.pipeline.learners import Catalogue
from blanketbench.pipeline.locations import bundled_networks
from blanketbench.pipeline.ranking import ranker_settings

RANKED_ROWS = 300  # a Gaussian process is cubic in the rows


class ComparisonJobs:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.catalogue = config, Catalogue(config)
        study = config["validation"]
        self.validation_cases = [
            f"validation/cases/{network}/{rows}/{repeat}"
            for network in study["networks"]
            for rows in study["rows"]
            for repeat in range(study["repeats"])
        ]

    def learners(self, study: str) -> list[str]:
        return self.catalogue.names(self.config[study]["learners"])

    def controls(self, study: str) -> dict[str, str]:
        functions = {name: self.catalogue[name].function for name in self.learners(study)}
        prefix = "blanketbench.learners.controls:"
        return {n: f.removeprefix(prefix) for n, f in functions.items() if f.startswith(prefix)}

    def network_source(self, wildcards: Any) -> str:
        kind = (
            "random" if "density" in self.config["networks"].get(wildcards.network, {}) else "bif"
        )
        return f"results/validation/networks/{kind}/{wildcards.network}.json"

    def bif(self, wildcards: Any) -> Job:
        own = self.config["networks"].get(wildcards.network)
        path = Path(own["bif"]) if own else bundled_networks(".bif.gz")[wildcards.network]
        return Job(sources={"bif": path})

    def random_network(self, wildcards: Any) -> Job:
        shape = self.config["networks"][wildcards.network]
        return Job({**shape, "name": wildcards.network, "seed": self.config["seed"]})

    def sample(self, wildcards: Any) -> Job:
        keys = {"rows": int(wildcards.rows), "repeat": int(wildcards.repeat)}
        return Job({**keys, "name": wildcards.network, "seed": self.config["seed"]})

    def plan(self, wildcards: Any) -> Job:
        study = self.config[_study(wildcards)]
        return Job(
            {"fold_count": study["folds"], "count": study["probes"], "seed": self._seed(wildcards)}
        )

    def plan_files(self, wildcards: Any) -> dict[str, str]:
        """The guided study has the true graph and asks for nothing else, so it has no plan."""
        names = {"case": "case.npz", "folds": "folds.npy", "probes": "probes.npz"}
        wanted = ["case"] if _study(wildcards) == "guided" else names
        return {key: f"results/{wildcards.case}/{names[key]}" for key in wanted}

    def learning(self, wildcards: Any) -> Job:
        entry = self.catalogue[wildcards.learner]
        settings = {
            "learner": entry.settings,
            "continuous": entry.method.continuous,
            "knowledge": self._knowledge(wildcards) if entry.method.honours_knowledge else {},
            "timeout": self.config["timeout"],
            "seed": self._seed(wildcards),
            "label": f"{entry.name} on {wildcards.case}",
        }
        return Job(settings, plugins=entry.plugins, watched=entry.watched)

    def runs(self, wildcards: Any) -> list[str]:
        names = self.learners(_study(wildcards))
        return [f"results/{wildcards.case}/runs/{name}.npz" for name in names]

    def advice(self, wildcards: Any) -> Job:
        settings = {"controls": self.controls(_study(wildcards)), "seed": self._seed(wildcards)}
        settings |= {"knowledge": self._knowledge(wildcards), "resamples": self.config["resamples"]}
        return Job(settings)

    def ranker_probes(self, wildcards: Any) -> Job:
        ranker = ranker_settings(self.config, wildcards.ranker)
        settings = {"ranker": ranker, "rows": RANKED_ROWS, "seed": self._seed(wildcards)}
        count = self.config[_study(wildcards)]["ranker_probes"]
        return Job(settings | {"count": count}, plugins=[ranker["regressor"]])

    def _knowledge(self, wildcards: Any) -> dict[str, Any]:
        return self.config[_study(wildcards)].get("knowledge", {})

    def _seed(self, wildcards: Any) -> int:
        return zlib.crc32(f"{self.config['seed']} {wildcards.case}".encode())


def _study(wildcards: Any) -> str:
    return wildcards.case.partition("/")[0]
