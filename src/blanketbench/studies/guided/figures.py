from pathlib import Path

from blanketbench.report.guided_figures import accuracy_figure
from blanketbench.report.style import save
from blanketbench.report.tsv import read_tsv


def accuracies(accuracy: Path, png: Path, pdf: Path) -> None:
    save(accuracy_figure(read_tsv(accuracy)), [png, pdf])
