"""Why Holness's Table 2 does not reproduce cell by cell: other readings of the paper."""

from typing import Any

from blanketbench.studies.spec import Section, StudySpec

OPEN = ("bins", "max_parents", "effort", "domain", "probes")  # what the paper does not say
TABLES = {"readings.tsv": "Each reading against the paper", "noise.tsv": "Sampling noise"}


def readings_of(study: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The first value of each key is ours. Every other value is a reading that differs in that."""
    ours = {key: study[key][0] for key in OPEN}
    others = {f"{key}-{value}": ours | {key: value} for key in OPEN for value in study[key][1:]}
    return {"ours": ours} | others


SPEC = StudySpec(
    uses=("download", "datasets"),
    kept=(*TABLES, "cells.tsv", "figures/readings.png"),
    section=Section(
        title="Other interpretations of Holness",
        about="Each reading changes one thing that the paper leaves open, under four rules for a "
        "tie at the top: strict counts it as a miss, random breaks it by lot, generous counts "
        "it as a hit, and fair sweeps the chance of winning it, as our auc does.",
        figures={"figures/readings.png": "How far each reading is from the published Table 2."},
        tables=TABLES,
    ),
)
