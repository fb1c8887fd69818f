"""The questions that Holness left open."""

from blanketbench.studies.mbr import require_installed
from blanketbench.studies.spec import Section, StudySpec

FIGURES = {
    "figures/correlation.png": "Retrieval against the dependence between a probe's parents.",
    "figures/distances.png": "The area under the curve, by each way to rank blankets.",
    "figures/learners.png": "The area under the curve of each learner.",
}
TABLES = {
    "learners.tsv": "Learners",
    "distances.tsv": "Distances",
    "correlation.tsv": "Dependent parents",
}

SPEC = StudySpec(
    uses=("download", "datasets", "learners"),
    kept=(*TABLES, *FIGURES, "answers.md"),
    check=lambda config: require_installed(config, "questions"),
    compared=("datasets", "learners"),
    units=("dataset", "probe"),
    measures=("auc", "strict_auc", "recall", "precision"),
    section=Section(
        title="Holness's open questions",
        about="Each probe has two parents, and each learner meets the same probes.",
        findings="blanketbench.studies.questions.answers:findings",
        figures=FIGURES,
        tables=TABLES,
    ),
)
