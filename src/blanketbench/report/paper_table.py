"""Write one table as TSV, Markdown and LaTeX."""

from pathlib import Path

import pandas as pd

from blanketbench.report.tsv import write_tsv
from blanketbench.report.typeset import to_latex, to_markdown


def write_formats(table: pd.DataFrame, paths: list[Path]) -> None:
    by_suffix = {path.suffix: path for path in paths}
    write_tsv(table, by_suffix[".tsv"])
    by_suffix[".md"].write_text(to_markdown(table), encoding="utf-8")
    by_suffix[".tex"].write_text(to_latex(table), encoding="utf-8")
