"""Holness's Markov blanket retrieval."""

from typing import Any

from blanketbench.errors import InputError
from blanketbench.learners.availability import is_installed
from blanketbench.learners.catalogue import Catalogue
from blanketbench.studies.spec import StudySpec


def _check(config: dict[str, Any]) -> None:
    """Here a learner's failure is no status, so it is better found before any job starts."""
    for entry in Catalogue(config).select(config["mbr"]["learners"]):
        if entry.needs and not is_installed(entry.needs):
            raise InputError(f"learner {entry.name} is not installed: {entry.needs.install}")


SPEC = StudySpec(
    uses=("download", "datasets", "learners"),
    kept=(
        *("auc.tsv", "differences.tsv", "detection.tsv", "table1.tsv", "table2.md"),
        "figures/detection.png",
    ),
    is_paper=True,
    check=_check,
)
