"""Findings, from the files that the workflow's `evaluate` rules made."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.advice import read_advice
from blanketbench.analysis.storage.cases import read_case
from blanketbench.analysis.storage.description import read_description, read_labels
from blanketbench.analysis.storage.plain import read_plain
from blanketbench.analysis.storage.runs import read_runs
from blanketbench.compare.rankers import Rankings
from blanketbench.core.tsv import read_tsv
from blanketbench.learners.entry import Entry
from blanketbench.report.findings import Findings


def read_findings(folder: Path, entries: list[Entry], config: dict[str, Any]) -> Findings:
    case = read_case(folder / "case/case.npz", config["evaluate"]["knowledge"])
    bins = replace(case.table.bins, labels=read_labels(folder / "case/description.json"))
    case = case._replace(table=replace(case.table, bins=bins))
    return Findings(
        case=case,
        description=read_description(folder / "case/description.json"),
        entries=entries,
        runs={entry.name: read_runs(folder / f"case/runs/{entry.name}.npz") for entry in entries},
        advice=read_advice(folder / "case", case),
        rankings=Rankings(
            read_tsv(folder / "rankers.tsv", text=["ranker"]),
            read_tsv(folder / "interactions.tsv", text=["source", "target"]),
        ),
        answers=read_plain(folder / "case/answers.npz"),
        config=config,
    )
