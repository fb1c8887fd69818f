"""The claims of Kronberger et al., judged by NDCG."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from blanketbench.core.tsv import read_tsv
from blanketbench.core.words import listed
from blanketbench.measures.paired import CELL
from blanketbench.studies.shared.claim import (
    Finding,
    UntestedError,
    by_count,
    judge,
    signed,
)

PAPERS_RANKERS = ("lr", "sr", "rf", "gpr")
FEWEST_SYSTEMS = 5  # with fewer, a bootstrap over systems says little
BETWEEN_SYSTEMS = 0.05  # how much NDCG differs from one system of a cell to the next
MOSTLY = 0.75


class Run(NamedTuple):
    ndcg: pd.DataFrame
    differences: pd.DataFrame
    agreement: pd.DataFrame


def findings(folder: Path) -> dict[str, Finding]:
    quality, *others = (read_tsv(folder / f"{n}.tsv") for n in ("quality", *Run._fields[1:]))
    return judge(CLAIMS, Run(quality.query("measure == 'ndcg'"), *others))


def _cells(run: Run, where: str, words: str, rankers: Sequence[str]) -> pd.DataFrame:
    """A row for each of the chosen cells; `mean` and `published` have a column for each ranker."""
    rows = run.ndcg.query(f"({where}) and ranker in @rankers")
    systems = rows.groupby("ranker")["instances"].sum().reindex(rankers, fill_value=0).min()
    if systems < FEWEST_SYSTEMS:
        raise UntestedError(
            f"It needs {listed(rankers)} on {FEWEST_SYSTEMS} {words}, and this run has {systems}."
        )
    return rows.pivot(index=CELL, columns="ranker", values=["mean", "published"])


def _lead_on_gp(run: Run, method: str, baseline: str) -> tuple[float, float, float]:
    _cells(run, "system == 'gp'", "GP systems", [method, baseline])
    pairs = run.differences.query("systems == 'gp'").set_index(["method", "baseline"])
    leads = pairs[["difference", "difference_low", "difference_high"]]
    if (method, baseline) in leads.index:
        return tuple(leads.loc[method, baseline])
    value, low, high = leads.loc[baseline, method]
    return -value, -high, -low


def _lr_needs_lines(run: Run) -> Finding:
    linear = _cells(run, "system == 'linear' and noise > 0", "noisy linear systems", ["lr"])
    curved, behind = (
        _cells(run, "system == 'gp'", "GP systems", ["lr"]),
        _lead_on_gp(run, "rf", "lr"),
    )
    on_lines, on_curves = (rows["mean", "lr"].mean() for rows in (linear, curved))
    return Finding(
        by_count([on_lines > on_curves + BETWEEN_SYSTEMS, behind[1] > 0]),
        f"Its NDCG is {on_lines:.2f} on noisy linear systems, and {on_curves:.2f} on GP systems, "
        f"where rf leads it by {signed(*behind)}.",
    )


def _is_best(run: Run, ranker: str, system: str, words: str, share: float) -> Finding:
    """In at least this share of the cells, and in more of them than any other ranker."""
    cells = _cells(run, f"system == '{system}'", words, PAPERS_RANKERS)
    ours, theirs = cells["mean"].idxmax(axis=1), cells["published"].dropna().idxmax(axis=1)
    wins, leader = (ours == ranker).sum(), ours.mode()[0]
    is_ahead = wins == (ours == leader).sum()
    evidence = (
        f"Of the paper's four rankers, it is best in {wins} of {len(ours)} settings of size and "
        "noise"
    )
    evidence += "" if is_ahead else f", and {leader} in {(ours == leader).sum()}"
    evidence += f". Published: {(theirs == ranker).sum()} of {len(theirs)}."
    return Finding(by_count([is_ahead, is_ahead and wins >= share * len(ours)]), evidence)


def _rf_bears_width(run: Run) -> Finding:
    cells = _cells(run, "system == 'gp' and variables == 100", "GP systems at d = 100", ["rf"])
    ours, theirs = cells["mean", "rf"].mean(), cells["published", "rf"].mean()
    return Finding(
        by_count([ours > theirs - BETWEEN_SYSTEMS]),
        f"Its NDCG on GP systems at d = 100 is {ours:.2f}, against a published {theirs:.2f}.",
    )


def _rf_beats_gpr(run: Run) -> Finding:
    lead = _lead_on_gp(run, "rf", "gpr")
    evidence = f"With length scales that start at √d, rf less gpr is {signed(*lead)}."
    if lead[1] > 0 or "gpr-unit" not in set(run.ndcg["ranker"]):
        return Finding(by_count([lead[1] > 0]), evidence)
    over_poor = _lead_on_gp(run, "rf", "gpr-unit")
    evidence += f" Against a poor start, at 1, it is {signed(*over_poor)}."
    return Finding(by_count([False, over_poor[1] > 0]), evidence)


def _noise_helps(run: Run) -> Finding:
    without, little = (
        _cells(run, f"system == 'linear' and noise == {noise}", words, PAPERS_RANKERS)["mean"]
        for noise, words in [(0, "noise-free linear systems"), (0.01, "linear systems at 1% noise")]
    )
    gains = little.mean() - without.mean()
    changes = listed(f"{name} by {gains[name]:+.2f}" for name in PAPERS_RANKERS)
    return Finding(by_count(gains > 0), f"Going to 1% noise changes {changes}.")


def _measures_agree(run: Run) -> Finding:
    _cells(run, "instances > 0", "systems", PAPERS_RANKERS)
    shares = run.agreement.query("measures == 'gini+ndcg+spearman'").set_index("source")
    ours, theirs = shares.loc["ours"], shares.loc["published"]
    return Finding(
        by_count([ours.same_pairs >= MOSTLY, ours.same_order >= 0.5]),
        f"They agree on {ours.same_pairs:.0%} of the pairs of rankers, and on the whole order in "
        f"{ours.same_order:.0%} of systems. Published: {theirs.same_pairs:.0%} and "
        f"{theirs.same_order:.0%}.",
    )


CLAIMS: dict[str, tuple[Callable[[Run], Finding], tuple[str, ...]]] = {
    "Linear regression works on linear systems, and fails on non-linear ones.": (
        _lr_needs_lines,
        ("lr", "rf"),
    ),
    "Symbolic regression is most often best on linear systems.": (
        partial(_is_best, ranker="sr", system="linear", words="linear systems", share=0),
        PAPERS_RANKERS,
    ),
    "The random forest is consistently best on non-linear systems.": (
        partial(_is_best, ranker="rf", system="gp", words="GP systems", share=MOSTLY),
        PAPERS_RANKERS,
    ),
    "The random forest finds the top variables even at high d.": (_rf_bears_width, ("rf",)),
    "The random forest beats the Gaussian process on GP systems.": (
        _rf_beats_gpr,
        ("rf", "gpr", "gpr-unit"),
    ),
    "On linear systems, a little noise helps every method.": (_noise_helps, PAPERS_RANKERS),
    "The three measures often order the methods alike.": (_measures_agree, PAPERS_RANKERS),
}
