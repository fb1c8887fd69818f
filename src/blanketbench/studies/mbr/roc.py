from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.seeds import derive_seed
from blanketbench.core.tsv import read_tsv, write_tsv
from blanketbench.measures.roc import auc_samples, roc_curve


def summarise(
    records: Path,
    curve: Path,
    samples: Path,
    strengths: Path,
    keys: dict[str, Any],
    resamples: int,
    seed: int,
) -> None:
    table, draw = read_tsv(records), derive_seed(seed, "bootstrap")
    readings = {"auc": "score", "strict_auc": "strict_hit"}
    curves = [roc_curve(table, column).assign(reading=name) for name, column in readings.items()]
    write_tsv(pd.concat(curves).assign(**keys), curve)
    areas = {name: auc_samples(table, column, resamples, draw) for name, column in readings.items()}
    resampled = pd.DataFrame({"resample": np.arange(resamples + 1), **areas})
    write_tsv(resampled.assign(runs=len(table), **keys), samples, decimals=None)
    by_strength = table.groupby("strength", as_index=False).agg(
        probes=("probe", "nunique"),
        retrieved=("score", "mean"),
        precision=("precision", "mean"),
        recall=("recall", "mean"),
    )
    write_tsv(by_strength.assign(**keys)[[*keys, *by_strength]], strengths)
