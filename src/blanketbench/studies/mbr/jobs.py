"""The jobs of the Markov blanket retrieval study. `wildcards` are Snakemake's."""

import json
from pathlib import Path
from typing import Any

from blanketbench.learners.catalogue import Catalogue, code_of, files_of
from blanketbench.pipeline.jobs import Job

ALPHAS = 11


class MBRJobs:
    def __init__(self, config: dict[str, Any], project: Path) -> None:
        self.config, self.study = config, config["mbr"]
        self.catalogue = Catalogue(config)
        self.copies = project / "resources" / "uci"
        self.index = json.loads((self.copies / "index.json").read_bytes())
        self.grid = {
            "dataset": self.study["datasets"],
            "learner": self.catalogue.names(self.study["learners"]),
            "parents": self.study["parents"],
        }
        total, size = ALPHAS * self.study["queries"], self.study["batch"]
        self.batches = [f"{n}-{min(n + size, total) - 1}" for n in range(0, total, size)]

    def dataset(self, wildcards: Any) -> Job:
        given = self.config["datasets"][wildcards.dataset]
        known = self.index.get(str(given["uci"]))
        if not known:
            return Job({"uci": given["uci"], "download": True, "sha256": given.get("sha256")})
        settings = {"uci": given["uci"], "download": self.config["download"]}
        settings |= {"sha256": known["sha256"], "target": known["target"]}
        return Job(settings, {"copy": self.copies / known["file"]})

    def binning(self, wildcards: Any) -> Job:
        return Job({"bins": self.config["datasets"][wildcards.dataset].get("bins", 3)})

    def folds(self, wildcards: Any) -> Job:
        return self._seeded(count=self.study["folds"])

    def probes(self, wildcards: Any) -> Job:
        return self._seeded(parents=int(wildcards.parents), queries=self.study["queries"])

    def learning(self, wildcards: Any) -> Job:
        entry = self.catalogue[wildcards.learner]
        job = self._seeded(
            learner={"function": entry.function, "options": entry.options},
            first=int(wildcards.first),
            last=int(wildcards.last),
            seeds=self.study["seeds"],
            label=f"{wildcards.learner} on {wildcards.dataset}, k = {wildcards.parents}",
        )
        return job._replace(plugins=code_of(entry), watched=files_of(entry))

    def learning_minutes(self, wildcards: Any) -> float:
        """A graph takes K2GA at most 5 ms on the paper's tables; allow other learners 0.5 s."""
        probes = int(wildcards.last) - int(wildcards.first) + 1
        seconds = 0.01 if "k2ga" in self.catalogue[wildcards.learner].function else 0.5
        return 5 + probes * self.study["folds"] * self.study["seeds"] * seconds / 60

    def roc(self, wildcards: Any) -> Job:
        keys = {name: wildcards[name] for name in self.grid}
        return self._seeded(keys=keys, resamples=self.config["resamples"])

    def _seeded(self, **settings: Any) -> Job:
        return Job({"seed": self.config["seed"], **settings})
