"""The jobs of the relevance ranking study. `wildcards` are Snakemake's."""

from itertools import product
from typing import Any

from blanketbench.learners.catalogue import ranker_settings
from blanketbench.pipeline.jobs import Job


def system_cells(study: dict[str, Any]) -> list[dict[str, Any]]:
    """The wildcards of every generated system of a study."""
    counts = study["instances"]
    return [
        {"system": system, "variables": size, "noise": str(noise), "instance": instance}
        for system, size, noise in product(study["systems"], study["variables"], study["noise"])
        for instance in range(counts.get(str(size), 1) if isinstance(counts, dict) else counts)
    ]


def system_keys(wildcards: Any) -> dict[str, Any]:
    return {
        "system": wildcards.system,
        "variables": int(wildcards.variables),
        "noise": float(wildcards.noise),
        "instance": int(wildcards.instance),
    }


class RankingJobs:
    def __init__(self, config: dict[str, Any], name: str) -> None:
        self.config, self.study, self.name = config, config[name], name
        self.cells = system_cells(self.study)

    def paths(self, pattern: str) -> list[str]:
        """`pattern` for every system, and for every ranker if it names one."""
        pairs = product(self.cells, self.study["rankers"])
        paths = (pattern.format(**cell, study=self.name, ranker=name) for cell, name in pairs)
        return list(dict.fromkeys(paths))

    def example(self, pattern: str) -> list[str]:
        """`pattern` for each ranker, on the system whose interaction network is drawn."""
        cell = min(
            self.cells,
            key=lambda c: (c["system"] != "gp", abs(c["variables"] - 20), c["noise"] != "0.05"),
        )
        return [pattern.format(**cell, study=self.name, ranker=n) for n in self.study["rankers"]]

    def system(self, wildcards: Any) -> Job:
        """The study's name enters the seed, so no two studies share a system."""
        rows = self.config[wildcards.study]["rows"]
        settings = {"rows": rows, "seed": self.config["seed"], "study": wildcards.study}
        return Job({"keys": system_keys(wildcards), **settings})

    def relevance(self, wildcards: Any) -> Job:
        ranker = ranker_settings(self.config, wildcards.ranker)
        settings = {"ranker": ranker, "keys": system_keys(wildcards), "seed": self.config["seed"]}
        return Job(settings, plugins=[ranker["regressor"]])

    def relevance_minutes(self, wildcards: Any) -> float:
        """A fit takes our rankers under half a second at 250 rows, and grows at most cubically."""
        runs = ranker_settings(self.config, wildcards.ranker)["runs"]
        scale = max(1, self.config[wildcards.study]["rows"] / 250) ** 3
        return 5 + int(wildcards.variables) * runs * scale / 60

    def scores(self, wildcards: Any) -> Job:
        keys = system_keys(wildcards) | {"ranker": wildcards.ranker}
        return Job({"keys": keys, "discount": self.study["discount"]})
