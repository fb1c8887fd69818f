"""Holness's claims. A difference is the large search's area less the small one's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.core.words import listed
from blanketbench.studies.mbr.tables import KEYS, READINGS
from blanketbench.studies.shared.claim import (
    Finding,
    UntestedError,
    Verdict,
    by_count,
    judge,
    signed,
)

SMALL, LARGE = "k2ga-small", "k2ga-large"
WORTH_TUNING = 0.03  # the least of the differences that the paper reads a meaning into


class Run(NamedTuple):
    folder: Path
    areas: pd.DataFrame  # of the paper's cells
    differences: pd.DataFrame


def findings(folder: Path) -> dict[str, Finding]:
    areas, differences = (read_tsv(folder / f"{name}.tsv") for name in ("auc", "differences"))
    return judge(CLAIMS, Run(folder, areas.dropna(), _large_less_small(differences.dropna())))


def _large_less_small(differences: pd.DataFrame) -> pd.DataFrame:
    """A config may list the two searches in either order."""
    if (differences["learner"] == LARGE).all():
        return differences
    ends = {f"{n}_{a}": f"{n}_{b}" for n in READINGS for a, b in [("low", "high"), ("high", "low")]}
    negated = -differences[[*READINGS, *ends, "published"]].rename(columns=ends)
    return differences[["dataset", "parents"]].join(negated)


def _published_cells(table: pd.DataFrame, needs: str) -> pd.DataFrame:
    if table.empty:
        raise UntestedError(f"It needs {needs} on one of the paper's tables.")
    return table


def _beats_chance(run: Run) -> Finding:
    areas = _published_cells(run.areas, f"{SMALL} or {LARGE}")
    above = (areas[[f"{name}_low" for name in READINGS]] > 0.5).all(axis=1)
    evidence = (
        f"In {above.sum()} of {len(areas)} combinations of table, learner and k, both measures' "
        f"intervals lie above 0.5. strict_auc averages {areas['strict_auc'].mean():.2f}, "
        f"against a published {areas['published'].mean():.2f}."
    )
    refuted = (areas["strict_auc_high"] < areas["published"]) & ~above
    return Finding(by_count(above) if (above | refuted).any() else Verdict.UNTESTED, evidence)


def _cells(run: Run, dataset: str, parents: list[int]) -> pd.DataFrame:
    cells = run.differences.query("dataset == @dataset and parents in @parents")
    if len(cells) < len(parents):
        sizes = listed([str(k) for k in parents if k not in set(cells["parents"])])
        raise UntestedError(f"This run does not compare the searches on {dataset} at k = {sizes}.")
    return cells


def _same_winner(run: Run, dataset: str, parents: list[int]) -> Finding:
    """A measure agrees if its interval is on the paper's side of 0.

    If none does, the claim fails only where the published difference is ruled out.
    """
    cells, agrees, is_ruled_out = _cells(run, dataset, parents), [], []
    for name in READINGS:
        low, high, published = cells[f"{name}_low"], cells[f"{name}_high"], cells["published"]
        agrees += list((low * published > 0) & (high * published > 0))
        is_ruled_out += list(~published.between(low, high))
    evidence = " ".join(
        f"At k = {cell.parents}, published {cell.published:+.3f}; ours "
        f"{signed(cell.auc, cell.auc_low, cell.auc_high)}, or {cell.strict_auc:+.3f} in "
        "strict_auc."
        for cell in cells.itertuples()
    )
    if any(agrees) or any(is_ruled_out):
        return Finding(by_count(agrees), evidence)
    return Finding(Verdict.UNTESTED, f"Too few probes to tell. {evidence}")


def _leads_most_at_three(run: Run) -> Finding:
    leads = _cells(run, "lymphography", [1, 2, 3]).set_index("parents")["auc"]
    found = _same_winner(run, "lymphography", [3])
    if found.verdict == Verdict.HOLDS and leads.idxmax() != 3:
        return Finding(Verdict.PARTLY, f"{found.evidence} It leads more at k = {leads.idxmax()}.")
    return found


def _curve_drops(run: Run) -> Finding:
    falls = []
    for dataset, learner, parents in _published_cells(run.areas, SMALL)[KEYS].to_numpy():
        curves = read_tsv(run.folder / f"roc/{dataset}/{learner}/k{parents}/curve.tsv")
        falls.append(curves.groupby("reading")["true_positive_rate"].diff().min() < 0)
    evidence = f"{sum(falls)} of {len(falls)} curves fall. An ROC curve is non-decreasing."
    return Finding(by_count(falls), evidence)


def _helps_tuning(run: Run) -> Finding:
    cells = _published_cells(run.differences, f"both {SMALL} and {LARGE}")
    is_clear = cells["auc_low"] * cells["auc_high"] > 0
    evidence = (
        f"Quadrupling the search changes the AUC by at most {cells['auc'].abs().max():.3f}. The "
        f"change is significant in {is_clear.sum()} of {len(cells)} settings."
    )
    if ((cells["auc_low"] >= WORTH_TUNING) | (cells["auc_high"] <= -WORTH_TUNING)).any():
        return Finding(Verdict.HOLDS, evidence)
    if cells[["auc_low", "auc_high"]].abs().max(axis=None) >= WORTH_TUNING:
        return Finding(Verdict.UNTESTED, f"Too few probes to tell. {evidence}")
    return Finding(Verdict.PARTLY if is_clear.any() else Verdict.FAILS, evidence)


def _winner(dataset: str, parents: list[int]) -> tuple[Callable[[Run], Finding], tuple[str, ...]]:
    return partial(_same_winner, dataset=dataset, parents=parents), (SMALL, LARGE, dataset)


EVERY = (SMALL, LARGE, "zoo", "lymphography", "sonar")
CLAIMS = {
    "K2GA retrieves blankets better than chance.": (_beats_chance, EVERY),
    "On zoo the small search consistently wins.": _winner("zoo", [1, 2, 3]),
    "On lymphography the large search leads most at k = 3.": (
        _leads_most_at_three,
        (SMALL, LARGE, "lymphography"),
    ),
    "On sonar the large search wins at k = 1 and 2.": _winner("sonar", [1, 2]),
    "On sonar the small search wins at k = 3.": _winner("sonar", [3]),
    "The true positive rate drops sharply at a false positive rate of 0.4 to 0.5.": (
        _curve_drops,
        EVERY,
    ),
    "MBR gives insight for tuning a learner.": (_helps_tuning, EVERY),
}
