"""The tables of the relevance ranking study."""

import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.studies.shared.paired import CELL, paired_differences
from blanketbench.studies.shared.typeset import write_formats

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


def tabulate(
    scores: list[Path],
    published: Path,
    instances: Path,
    quality: Path,
    fidelity: Path,
    differences: Path,
    agreement: Path,
    table1: list[Path],
    table2: list[Path],
    resamples: int,
    seed: int,
) -> None:
    columns = [*CELL, "instance", "ranker", *MEASURES]
    measured = pd.DataFrame([json.loads(path.read_bytes()) for path in scores])[columns]
    paper = read_tsv(published)
    cells = quality_table(measured, paper)
    write_tsv(measured, instances, decimals=4)
    write_tsv(cells, quality, decimals=4)
    write_tsv(fidelity_table(cells), fidelity, decimals=4)
    write_tsv(difference_table(measured, resamples, seed), differences, decimals=4)
    write_tsv(agreement_table(measured, paper), agreement, decimals=4)
    write_formats(paper_table1(cells), table1)
    write_formats(paper_table2(cells), table2)
