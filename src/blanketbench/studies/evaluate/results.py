from dataclasses import replace
from pathlib import Path
from typing import Any

from blanketbench.compare.findings import Findings
from blanketbench.compare.rankers import Rankings
from blanketbench.learners.entry import Entry
from blanketbench.report.result_files import ResultFiles
from blanketbench.report.summary import summarise
from blanketbench.report.tsv import read_tsv
from blanketbench.studies.evaluate.stored import read_answers, read_description, read_labels
from blanketbench.studies.shared.advice_file import read_advice
from blanketbench.studies.shared.case_file import read_case
from blanketbench.studies.shared.runs_file import read_runs

FOLDER = Path("results/evaluate")


def read_findings(folder: Path, entries: list[Entry], config: dict[str, Any]) -> Findings:
    case = read_case(folder / "case/case.npz", config["evaluate"]["knowledge"])
    bins = replace(case.table.bins, labels=read_labels(folder / "case/description.json"))
    description = read_description(folder / "case/description.json")
    answers, notes = read_answers(folder / "case/answers.json", case.table.names)
    return Findings(
        case=case._replace(table=replace(case.table, bins=bins)),
        description=description._replace(notes=description.notes + notes),
        entries=entries,
        runs={entry.name: read_runs(folder / f"case/runs/{entry.name}.npz") for entry in entries},
        advice=read_advice(folder / "case"),
        rankings=Rankings(
            read_tsv(folder / "rankers.tsv", text=["ranker"]),
            read_tsv(folder / "interactions.tsv", text=["source", "target"]),
        ),
        answers=answers,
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
    contents = ResultFiles(findings)
    for name, path in zip(names, files, strict=True):
        path.write_bytes(contents[name])


def write_report(
    found: list[Path],
    report: Path,
    verdict: Path,
    entries: list[dict[str, Any]],
    config: dict[str, Any],
) -> None:
    findings = read_findings(FOLDER, list(map(Entry.from_json, entries)), config)
    report.write_bytes(ResultFiles(findings)["report.html"])
    verdict.write_text(f"{summarise(findings)}\n", encoding="utf-8")
