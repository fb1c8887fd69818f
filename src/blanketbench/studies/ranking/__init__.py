"""The relevance rankings of Kronberger et al."""

from blanketbench.studies.spec import StudySpec

SPEC = StudySpec(
    uses=("impact", "rankers"),
    kept=(
        *("quality.tsv", "fidelity.tsv", "differences.tsv", "agreement.tsv", "sortability.tsv"),
        *("table1.md", "table2.md", "figures/published.png"),
    ),
    is_paper=True,
)
