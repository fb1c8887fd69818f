"""The benchmark's jobs. One takes a scenario's whole sweep, for one repeat or a block of them."""

from typing import Any

from blanketbench.learners.catalogue import Catalogue
from blanketbench.pipeline.jobs import Job
from blanketbench.studies.benchmark.grid import variants
from blanketbench.studies.shared.jobs import learner_job

MOST_SINGLE_JOBS, BLOCK = 2000, 10  # a larger grid takes its repeats so many at a time


class BenchmarkJobs:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.study, self.catalogue = config, config["benchmark"], Catalogue(config)
        self.learners, repeats = self.catalogue.names(self.study["learners"]), self.study["repeats"]
        jobs = len(self.study["scenarios"]) * len(self.learners) * repeats
        size = 1 if jobs <= MOST_SINGLE_JOBS else BLOCK
        self.blocks = [
            {"first": first, "last": min(first + size, repeats) - 1}
            for first in range(0, repeats, size)
        ]

    def paths(self, pattern: str) -> list[str]:
        paths = (
            pattern.format(scenario=scenario, learner=learner, **block)
            for scenario in self.study["scenarios"]
            for block in self.blocks
            for learner in self.learners
        )
        return list(dict.fromkeys(paths))

    def tables(self, wildcards: Any) -> Job:
        swept = variants(self.config, wildcards.scenario)
        files = {getattr(one.scenario, key) for one in swept for key in ("bif", "table", "truth")}
        settings = {
            "name": wildcards.scenario,
            "variants": [{"name": one.name, "settings": one.scenario._asdict()} for one in swept],
            "sizes": self.study["rows"],
            "repeats": list(range(int(wildcards.first), int(wildcards.last) + 1)),
            "seed": self.config["seed"],
        }
        return Job(settings, watched=sorted(filter(None, files)))

    def learning(self, wildcards: Any) -> Job:
        settings = {key: self.config[key] for key in ("seed", "timeout")}
        return learner_job(self.catalogue[wildcards.learner], **settings)

    def minutes(self, wildcards: Any) -> float:
        """Long enough for every run to reach its own timeout."""
        repeats = int(wildcards.last) - int(wildcards.first) + 1
        runs = len(variants(self.config, wildcards.scenario)) * len(self.study["rows"]) * repeats
        return 10 + runs * self.config["timeout"] / 60

    def summary(self, wildcards: Any) -> Job:
        return Job({"baseline": self.study["baseline"] or self.learners[0]})

    def figure(self, wildcards: Any) -> Job:
        sweeps = {name: self.catalogue.names([name]) for name in self.study["learners"]}
        return Job({"figure": wildcards.figure, "sweeps": list(sweeps.items())})
