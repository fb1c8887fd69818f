from pathlib import Path

from blanketbench.report.benchmark_figures import FIGURES
from blanketbench.report.style import save
from blanketbench.report.tsv import read_tsv


def plot(
    summary: Path, png: Path, pdf: Path, figure: str, sweeps: list[tuple[str, list[str]]]
) -> None:
    save(FIGURES[figure](read_tsv(summary, ["scenario", "learner"]), dict(sweeps)), [png, pdf])
