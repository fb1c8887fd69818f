"""Real tables whose graph or order is known, each from its files to a frame and its edges."""

import re
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.locations import STUDIES
from blanketbench.core.reads import watched
from blanketbench.reading.downloads import fetch
from blanketbench.scenarios.scenario import BUNDLED

SACHS_PROTEINS = 11  # the columns after them flag the experiments, which are pooled here
LEAST_SEEN = 0.8  # of the intervals; a service that is called more rarely has few latencies


class RealTable(NamedTuple):
    frame: pd.DataFrame
    edges: list[tuple[str, str]] | None = None


def real_table(name: str) -> RealTable:
    if name in BUNDLED:
        return RealTable(pd.read_csv(watched(STUDIES / f"{name}.csv.gz")))
    if name.startswith("syntren"):
        return _syntren(fetch("syntren")[0], name.removeprefix("syntren"))
    if reader := {"sachs": _sachs, "petshop": _petshop, "dream4": _dream4}.get(name.split("_")[0]):
        return reader(*fetch(name))
    frame = pd.read_csv(*fetch(name), sep="," if name == "rhc" else "\t")
    return RealTable(frame.loc[:, frame.columns.isin(tiers_of(name).index)])


def tiers_of(name: str) -> pd.Series:
    """Each column's place in time or physics."""
    orders = pd.read_csv(watched(STUDIES / "orders.tsv"), sep="\t")
    return orders[orders["table"] == name].set_index("column")["tier"]


def _sachs(values: Path, graph: Path) -> RealTable:
    frame = pd.read_csv(values, sep="\t").iloc[:, :SACHS_PROTEINS]
    return RealTable(frame, re.findall(r"(\w+) --> (\w+)", graph.read_text()))


def _syntren(archive: Path, number: str) -> RealTable:
    with zipfile.ZipFile(archive) as files:
        values, dag = (np.load(files.open(f"syntren/{k}{number}.npy")) for k in ("data", "DAG"))
    names = [f"g{place:02}" for place in range(len(dag))]
    edges = [(names[parent], names[child]) for parent, child in np.argwhere(dag)]
    return RealTable(pd.DataFrame(values, columns=names), edges)


def _dream4(values: Path, gold: Path) -> RealTable:
    import rdata

    (matrix,) = rdata.read_rda(values).values()
    frame = pd.DataFrame(np.asarray(matrix)).rename(columns=lambda place: f"G{place + 1}")
    pairs = pd.read_csv(gold, sep="\t", header=None).itertuples(index=False)
    return RealTable(frame, [(source, target) for source, target, is_edge in pairs if is_edge])


def _petshop(metrics: Path, graph: Path) -> RealTable:
    """A service's mean latency follows that of the services which it calls."""
    every = pd.read_csv(metrics, header=[0, 1, 2], index_col=0)
    frame = every.xs(("latency", "Average"), axis=1, level=[1, 2]).reset_index(drop=True)
    frame = frame.loc[:, frame.notna().mean() >= LEAST_SEEN].rename_axis(columns=None)
    calls = pd.read_csv(graph, index_col=0).loc[frame.columns, frame.columns].stack()
    return RealTable(frame, [(called, caller) for caller, called in calls[calls > 0].index])
