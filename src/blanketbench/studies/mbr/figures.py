from pathlib import Path

from blanketbench.report import mbr_figures
from blanketbench.report.style import save
from blanketbench.report.tsv import read_all, read_tsv


def roc(curves: list[Path], png: Path, pdf: Path) -> None:
    save(mbr_figures.roc_figure(read_all(curves)), [png, pdf])


def summary(table: Path, png: Path, pdf: Path, figure: str) -> None:
    draw = {"detection": mbr_figures.detection_figure, "differences": mbr_figures.difference_figure}
    save(draw[figure](read_tsv(table)), [png, pdf])
