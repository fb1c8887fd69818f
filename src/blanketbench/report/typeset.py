"""Tables as Markdown and LaTeX."""

import pandas as pd
from tabulate import tabulate

from blanketbench.core.tsv import tsv_text


def formats(table: pd.DataFrame) -> list[str]:
    """As TSV, Markdown and LaTeX."""
    return [tsv_text(table), to_markdown(table), to_latex(table)]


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
