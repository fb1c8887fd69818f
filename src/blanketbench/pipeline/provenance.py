"""The jobs that record a run and compare it with the reference."""

from collections.abc import Iterable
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
# What results/reference/ keeps of each study, besides its provenance.
KEPT = {
    "mbr": "auc.tsv differences.tsv detection.tsv table1.tsv table2.md figures/detection.png",
    "ranking": "quality.tsv fidelity.tsv differences.tsv agreement.tsv sortability.tsv "
    "table1.md table2.md figures/published.png",
    "validation": "regret.tsv summary.tsv learners.tsv calibration.tsv "
    "figures/regret.png figures/reliability.png",
    "guided": "accuracy.tsv differences.tsv candidates.tsv ranker_choice.tsv wide.tsv "
    "figures/accuracy.png",
}


def kept_files(folder: str | Path, studies: Iterable[str] = KEPT) -> list[str]:
    names = [
        (study, name) for study in studies for name in ["provenance.json", *KEPT[study].split()]
    ]
    return [f"{folder}/{study}/{name}" for study, name in names]


class ProvenanceJobs:
    def __init__(self, config: dict[str, Any], project: Path) -> None:
        self.config, self.reference = config, project / "results" / "reference"

    def verified(self, folder: str | Path) -> list[str]:
        """The tables of the studies begun in this folder, or else of both papers."""
        begun = [study for study in KEPT if Path("results", study).is_dir()]
        paths = kept_files(folder, begun or ["mbr", "ranking"])
        return [path for path in paths if path.endswith((".tsv", ".json"))]

    def verification(self, wildcards: Any) -> Job:
        references = self.verified(self.reference)
        return Job({"references": references}, watched=references)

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
