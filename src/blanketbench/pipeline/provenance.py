"""The jobs that record a run and compare it with the reference."""

from pathlib import Path
from typing import Any

from blanketbench.pipeline.jobs import Job
from blanketbench.versions import installed_versions

CATALOGUES = {
    "mbr": ["download", "datasets", "learners"],
    "ranking": ["impact", "rankers"],
    "validation": ["learners", "networks", "timeout"],
    "guided": ["impact", "learners", "rankers", "timeout"],
    "evaluate": ["impact", "learners", "rankers", "timeout"],
}


class ProvenanceJobs:
    def __init__(self, config: dict[str, Any], project: Path) -> None:
        self.config, self.project = config, project

    def record(self, wildcards: Any) -> Job:
        """The part of the config that a study reads, which is itself a valid config."""
        study = self.config[wildcards.study]
        used = {
            key: self.config[key] for key in ["seed", "resamples", *CATALOGUES[wildcards.study]]
        }
        for catalogue in used.keys() & study.keys():
            used[catalogue] = {
                name: used[catalogue][name] for name in study[catalogue] if name in used[catalogue]
            }
        return Job({"config": used | {wildcards.study: study}, "host": installed_versions()})
