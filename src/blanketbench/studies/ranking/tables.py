"""The tables of the relevance ranking study."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.locations import PROJECT
from blanketbench.core.reads import watched
from blanketbench.core.tsv import read_tsv
from blanketbench.measures.paired import CELL, paired_differences
from blanketbench.measures.ranking import score_rankings
from blanketbench.measures.sortability import explained_variance, sortability
from blanketbench.report.typeset import formats
from blanketbench.scenarios.systems import System
from blanketbench.studies.ranking.figures import ranking_figures
from blanketbench.studies.ranking.system import read_systems
from blanketbench.studies.shared.batches import by_method, in_grid_order
from blanketbench.studies.shared.sweep import sweep_files

PUBLISHED = PROJECT / "resources" / "published-rankings.tsv"
MEASURES = ["gini", "ndcg", "spearman"]
PAPER_NOISE = 0.05  # of the paper's Table 1


def quality_table(instances: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    long = instances.melt([*CELL, "ranker"], MEASURES, "measure")
    cells = long.groupby([*CELL, "ranker", "measure"], as_index=False, sort=False)["value"]
    table = cells.agg(mean="mean", sd="std", instances="size")
    return table.merge(published.rename(columns={"value": "published"}), how="left")


def fidelity_table(quality: pd.DataFrame) -> pd.DataFrame:
    known = quality.dropna(subset="published")
    gap = known["mean"] - known["published"]
    groups = known.assign(gap=gap, size=gap.abs()).groupby(["ranker", "measure"], as_index=False)
    return groups.agg(
        cells=("gap", "size"),
        mean_difference=("gap", "mean"),
        mean_absolute_difference=("size", "mean"),
    )


def difference_table(instances: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """NDCG of each ranker less each earlier one's."""
    scores = instances.pivot(index=[*CELL, "instance"], columns="ranker", values="ndcg")
    family, noise = (scores.index.get_level_values(key) for key in ("system", "noise"))
    groups = np.where(
        family == "linear", np.where(noise > 0, "linear", "linear-noise-free"), family
    )
    pairs = combinations(instances["ranker"].unique(), 2)
    return paired_differences(scores, groups, pairs, resamples, seed)


def agreement_table(instances: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """How often measures order the paper's rankers alike, on one system at a time."""
    ours = instances[instances["ranker"].isin(published["ranker"])]
    paper = published.pivot(index=[*CELL, "ranker"], columns="measure", values="value").dropna()
    rows = []
    for source, table in [("ours", ours), ("published", paper.reset_index().assign(instance=0))]:
        systems = [part for _, part in table.groupby([*CELL, "instance"]) if len(part) > 1]
        for measures in [*combinations(MEASURES, 2), MEASURES] if systems else []:
            shares = np.mean([_agreement(part[list(measures)].to_numpy()) for part in systems], 0)
            rows.append([source, "+".join(measures), len(systems), *shares])
    columns = ["source", "measures", "systems", "same_order", "same_best", "same_pairs"]
    return pd.DataFrame(rows, columns=columns)


def _agreement(scores: np.ndarray) -> tuple[bool, bool, float]:
    """`scores[ranker, measure]`. A tie contradicts nothing."""
    one, other = np.triu_indices(len(scores), 1)
    gaps = scores[one] - scores[other]
    agreed = ~((gaps > 0).any(axis=1) & (gaps < 0).any(axis=1))
    return agreed.all(), (scores == scores.max(axis=0)).all(axis=1).any(), agreed.mean()


def paper_table1(quality: pd.DataFrame) -> pd.DataFrame:
    """All measures at one noise level: values, then ranks among the rankers that the paper has."""
    nearest = quality["noise"].iloc[(quality["noise"] - PAPER_NOISE).abs().argmin()]
    rows = quality[quality["noise"] == nearest]
    keys = [*CELL, "measure"]
    compared = rows.dropna(subset="published")
    ranks = compared.groupby(keys)[["mean", "published"]].rank(method="min", ascending=False)
    shown = [f"{ours:.0f} [{paper:.0f}]" for ours, paper in ranks.to_numpy()]
    by_rank = _spread(compared.assign(text=shown), keys).add_suffix(" rank")
    return _spread(rows.assign(text=_cell_texts(rows)), keys).join(by_rank).reset_index()


def paper_table2(quality: pd.DataFrame) -> pd.DataFrame:
    rows = quality[quality["measure"] == "ndcg"]
    keys = ["system", "noise", "variables"]
    return _spread(rows.assign(text=_cell_texts(rows)), keys).reset_index()


def _cell_texts(rows: pd.DataFrame) -> list[str]:
    """Our mean ± standard deviation over instances [published]."""
    return [
        f"{mean:.2f}"
        + ("" if np.isnan(sd) else f" ± {sd:.2f}")
        + ("" if np.isnan(published) else f" [{published:.2f}]")
        for mean, sd, published in rows[["mean", "sd", "published"]].to_numpy()
    ]


def _spread(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    return rows.pivot(index=keys, columns="ranker", values="text")[rows["ranker"].unique()]


def sortability_table(systems: list[tuple[dict[str, Any], System]]) -> pd.DataFrame:
    rows = [
        keys
        | {"variance": sortability(values.var(axis=0), graph)}
        | {"r2": sortability(explained_variance(values), graph)}
        for keys, (values, _, graph) in systems
    ]
    return pd.DataFrame(rows).groupby(CELL, as_index=False, sort=False)[["variance", "r2"]].mean()


def tabulate(
    systems: list[Path],
    relevances: list[Path],
    discount: str,
    resamples: int,
    seed: int,
    swept: list[Path],
    sweep: dict[str, Any],
) -> dict[str, Any]:
    made, paper = (
        [one for path in systems for one in read_systems(path)],
        read_tsv(watched(PUBLISHED)),
    )
    impacts = by_method(relevances, lambda stored: stored["impacts"])
    rows = [
        keys | {"ranker": name} | score_rankings(system.relevance, impacts[name][place], discount)
        for place, (keys, system) in enumerate(made)
        for name in impacts
    ]
    columns = [*CELL, "instance", "ranker", *MEASURES]
    measured = in_grid_order(pd.DataFrame(rows), CELL, "instance")[columns]
    cells = quality_table(measured, paper)
    return {
        "sweep": sweep_files(swept, sweep),
        "instances": measured.round(4),
        "quality": cells.round(4),
        "fidelity": fidelity_table(cells).round(4),
        "differences": difference_table(measured, resamples, seed).round(4),
        "agreement": agreement_table(measured, paper).round(4),
        "sortability": sortability_table(made),
        "table1": formats(paper_table1(cells)),
        "table2": formats(paper_table2(cells)),
    } | ranking_figures(cells.round(4), made, impacts)
