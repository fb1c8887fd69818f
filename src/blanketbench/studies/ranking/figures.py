import json
from pathlib import Path

import numpy as np

from blanketbench.report import ranking_figures as figures
from blanketbench.report.style import save
from blanketbench.report.tsv import read_tsv


def summary(quality: Path, png: Path, pdf: Path, figure: str) -> None:
    table = read_tsv(quality)
    if figure == "published":
        save(figures.published_figure(table), [png, pdf])
    else:
        save(figures.trend_figure(table, figure), [png, pdf])


def network(system: Path, relevances: list[Path], png: Path, pdf: Path) -> None:
    stored = np.load(system)
    title = "{system}, d = {variables}, noise {noise:.0%}".format(**json.loads(str(stored["keys"])))
    impacts = {path.stem: np.load(path) for path in relevances}
    save(figures.network_figure(stored["graph"], impacts, title), [png, pdf])
