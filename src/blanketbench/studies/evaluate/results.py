from pathlib import Path
from typing import Any

from blanketbench.analysis.storage.findings import read_findings
from blanketbench.learners.entry import Entry
from blanketbench.report.result_files import ResultFiles
from blanketbench.report.summary import summarise

FOLDER = Path("results/evaluate")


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
