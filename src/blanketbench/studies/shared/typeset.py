"""Tables as Markdown and LaTeX."""

from pathlib import Path

import pandas as pd
from tabulate import tabulate

from blanketbench.core.tsv import write_tsv


def write_formats(table: pd.DataFrame, paths: list[Path]) -> None:
    by_suffix = {path.suffix: path for path in paths}
    write_tsv(table, by_suffix[".tsv"])
    by_suffix[".md"].write_text(to_markdown(table), encoding="utf-8")
    by_suffix[".tex"].write_text(to_latex(table), encoding="utf-8")


def to_markdown(table: pd.DataFrame) -> str:
    return _typeset(table, "github")


def to_latex(table: pd.DataFrame) -> str:
    return _typeset(table, "latex_booktabs").replace("±", r"$\pm$")


def _typeset(table: pd.DataFrame, style: str) -> str:
    cells = table.astype(object).where(table.notna(), "").to_numpy().tolist()
    return tabulate(cells, list(table), tablefmt=style, disable_numparse=True) + "\n"


def with_interval(table: pd.DataFrame, column: str) -> list[str]:
    triples = table[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    return [f"{value:.3f} ({low:.3f} to {high:.3f})" for value, low, high in triples]
