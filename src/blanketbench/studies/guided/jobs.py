"""The jobs of the guided study, beyond those that it shares with the ranking study."""

from typing import Any

from blanketbench.core.locations import bundled_networks
from blanketbench.learners.catalogue import Catalogue, code_of
from blanketbench.pipeline.jobs import Job
from blanketbench.studies.ranking.jobs import RankingJobs, system_keys

SYSTEM_CASE = "guided/cases/{system}/d{variables}/noise{noise}/{instance}"
NETWORK_CASE = "guided/cases/networks/{system}/{instance}"


class GuidedJobs(RankingJobs):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config, "guided")
        self.catalogue = Catalogue(config)
        self.learners = self.catalogue.names(self.study["learners"])
        self.system_cases = [SYSTEM_CASE.format(**cell) for cell in self.cells]
        samples = [
            {"system": network, "noise": None, "instance": instance}
            for network in self.study["gaussian_networks"]
            for instance in range(self.study["network_samples"])
        ]
        self.cases = self.system_cases + [NETWORK_CASE.format(**keys) for keys in samples]
        self.keys = [cell | {"noise": float(cell["noise"])} for cell in self.cells] + samples

    def runs(self) -> list[str]:
        return [f"results/{case}/runs/{name}.npz" for case in self.cases for name in self.learners]

    def probes(self) -> list[str]:
        names = self.study["rankers"]
        return [f"results/{case}/rankers/{n}.tsv" for case in self.system_cases for n in names]

    def wide_paths(self, pattern: str) -> list[str]:
        cell = {"variables": self.study["wide"], "noise": self.study["noise"][0], "instance": 0}
        return [pattern.format(system=system, **cell) for system in self.study["systems"]]

    def network_sample(self, wildcards: Any) -> Job:
        settings = {"name": wildcards.network, "instance": int(wildcards.instance)}
        settings |= {key: self.study[key] for key in ("rows", "bins")}
        source = bundled_networks(".json")[wildcards.network]
        return Job(settings | {"seed": self.config["seed"]}, {"network": source})

    def wide(self, wildcards: Any) -> Job:
        entry = self.catalogue["k2ga-candidates"]
        settings = {"ranker": entry.options["ranker"], "seed": self.config["seed"]}
        return Job(settings | {"keys": system_keys(wildcards)}, plugins=code_of(entry))
