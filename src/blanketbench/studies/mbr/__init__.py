"""Holness's Markov blanket retrieval."""

from typing import Any

from blanketbench.core.errors import InputError
from blanketbench.learners.availability import is_installed
from blanketbench.learners.catalogue import Catalogue
from blanketbench.studies.spec import Section, StudySpec


def require_installed(config: dict[str, Any], study: str) -> None:
    """Here a learner's failure is no status, so it is better found before any job starts."""
    for entry in Catalogue(config).select(config[study]["learners"]):
        if entry.needs and not is_installed(entry.needs):
            raise InputError(f"learner {entry.name} is not installed: {entry.needs.install}")


SPEC = StudySpec(
    uses=("download", "datasets", "learners"),
    kept=(
        *("auc.tsv", "differences.tsv", "detection.tsv", "table1.tsv", "table2.md"),
        "figures/detection.png",
    ),
    is_paper=True,
    check=lambda config: require_installed(config, "mbr"),
    section=Section(
        title="Holness: Markov blanket retrieval",
        about="A probe is a planted column with k parents. The area under the ROC curve says how "
        "well a learner's blankets retrieve it; the strict area counts a tie as a miss, as the "
        "paper does. A difference is the large search less the small one.",
        findings="blanketbench.studies.mbr.claims:findings",
        figures={
            "figures/differences.png": "The two searches compared, here and in the paper.",
            "figures/detection.png": "How strong a dependence must be before it is found.",
        },
        tables={
            "table2.tsv": "Our areas beside the paper's Table 2",
            "differences.tsv": "Paired differences",
        },
        reads=("auc.tsv",),
    ),
)
