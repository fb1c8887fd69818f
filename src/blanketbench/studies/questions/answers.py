from pathlib import Path

from blanketbench.report.overview.answers import findings


def write(tables: list[Path], answers: Path) -> None:
    found = findings(tables[0].parent)
    parts = [f"## {question}\n\n{own.evidence}\n" for question, own in found.items()]
    answers.write_text("\n".join(parts), encoding="utf-8")
