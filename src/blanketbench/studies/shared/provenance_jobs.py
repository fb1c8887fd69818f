"""The jobs that record a run and compare it with the reference."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from blanketbench.core.versions import installed_versions
from blanketbench.pipeline.jobs import Job
from blanketbench.studies.spec import study_specs

KEPT = {name: spec.kept for name, spec in study_specs().items() if spec.kept}
PAPERS = [name for name, spec in study_specs().items() if spec.is_paper]


def kept_files(folder: str | Path, studies: Iterable[str] = KEPT) -> list[str]:
    return [f"{folder}/{study}/{n}" for study in studies for n in ["provenance.json", *KEPT[study]]]


class ProvenanceJobs:
    def __init__(self, config: dict[str, Any], project: Path) -> None:
        self.config, self.reference = config, project / "results" / "reference"

    def verified(self, folder: str | Path) -> list[str]:
        """The tables of the studies begun in this folder, or else of both papers."""
        # A folder alone is no sign, since `questions` makes some of the files in `mbr`'s.
        begun = [study for study in KEPT if Path("results", study, "provenance.json").is_file()]
        paths = kept_files(folder, begun or PAPERS)
        return [path for path in paths if path.endswith((".tsv", ".json"))]

    def verification(self, wildcards: Any) -> Job:
        references = self.verified(self.reference)
        return Job({"references": references}, watched=references)

    def record(self, wildcards: Any) -> Job:
        """The part of the config that a study reads, which is itself a valid config."""
        study = self.config[wildcards.study]
        used = {
            key: self.config[key]
            for key in ["seed", "resamples", *study_specs()[wildcards.study].uses]
        }
        for catalogue in used.keys() & study.keys():
            used[catalogue] = {
                name: used[catalogue][name] for name in study[catalogue] if name in used[catalogue]
            }
        return Job({"config": used | {wildcards.study: study}, "host": installed_versions()})
