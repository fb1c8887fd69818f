from pathlib import Path

from blanketbench.report.style import save
from blanketbench.report.tsv import read_tsv
from blanketbench.report.validation_figures import regret_figure, reliability_figure


def regrets(summary: Path, regret: Path, png: Path, pdf: Path) -> None:
    save(regret_figure(read_tsv(summary), read_tsv(regret)), [png, pdf])


def reliability(links: Path, arrows: Path, png: Path, pdf: Path) -> None:
    save(reliability_figure({"Links": read_tsv(links), "Arrows": read_tsv(arrows)}), [png, pdf])
