"""The jobs that make the validation study's cases."""

from pathlib import Path
from typing import Any

from blanketbench.core.locations import bundled_networks
from blanketbench.pipeline.jobs import Job


class ValidationJobs:
    def __init__(self, config: dict[str, Any]) -> None:
        self.networks, self.seed, study = config["networks"], config["seed"], config["validation"]
        self.cases = [
            f"validation/cases/{network}/{rows}/{repeat}"
            for network in study["networks"]
            for rows in study["rows"]
            for repeat in range(study["repeats"])
        ]

    def network_source(self, wildcards: Any) -> str:
        kind = "random" if "density" in self.networks.get(wildcards.network, {}) else "bif"
        return f"results/validation/networks/{kind}/{wildcards.network}.json"

    def bif(self, wildcards: Any) -> Job:
        network = self.networks.get(wildcards.network)
        path = Path(network["bif"]) if network else bundled_networks(".bif.gz")[wildcards.network]
        return Job(sources={"bif": path})

    def random_network(self, wildcards: Any) -> Job:
        return Job(
            {**self.networks[wildcards.network], "name": wildcards.network, "seed": self.seed}
        )

    def sample(self, wildcards: Any) -> Job:
        keys = {"rows": int(wildcards.rows), "repeat": int(wildcards.repeat)}
        return Job({**keys, "name": wildcards.network, "seed": self.seed})
