"""Tables as Markdown and LaTeX."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES, tabulate

from blanketbench.core.tsv import tsv_text

ESCAPES = str.maketrans(LATEX_ESCAPE_RULES | {"±": r"$\pm$", "[": "{[}", "|": r"\textbar{}"})
PREAMBLE = r"""\documentclass{article}
\usepackage{booktabs,graphicx}
\begin{document}
"""
# A table shrinks, if it must, to the page's width and height.
FLOAT = r"""\begin{table}\centering\caption{%s}\medskip
\sbox0{%s}%%
\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
\ifdim\dimexpr\ht0+\dp0>.85\textheight\sbox0{\resizebox*{!}{.85\textheight}{\usebox0}}\fi
\usebox0
\end{table}
"""


@dataclass(frozen=True)
class Bold:
    text: str


def formats(table: pd.DataFrame) -> list[str]:
    """As TSV, Markdown and LaTeX."""
    return [tsv_text(table), to_markdown(table), to_latex(table)]


def to_markdown(table: pd.DataFrame) -> str:
    return _typeset(table, "github", str, "**{}**")


def to_latex(table: pd.DataFrame) -> str:
    """A `tabular`, which needs the package booktabs."""
    text = _typeset(table, "latex_raw", lambda cell: cell.translate(ESCAPES), r"\textbf{{{}}}")
    for rule in (r"\toprule", r"\midrule", r"\bottomrule"):
        text = text.replace(r"\hline", rule, 1)
    return text


def latex_document(tables: Mapping[str, pd.DataFrame]) -> str:
    """The tables under their captions, ready to compile."""
    floats = [
        FLOAT % (name.translate(ESCAPES), to_latex(one).strip()) for name, one in tables.items()
    ]
    return PREAMBLE + "".join(floats) + "\\end{document}\n"


def _typeset(table: pd.DataFrame, style: str, escape: Callable[[str], str], bold: str) -> str:
    def spelt(cell: Any) -> str:
        return bold.format(escape(cell.text)) if isinstance(cell, Bold) else escape(str(cell))

    cells = table.astype(object).where(table.notna(), "").map(spelt).to_numpy().tolist()
    return tabulate(cells, list(map(spelt, table)), tablefmt=style, disable_numparse=True) + "\n"


def with_interval(table: pd.DataFrame, column: str) -> list[str]:
    triples = table[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    return [f"{value:.3f} ({low:.3f} to {high:.3f})" for value, low, high in triples]
