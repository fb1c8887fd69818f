from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.seeds import derive_seed
from blanketbench.core.tsv import tsv_text
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.measures.roc import auc_samples, probe_scores, roc_curve
from blanketbench.pipeline.plain import read_plain
from blanketbench.studies.mbr.learn import unpacked
from blanketbench.studies.mbr.probes import read_probes


def _records(probes: Path, batches: list[Path]) -> pd.DataFrame:
    planted, rows = read_probes(probes), []
    for batch in map(read_plain, batches):
        for index, packed in zip(batch["probes"], batch["graphs"], strict=True):
            fold, seed = np.indices(packed.shape[:2]).reshape(2, -1)
            found = retrieve(unpacked(packed, int(batch["nodes"])), planted, index)
            rows.append({"fold": fold, "seed": seed} | found)
    if len(rows) != len(planted.alpha):
        raise InputError("the batches do not cover the probes: set `queries` in the config")
    return tabulate_records(rows)


def summarise(
    probes: Path,
    batches: list[Path],
    dataset: str,
    learner: str,
    parents: int,
    resamples: int,
    seed: int,
) -> dict[str, Any]:
    table, draw = _records(probes, batches), derive_seed(seed, "bootstrap")
    keys = {"dataset": dataset, "learner": learner, "parents": parents}
    readings = {"auc": "score", "strict_auc": "strict_hit"}
    curves = [roc_curve(table, column).assign(reading=name) for name, column in readings.items()]
    areas = {name: auc_samples(table, column, resamples, draw) for name, column in readings.items()}
    resampled = pd.DataFrame({"resample": np.arange(resamples + 1), **areas})
    by_strength = table.groupby("strength", as_index=False).agg(
        probes=("probe", "nunique"),
        retrieved=("score", "mean"),
        precision=("precision", "mean"),
        recall=("recall", "mean"),
    )
    return {
        "records": tsv_text(table, decimals=None),
        "scores": probe_scores(table).assign(**keys),
        "curve": pd.concat(curves).assign(**keys),
        "samples": tsv_text(resampled.assign(runs=len(table), **keys), decimals=None),
        "strengths": by_strength.assign(**keys)[[*keys, *by_strength]],
    }
