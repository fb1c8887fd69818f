"""bnlearn's learners (Scutari, 2010), in R. It picks the BIC that suits the columns."""

import shlex
from pathlib import Path

import pandas as pd

from blanketbench.core.reads import watched
from blanketbench.learners.availability import find_program
from blanketbench.learners.command import run_command
from blanketbench.learners.interface import Edges

SCRIPT = Path(__file__).with_name("bnlearn.R")


def tabu(frame: pd.DataFrame, seed: int) -> Edges:
    typed = _numbers_and_factors(frame)
    usual = {
        name: column.mean() if column.dtype.kind == "f" else column.mode()[0]
        for name, column in typed.items()
    }
    return _search(typed.fillna(usual), seed, "tabu")


def structural_em(frame: pd.DataFrame, seed: int) -> Edges:
    return _search(_numbers_and_factors(frame), seed, "sem")


def _numbers_and_factors(frame: pd.DataFrame) -> pd.DataFrame:
    """Ratings go as numbers: as factors, their tables need far more rows."""
    typed = {}
    for name, column in frame.loc[:, frame.nunique() > 1].items():
        if column.dtype.kind == "f" or isinstance(column.dtype, pd.Int64Dtype):
            typed[name] = column.astype(float)
        else:
            levels = column.astype("category").cat
            codes = levels.codes.where(column.notna())
            is_rating = levels.ordered and len(levels.categories) > 2
            typed[name] = codes.astype(float if is_rating else "category")
    return pd.DataFrame(typed)


def _search(typed: pd.DataFrame, seed: int, search: str) -> Edges:
    if typed.shape[1] < 2:
        return []
    names = {f"v{place}": name for place, name in enumerate(typed)}  # R would rewrite them
    kinds = "".join("n" if dtype.kind == "f" else "f" for dtype in typed.dtypes)
    program = shlex.join([find_program("Rscript") or "Rscript", str(watched(SCRIPT))])
    command = f"{program} {{table}} {{edges}} {{seed}} {search} {kinds}"
    edges = run_command(typed.set_axis(list(names), axis=1), seed, command)
    return [(names[source], names[target]) for source, target in edges]
