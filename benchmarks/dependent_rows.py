"""Warnings: how often clean tables get one, and what series and visits get without a flag.

python benchmarks/dependent_rows.py [FIRST_SEED]
"""

import sys

import numpy as np
import pandas as pd
from tables import draw

import blanketbench as bb
from blanketbench.analysis.prepare import prepare_case
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table

CLEAN = [
    *({"mechanism": name} for name in ("linear", "mixed", "ratings", "gp", "piecewise")),
    {"mechanism": "discrete", "variables": 8},
    {"mechanism": "mixed", "gaps": 0.1},
    {"skew": 1},
    {"network": "asia"},
    {"network": "alarm"},
]


def false_alarms(first: int) -> None:
    """Every other table is sorted by one of its columns."""
    kinds = []
    for number in range(200):
        rows = (100, 300, 1000, 5000)[number // 20 % 4]
        frame, _ = draw(rows, first + number, **CLEAN[number % 10])
        if number // 10 % 2:
            frame = frame.sort_values(frame.columns[0], kind="stable")
        found = prepare_case(read_table(frame, Reading()), {"rows": rows}, 0)[1].warnings
        kinds += {own.kind for own in found}
    print(f"Warnings on 200 clean tables: {pd.Series(kinds, dtype=str).value_counts().to_dict()}\n")


def confident_links(seed: int, kind: str, flagged: bool) -> dict[str, object]:
    settings = {"lags": 2} if kind == "serial" else {"visits": 10}
    frame, case = draw(1000, seed, variables=10, **settings)
    if kind == "serial":
        key, frame["key"] = "time", pd.date_range("2020-01-01", periods=1000)
    else:
        key, frame["key"] = "group", [f"p{row // 10}" for row in range(1000)]
    study = bb.evaluate(frame, budget="quick", **{key: "key"} if flagged else {})
    origins = case.table.origins
    true = {
        frozenset([origins[a].name, origins[b].name]) for a, b in np.argwhere(case.truth.matrix)
    }
    sure = study.pairs.query("confidence > 0.9 and source != target")
    links = set(map(frozenset, sure[["source", "target"]].to_numpy()))
    row = {"kind": kind, "flagged": flagged, "warned": kind in set(study.warnings["kind"])}
    return row | {"true": len(links & true), "false": len(links - true)}


if __name__ == "__main__":
    first = int(sys.argv[1]) if sys.argv[1:] else 1000
    false_alarms(first)
    runs = pd.DataFrame(
        confident_links(seed, kind, flagged)
        for kind in ("serial", "grouped")
        for flagged in (False, True)
        for seed in range(first, first + 10)
    )
    summary = runs.groupby(["kind", "flagged"]).agg(
        warned=("warned", "sum"),
        true=("true", "mean"),
        false=("false", "mean"),
        most_false=("false", "max"),
    )
    print(
        "Links above 0.9, on 10 tables each:",
        summary.reset_index().to_markdown(index=False),
        sep="\n",
    )
