"""What answers a question. Reading these needs none of the code that makes them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import pandas as pd

from blanketbench.checks.warning import TableWarning
from blanketbench.effects.intervals import Estimate

ESTIMANDS = {
    "ate": "averaged over all rows",
    "att": "averaged over the exposed rows",
    "overlap": "averaged with overlap weights",
    "slope": "a slope, weighted by the exposure's residual variance",
    "within": "averaged within the fixed effects, most where the exposure varies most",
    "late": "averaged over the compliers, whose exposure the instrument changes",
}
BY_GRAPHS, NO_PATH = "regression, where the graphs agree", "no path in the graphs"  # methods
DIFFERS = "A conventional regression differs because"  # how a note on the two estimates starts
SINCE = "periods since"  # the `level` of a curve that follows an exposure from its start
COLUMNS = {
    "effects": [
        *("cause", "contrast", "is_cause", "effect", "low", "high", "adjust_for", "lag"),
        *("is_direct", "effect_if_cause", "unadjusted", "unadjusted_low", "unadjusted_high"),
        *("note", "dag_effect", "dag_effect_low", "dag_effect_high", "dag_adjust_for"),
        *("estimand", "method", "rows", "ratio", "ratio_low", "ratio_high"),
        *("e_value", "robustness_value", "caveat"),
        *("reference", "reference_low", "reference_high", "reference_model"),
    ],
    "cases": ["cause", "assumption", "effect", "low", "high", "settle_with", "contrast"],
    "levels": ["level", "rows", "events", "mean", "adjusted", "low", "high"],
    "balance": ["column", "before", "after"],
    "overlap": ["level", "low", "high", "share"],
    "subgroups": ["by", "level", "rows", "effect", "low", "high", "contrast"],
    "plan": ["column", "role", "reason"],
    "curve": ["level", "at", "mean", "low", "high"],
}


class Caveat(StrEnum):
    """Why an effect is not to be read as one plain figure."""

    NONE = ""
    HIDDEN = "hidden"  # an unmeasured cause could explain it
    OVERLAP = "overlap"  # the rows cannot be compared
    CASES = "cases"  # it depends on an order, or on a few rows
    DESIGN = "design"  # the table's layout is in doubt, or is one that we do not support
    FOLLOWS = "follows"  # the graphs draw it as an effect of the outcome


class Case(NamedTuple):
    condition: str
    settle_with: str  # the flags that say so
    estimates: Sequence[Estimate]  # for each contrast


class Doubt(NamedTuple):
    """Why there is no one figure, and the figures that there would be."""

    warning: TableWarning
    cases: Sequence[Case] = ()
    is_mild: bool = False  # there is a figure, and its interval spans the cases


class NamedEffect(NamedTuple):
    """The tables have the `COLUMNS` of their names."""

    effects: pd.DataFrame
    cases: pd.DataFrame
    levels: pd.DataFrame
    balance: pd.DataFrame
    overlap: pd.DataFrame  # a histogram of the propensities, at each level
    subgroups: pd.DataFrame
    curve: pd.DataFrame
    warnings: list[TableWarning]
    plan: pd.DataFrame

    @property
    def allows_for_a_hidden_cause(self) -> bool:
        return self.effects["method"].iloc[0] in ("instrument", "front door")


def result_table(name: str, rows: Sequence[dict] = ()) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=COLUMNS[name])
    if name == "effects":
        table["caveat"] = table["caveat"].map(str)
    if name == "effects" and table["dag_adjust_for"].isna().all():
        return table.loc[:, ~table.columns.str.startswith("dag_")]
    return table
