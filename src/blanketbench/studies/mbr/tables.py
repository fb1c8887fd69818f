"""The tables of the Markov blanket retrieval study."""

from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.locations import PROJECT
from blanketbench.core.reads import watched
from blanketbench.core.tsv import read_all, read_tsv
from blanketbench.measures.bootstrap import named_interval
from blanketbench.report.typeset import formats, with_interval

PUBLISHED = PROJECT / "resources" / "published-mbr.tsv"
KEYS = ["dataset", "learner", "parents"]
READINGS = ["auc", "strict_auc"]


def complexity_table(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    sizes = sorted((table.shape[1], len(table), name) for name, table in tables.items())
    return pd.DataFrame(
        [(rank, name, variables, rows) for rank, (variables, rows, name) in enumerate(sizes, 1)],
        columns=["rank", "dataset", "variables", "instances"],
    )


def auc_table(samples: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    rows = [
        dict(zip(KEYS, keys, strict=True), runs=cell["runs"].iloc[0]) | _intervals(cell)
        for keys, cell in samples.groupby(KEYS, sort=False)
    ]
    return pd.DataFrame(rows).merge(published.rename(columns={"auc": "published"}), how="left")


def difference_table(samples: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Each learner less each earlier one, on the same resampled probes."""
    paper = published.set_index(KEYS)["auc"]
    rows = []
    for (dataset, parents), cell in samples.groupby(["dataset", "parents"], sort=False):
        areas = {name: part[READINGS].to_numpy() for name, part in cell.groupby("learner")}
        for baseline, learner in combinations(cell["learner"].unique(), 2):
            gain = pd.DataFrame(areas[learner] - areas[baseline], columns=READINGS)
            before, after = (paper.get((dataset, n, parents), np.nan) for n in (baseline, learner))
            rows.append([dataset, parents, learner, baseline, *_intervals(gain).values()])
            rows[-1].append(after - before)
    columns = ["dataset", "parents", "learner", "baseline", *_intervals(samples), "published"]
    return pd.DataFrame(rows, columns=columns)


def readable_table(areas: pd.DataFrame) -> pd.DataFrame:
    return areas[KEYS].assign(
        auc=with_interval(areas, "auc"),
        strict_auc=with_interval(areas, "strict_auc"),
        published=areas["published"].map("{:.4f}".format, na_action="ignore"),
    )


def _intervals(samples: pd.DataFrame) -> dict[str, float]:
    fair, strict = (named_interval(name, samples[name].to_numpy()) for name in READINGS)
    return fair | strict


def areas(samples: list[Path], strengths: list[Path]) -> dict[str, Any]:
    resampled, paper = read_all(samples), read_tsv(watched(PUBLISHED))
    table = auc_table(resampled, paper)
    return {
        "auc": table,
        "table2": formats(readable_table(table)),
        "differences": difference_table(resampled, paper),
        "detection": read_all(strengths),
    }
