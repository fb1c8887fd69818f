"""The jobs of the study on real tables."""

from pathlib import Path
from typing import Any

from blanketbench.compare.tasks import case_seed
from blanketbench.learners.catalogue import Catalogue
from blanketbench.pipeline.jobs import Job
from blanketbench.studies.real import files_of
from blanketbench.studies.shared.jobs import learner_job


class RealJobs:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config, self.study, self.catalogue = config, config["real"], Catalogue(config)
        self.cases = [f"real/cases/{table}" for table in self.study["tables"]]
        names = self.catalogue.names(self.study["learners"])
        self.learners = [name for name in names if not self.catalogue[name].is_control]

    def reading(self, wildcards: Any) -> Job:
        sources = {key: Path(path) for key, path in files_of(wildcards.table).items()}
        settings = {
            "name": wildcards.table,
            "rows": self.study["rows"],
            "seed": self.config["seed"],
        }
        return Job(settings, sources=sources)

    def subsets(self, wildcards: Any) -> Job:
        return learner_job(
            self.catalogue[wildcards.learner],
            count=self.study["subsets"],
            seed=case_seed(self.config["seed"], f"real/cases/{wildcards.table}"),
            timeout=self.config["timeout"],
        )
