"""Learners, confidence and measures on real tables, whose order or graph is known."""

from blanketbench.studies.spec import Section, StudySpec

LACKING = "not-downloaded"  # the status of a table that could not be had
FIGURES = {
    "figures/arrows.png": "How many of each learner's arrows point forwards.",
    "figures/measures.png": "How well each measure orders the learners, with 95% intervals.",
}
TABLES = {
    "areas.tsv": "Average precision of the pairs' scores",
    "measures.tsv": "Measures",
    "accuracy.tsv": "Each learner on each table",
}

SPEC = StudySpec(
    uses=("learners", "timeout"),
    kept=(*TABLES, *FIGURES),
    sources=lambda study: dict.fromkeys(study["tables"], 1),
    compared=("learners",),
    units=("table",),
    measures=("skeleton_f1", "expected_f1", "log_likelihood", "stability", "mbr_auc"),
    section=Section(
        title="Real tables",
        about="No learner is told the order. An arrow is judged where time, physics or a known "
        "graph says which way it must point. SynTReN and DREAM4 are others' simulators of genes.",
        findings="blanketbench.studies.real.answers:findings",
        figures=FIGURES,
        tables=TABLES,
    ),
)
