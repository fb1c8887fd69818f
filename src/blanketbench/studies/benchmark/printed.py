"""The benchmark's tables as a paper prints them, with the best in bold."""

import numpy as np
import pandas as pd

from blanketbench.report.typeset import Bold, latex_document
from blanketbench.studies.benchmark.figures import OVERALL

CELL = ["scenario", "variables", "rows"]
# Each measure's heading, its format, and whether its highest or its lowest is the best.
FORMS = {
    "skeleton_f1": ("skeleton F1", ".2f", "max"),
    "arrow_f1": ("arrow F1", ".2f", "max"),
    "shd": ("SHD", ".1f", "min"),
    "aid": ("AID", ".3f", "min"),
    "seconds": ("seconds", ".2f", "min"),
    "dag_f1": ("DAG F1", ".2f", "max"),
    "auprc": ("AUPRC", ".2f", "max"),
}


def printed_summary(summary: pd.DataFrame, baseline: str) -> pd.DataFrame:
    printed = summary[[*CELL, "learner"]].copy()
    for measure in ("skeleton_f1", "arrow_f1", "shd", "aid", "seconds"):
        printed[heading := FORMS[measure][0]] = _cells(summary, measure)
        if f"{measure}_difference" in summary:
            ends = summary[[f"{measure}_difference{end}" for end in ("", "_low", "_high")]]
            differences = pd.Series([_signed(*row) for row in ends.to_numpy()], summary.index)
            printed[f"{heading} less {baseline}'s"] = differences.mask(
                summary["learner"] == baseline
            )
    printed["failed"] = summary["failed"].astype(str) + " of " + summary["runs"].astype(str)
    for measure in (name for name in ("dag_f1", "auprc") if summary[name].notna().any()):
        printed[FORMS[measure][0]] = _cells(summary, measure)
    return printed


def paper_tables(summary: pd.DataFrame, ranks: pd.DataFrame) -> str:
    """For each measure, scenarios by learners. A mean that lacks some runs is starred."""
    sizes = ", " + summary["rows"].astype(str) + " x " + summary["variables"].astype(str)
    names = summary["scenario"] + sizes.where(summary["scenario"] != OVERALL, "")
    tables = {}
    for measure, (heading, _, _) in FORMS.items():
        if summary[measure].notna().any():
            cells = pd.DataFrame({"scenario": names, "learner": summary["learner"]})
            cells["text"] = _cells(summary, measure, starred=True)
            wide = cells.pivot(index="scenario", columns="learner", values="text")
            caption = f"Mean {heading}, with the best in bold. A star means that some runs failed."
            tables[caption] = wide.loc[names.unique(), summary["learner"].unique()].reset_index()
    shown = ranks.round(2).assign(friedman_p=ranks["friedman_p"].map("{:.2g}".format, "ignore"))
    return latex_document(tables | {"Mean ranks, with Friedman's test and Nemenyi's at 5%.": shown})


def _cells(summary: pd.DataFrame, measure: str, starred: bool = False) -> pd.Series:
    """All that print as the best does are bold, if there is another mean to beat."""
    _, form, best = FORMS[measure]
    means = summary.groupby(CELL, dropna=False)[measure]
    texts, bests = (
        one.map(f"{{:{form}}}".format, "ignore")
        for one in (summary[measure], means.transform(best))
    )
    is_best, stars = (
        (texts == bests) & (means.transform("count") > 1),
        starred & (summary["failed"] > 0),
    )
    cells = [
        text if pd.isna(text) else (Bold if bold else str)(text + "*" * star)
        for text, bold, star in zip(texts, is_best, stars, strict=True)
    ]
    return pd.Series(cells, summary.index, dtype=object)


def _signed(mean: float, low: float, high: float) -> str:
    if np.isnan(mean):
        return ""
    return f"{mean:+.2f}" if np.isnan(low) else f"{mean:+.2f} ({low:+.2f} to {high:+.2f})"
