from pathlib import Path

from blanketbench.report.overview.page import render_overview


def write(page: Path, papers: list[Path]) -> None:
    """`papers` are files in their studies' folders, a provenance first."""
    page.write_text(render_overview(papers[0].parents[1]), encoding="utf-8")
