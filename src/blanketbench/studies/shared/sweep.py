"""Each measure against each setting that was swept."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from blanketbench.core.tsv import read_tsv
from blanketbench.measures.intervals import difference_interval, mean_interval
from blanketbench.report.style import GREY, panels, pictures, series, shared_legend

# Private names, since a setting may have any plain one.
METHOD, UNIT = " method", " unit"
COLUMNS = ["setting", "value", "method", "measure", "mean", "low", "high"]
COLUMNS += ["difference", "difference_low", "difference_high", "units"]
MEASURES_ON_A_MAP = 2


def sweep_files(scores: list[Path], plan: dict[str, Any]) -> list[Any]:
    """The content of each of `sweep_names`. `scores` have a row for each run."""
    if not plan:
        return []
    runs, settings = _labelled(scores, plan)
    measures = [name for name in plan["measures"] if name in runs and runs[name].notna().any()]
    table = sweep_table(runs, settings, measures)
    cells = runs.groupby(
        [runs[METHOD].rename("method"), *map(settings.get, settings)], sort=False, dropna=False
    )
    figures = [
        _lines(table[table["setting"] == keys[0]])
        if len(keys) == 1
        else _heat_map(runs, settings[list(keys)], measures[:MEASURES_ON_A_MAP])
        for keys in plan["figures"]
    ]
    means = cells[measures].mean().reset_index(allow_duplicates=True)
    return [table.round(4), means.round(4), *(file for one in figures for file in pictures(one))]


def _labelled(scores: list[Path], plan: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The runs under their entries' own names, and each one's settings as text."""
    tables, chosen = [], []
    for path in scores:
        table = read_tsv(path, plan["variants"])
        folder = max((one for one in plan["folders"] if f"results/{one}/" in str(path)), key=len)
        for row in table.to_dict("records"):
            settings = plan["folders"][folder] | {key: row[key] for key in plan["axes"]}
            for kind, variants in plan["variants"].items():
                row[kind], own = variants.get(row[kind], (row[kind], {}))
                settings |= {
                    key: row.get(key) if key == "variables" else v for key, v in own.items()
                }
            chosen.append({key: _spelt(value) for key, value in settings.items()})
            method = row["learner" if "learner" in row else "ranker"]
            tables.append(row | {METHOD: method, UNIT: str([row[key] for key in plan["units"]])})
    return pd.DataFrame(tables), pd.DataFrame(chosen)


def _spelt(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def sweep_table(runs: pd.DataFrame, settings: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    """A unit's runs are averaged first. A difference is from the setting's first value."""
    rows = []
    for setting, values in settings.items():
        for method, own in runs[values.notna()].groupby(METHOD, sort=False):
            units = {
                value: part.groupby(UNIT)[measures].mean()
                for value, part in own.groupby(values, sort=False)
            }
            first = next(iter(units.values()))
            rows += [
                [
                    *(setting, value, method, name),
                    *mean_interval(means[name], name),
                    *difference_interval(means[name], first[name], name),
                    means[name].count(),
                ]
                for name in measures
                for value, means in units.items()
                if means[name].count()
            ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _lines(rows: pd.DataFrame) -> Figure:
    measures, values = rows.groupby("measure", sort=False), _in_order(rows["value"])
    methods = list(rows["method"].unique())
    figure, grid = panels(
        2, max(1, len(measures)), 2.7 if len(measures) > 1 else 4, 2.3, sharex=True
    )
    for (above, below), (measure, part) in zip(grid.T, measures, strict=False):
        for method, line in part.groupby("method", sort=False):
            place, look = methods.index(method), series(methods.index(method))
            aside = (place - (len(methods) - 1) / 2) * 0.25 / len(methods)
            line = line.assign(x=line["value"].map(values.index) + aside).sort_values("x")
            above.plot(line["x"], line["mean"], label=method, lw=1, **look)
            above.vlines(line["x"], line["low"], line["high"], look["color"], lw=1)
            below.plot(line["x"], line["difference"], lw=1, **look)
            below.vlines(
                line["x"], line["difference_low"], line["difference_high"], look["color"], lw=1
            )
        below.axhline(0, color=GREY, linewidth=0.8)
        above.set_title(measure)
        below.set(xlabel=part["setting"].iloc[0], xticks=range(len(values)), xticklabels=values)
    grid[0, 0].set_ylabel("Mean, 95% interval")
    grid[1, 0].set_ylabel("Paired change from the first")
    shared_legend(figure)
    return figure


def _heat_map(runs: pd.DataFrame, pair: pd.DataFrame, measures: list[str]) -> Figure:
    (up, across), methods = pair, runs[pair.notna().all(axis=1)].groupby(METHOD, sort=False)
    figure, grid = panels(max(1, len(methods)), max(1, len(measures)), 3.6, 2.8)
    for row, (method, own) in zip(grid, methods, strict=False):
        for axes, measure in zip(row, measures, strict=False):
            means = own.groupby([pair[up], pair[across]])[measure].mean().unstack()
            means = means.loc[_in_order(means.index), _in_order(means.columns)]
            picture = axes.imshow(means, origin="lower", aspect="auto", cmap="Blues")
            for (y, x), mean in np.ndenumerate(means):
                ink = "white" if picture.norm(mean) > 0.6 else "black"
                axes.text(
                    x,
                    y,
                    "" if np.isnan(mean) else f"{mean:.3f}",
                    ha="center",
                    va="center",
                    color=ink,
                )
            axes.set(title=f"{method}: mean {measure}", xlabel=across, ylabel=up)
            axes.set_xticks(range(means.shape[1]), means.columns)
            axes.set_yticks(range(len(means)), means.index)
    return figure


def _in_order(values: Any) -> list[str]:
    """Numbers by size, and words as they came."""
    distinct = pd.Series(pd.unique(values))
    return list(distinct[pd.to_numeric(distinct, errors="coerce").sort_values(kind="stable").index])
