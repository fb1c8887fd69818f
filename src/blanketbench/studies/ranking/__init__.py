"""The relevance rankings of Kronberger et al."""

from itertools import product
from typing import Any

from blanketbench.studies.spec import Section, StudySpec


def families_and_sizes(study: dict[str, Any]) -> dict[str, int]:
    counts = study["instances"]
    return {
        f"{family}-d{size}": counts.get(str(size), 1) if isinstance(counts, dict) else counts
        for family, size in product(study["systems"], study["variables"])
    }


SPEC = StudySpec(
    uses=("impact", "rankers"),
    kept=(
        *("quality.tsv", "fidelity.tsv", "differences.tsv", "agreement.tsv", "sortability.tsv"),
        *("table1.md", "table2.md", "figures/published.png"),
    ),
    # On another processor a Gaussian process can climb another peak: 0.017 in a cell.
    noise={
        "quality.tsv": 0.05,
        "agreement.tsv": 0.05,
        "fidelity.tsv": 0.01,
        "differences.tsv": 0.01,
        "sortability.tsv": 0.01,
    },
    is_paper=True,
    sources=families_and_sizes,
    compared=("rankers",),
    units=("system", "variables", "noise", "instance"),
    measures=("ndcg", "gini", "spearman"),
    section=Section(
        title="Kronberger et al.: relevance rankings",
        about="A ranker orders the inputs of each of the d variables of a generated system. "
        "NDCG is 1 for the true order. The non-linear systems are drawn from Gaussian "
        "processes (GP).",
        findings="blanketbench.studies.ranking.claims:findings",
        figures={
            "figures/published.png": "Our NDCG against the published NDCG.",
            "figures/variables.png": "NDCG against the number of variables.",
            "figures/noise.png": "NDCG against noise.",
        },
        tables={
            "table1.tsv": "Kronberger's Table 1: means (± SD over systems) [published]",
            "table2.tsv": "Kronberger's Table 2: mean NDCG (± SD over systems) [published]",
            "fidelity.tsv": "Our figures less the published ones",
        },
        reads=("quality.tsv", "differences.tsv", "agreement.tsv"),
    ),
)
