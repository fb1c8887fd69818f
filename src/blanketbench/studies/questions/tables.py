from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.tsv import read_all
from blanketbench.measures.bootstrap import mean_samples, named_interval
from blanketbench.measures.roc import auc_samples
from blanketbench.report.style import pictures
from blanketbench.studies.questions.answers import answers
from blanketbench.studies.questions.figures import figure_of
from blanketbench.studies.shared.sweep import sweep_files

HOLNESS = "inner product"
BANDS = [0, 0.15, 0.3, 0.5, 1]  # of Cramér's V


def tabulate(
    records: list[Path], resamples: int, seed: int, swept: list[Path], sweep: dict[str, Any]
) -> dict[str, Any]:
    """Every area is resampled over the same probes, so that differences are paired."""
    every, keys = read_all(records), ["dataset", "learner", "distance"]
    areas = pd.DataFrame(
        {
            key: auc_samples(records, "score", resamples, seed)
            for key, records in every.groupby(keys, sort=False)
        }
    ).T.rename_axis(keys)
    usual = every[every["distance"] == HOLNESS]
    noise = usual[~usual["positive"]].groupby(keys[:2])["blanket_size"].mean()
    learners = _compared(areas.xs(HOLNESS, level="distance"))
    tables = {
        "correlation": _by_dependence(usual, resamples, seed).round(4),
        "distances": _compared(areas.groupby(["dataset", "distance"], sort=False).mean()).round(4),
        "learners": learners.join(noise.rename("noise_blanket"), on=keys[:2]).round(4),
    }
    figures = {f"{name}_figure": pictures(figure_of(table)) for name, table in tables.items()}
    parts = [f"## {asked}\n\n{found.evidence}\n" for asked, found in answers(tables).items()]
    return tables | figures | {"answers": "\n".join(parts), "sweep": sweep_files(swept, sweep)}


def _compared(areas: pd.DataFrame) -> pd.DataFrame:
    """Each row's area, and its lead over the first row of its dataset."""
    leads = areas - areas.groupby("dataset").transform("first")
    rows = [
        named_interval("auc", samples) | named_interval("less_first", lead)
        for samples, lead in zip(areas.to_numpy(), leads.to_numpy(), strict=True)
    ]
    return pd.DataFrame(rows, areas.index).reset_index()


def _by_dependence(records: pd.DataFrame, resamples: int, seed: int) -> pd.DataFrame:
    """Probes at full strength, each averaged over the learners."""
    measures = ["dependence", "score", "recall"]
    probes = records[records["strength"] == 1].groupby(["dataset", "probe"], sort=False)[measures]
    means, rows = probes.mean().reset_index(), []
    for dataset, of_dataset in means.groupby("dataset", sort=False):
        bands = pd.cut(of_dataset["dependence"], BANDS, include_lowest=True)
        for _, band in of_dataset.groupby(bands, observed=True):
            rows.append(
                {"dataset": dataset, "dependence": band["dependence"].mean(), "probes": len(band)}
                | named_interval("retrieved", mean_samples(band["score"], resamples, seed))
                | named_interval("recall", mean_samples(band["recall"], resamples, seed))
            )
    return pd.DataFrame(rows)
