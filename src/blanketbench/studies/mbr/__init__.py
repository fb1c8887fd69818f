"""Holness's Markov blanket retrieval."""

from itertools import product
from typing import Any

from blanketbench.core.errors import InputError
from blanketbench.learners.availability import is_installed
from blanketbench.learners.catalogue import Catalogue
from blanketbench.studies.spec import Section, StudySpec

ROC_FIGURES = {
    f"figures/roc/{dataset}/{learner}.png": f"Holness's Figure {number}: {learner} on {dataset}."
    for number, (learner, dataset) in enumerate(
        product(["k2ga-small", "k2ga-large"], ["zoo", "lymphography", "sonar"]), 6
    )
}


def require_installed(config: dict[str, Any], study: str) -> None:
    """Here a learner's failure is no status, so it is better found before any job starts."""
    for entry in Catalogue(config).select(config[study]["learners"]):
        if entry.needs and not is_installed(entry.needs):
            raise InputError(f"learner {entry.name} is not installed: {entry.needs.install}")


SPEC = StudySpec(
    uses=("download", "datasets", "learners"),
    kept=(
        *("auc.tsv", "differences.tsv", "detection.tsv", "table1.tsv", "table2.md"),
        *("figures/detection.png", "figures/roc/sonar.png"),
    ),
    is_paper=True,
    check=lambda config: require_installed(config, "mbr"),
    compared=("datasets", "learners"),
    units=("dataset", "parents", "probe"),
    measures=("auc", "strict_auc", "recall", "precision"),
    section=Section(
        title="Holness: Markov blanket retrieval",
        about="In Markov blanket retrieval (MBR), a probe is a synthetic column with k known "
        "parents; mbr.queries sets how many are planted at each strength. Every variable's learned "
        "blanket is ranked by how many of those parents it holds, and a hit is the probe's own "
        "coming first. Probes of pure noise are the ROC curve's negatives. auc gives a tie partial "
        "credit, and strict_auc counts it as a miss. Differences are the AUC of k2ga-large minus "
        "that of k2ga-small.",
        findings="blanketbench.studies.mbr.claims:findings",
        drawn_first={
            **ROC_FIGURES,
            "figures/roc/*/*.png": "ROC curves for one table and learner: {}.",
            "figures/roc/*.png": "Every learner's ROC curve on {}.",
        },
        figures={
            "figures/differences.png": "The two searches compared, here and in the paper.",
            "figures/detection.png": "How strong a dependence must be before it is found.",
        },
        tables={
            "table1.tsv": "Holness's Table 1: the sizes of the tables",
            "table2.tsv": "Holness's Table 2: our areas beside the published ones",
            "differences.tsv": "Paired differences",
        },
        reads=("auc.tsv",),
    ),
)
