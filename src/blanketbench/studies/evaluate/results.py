import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.compare.findings import Description, Findings
from blanketbench.compare.rankers import Rankings
from blanketbench.learners.entry import Entry
from blanketbench.report.page.render import render_report
from blanketbench.report.page.verdict import verdict as to_words
from blanketbench.report.result_files import writers
from blanketbench.report.tsv import read_tsv
from blanketbench.studies.shared.advice_file import read_advice
from blanketbench.studies.shared.case_file import read_case
from blanketbench.studies.shared.runs_file import read_runs

FOLDER = Path("results/evaluate")


def read_findings(folder: Path, entries: list[Entry], config: dict[str, Any]) -> Findings:
    case = read_case(folder / "case/case.npz", config["evaluate"]["knowledge"])
    described = json.loads((folder / "case/description.json").read_bytes())
    bins = replace(case.table.bins, labels=described["labels"])  # format 1 has them only here
    columns = pd.DataFrame(described["columns"])
    return Findings(
        case=case._replace(table=replace(case.table, bins=bins)),
        description=Description(described["title"], described["notes"], columns),
        entries=entries,
        runs={entry.name: read_runs(folder / f"case/runs/{entry.name}.npz") for entry in entries},
        advice=read_advice(folder / "case"),
        rankings=Rankings(
            read_tsv(folder / "rankers.tsv", text=["ranker"]),
            read_tsv(folder / "interactions.tsv", text=["source", "target"]),
        ),
        config=config,
    )


def export(
    found: list[Path],
    files: list[Path],
    names: list[str],
    entries: list[dict[str, Any]],
    config: dict[str, Any],
) -> None:
    """`found` are what `read_findings` reads, and `names` are those of `files` in a saved study."""
    findings = read_findings(FOLDER, list(map(Entry.from_json, entries)), config)
    write = writers(list(findings.runs), findings.settings)
    for name, path in zip(names, files, strict=True):
        path.write_bytes(write[name](findings).encode())


def write_report(
    found: list[Path],
    report: Path,
    verdict: Path,
    entries: list[dict[str, Any]],
    config: dict[str, Any],
) -> None:
    findings = read_findings(FOLDER, list(map(Entry.from_json, entries)), config)
    report.write_text(render_report(findings), encoding="utf-8")
    verdict.write_text("\n".join(to_words(findings)) + "\n", encoding="utf-8")
