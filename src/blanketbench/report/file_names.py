"""The names of the files that a study is saved as. Snakemake reads this, so it imports little."""

from collections.abc import Mapping
from typing import Any

PRIVATE = ".blanketbench"  # the folder of what is not meant to be shared
STATE, IGNORING = f"{PRIVATE}/study.npz", f"{PRIVATE}/.gitignore"  # `bb.load` opens the first
EXACT = [
    f"{PRIVATE}/{name}"
    for name in ("summary.txt", "config.yaml", "network.bif", "network-names.tsv")
]
PICTURES = ("svg", "pdf", "png")
OF_AN_EXPOSURE = ("plan", "cases", "levels", "balance", "curve")
OF_AN_OUTCOME = ["blanket.tsv", "ranking.tsv", "associations.tsv"]


def result_names(learners: list[str], settings: Mapping[str, Any]) -> list[str]:
    names = ["report.html", "config.yaml", "pairs.tsv", "warnings.tsv", "methods.md"]
    names += ["network.bif", "network-names.tsv", *["scores.tsv"] * bool(learners)]
    names += [
        f"graphs/consensus.{kind}" for kind in ("tsv", "graphml", "dot", "dagitty", *PICTURES)
    ]
    asked = {"outcome": "effects.tsv", "dag": "check.tsv", "hidden": "graphs/pag.tsv"}
    names += [name for key, name in asked.items() if settings.get(key)]
    names += [f"{name}.tsv" for name in (OF_AN_EXPOSURE if settings.get("exposure") else ["plan"])]
    names += OF_AN_OUTCOME if settings.get("outcome") and not settings.get("exposure") else []
    names += ["what-if.tsv"] if settings.get("set") else []
    names += ["subgroups.tsv"] if settings.get("by") else []
    names += ["rankers.tsv", "interactions.tsv"] if settings["rankers"] else []
    return names + [f"graphs/{name}.tsv" for name in learners]
