"""The result of `evaluate`."""

import os
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from blanketbench.checks.warning import warning_table
from blanketbench.compare.findings import Findings
from blanketbench.pipeline.out_folder import OutFolder
from blanketbench.report import exports
from blanketbench.report.page.render import render_summary
from blanketbench.report.result_files import ResultFiles
from blanketbench.report.summary import summarise

if TYPE_CHECKING:
    import networkx


class Study:
    """What `evaluate` found. Printed, it gives its verdict; a notebook also draws its graph.

    Examples
    --------
    >>> study = bb.evaluate("table.csv")
    >>> study.graphs[study.recommended]
    [('rain', 'soil'), ('soil', 'moss')]
    """

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def recommended(self) -> str:
        """The learner to trust on this table, or "empty" if none beats the empty graph."""
        return self._findings.recommended

    @cached_property
    def graphs(self) -> dict[str, list[tuple[str, str]]]:
        """Each learner's edges, and those of "consensus". An undirected one is listed both ways."""
        graphs = {name: self._findings.graph_of(name) for name in self._findings.runs}
        graphs["consensus"] = self._findings.consensus
        tables = {
            name: exports.edge_table(own, self._findings.case.table) for name, own in graphs.items()
        }
        return {
            name: list(dict.fromkeys(zip(own["source"], own["target"], strict=True)))
            for name, own in tables.items()
        }

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each learner's status and measures, as in scores.tsv."""
        return self._findings.advice.scores.copy()

    @cached_property
    def edges(self) -> pd.DataFrame:
        """The consensus graph, as in graphs/consensus.tsv."""
        return exports.consensus_table(self._findings)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """Both orders of each pair with a confidence of 0.01 or more, as in pairs.tsv."""
        return exports.pair_table(self._findings)

    @cached_property
    def warnings(self) -> pd.DataFrame:
        """What in the table could mislead, and the cure, as in warnings.tsv."""
        return warning_table(self._findings.description.warnings)

    @cached_property
    def effects(self) -> pd.DataFrame | None:
        """Each column's effect on the `outcome`, as in effects.tsv. None without one."""
        return copy(self._findings.answers.effects)

    @cached_property
    def check(self) -> pd.DataFrame | None:
        """What to change in your `dag`, gravest first, as in check.tsv. None without one."""
        return copy(self._findings.answers.check)

    def to_networkx(self) -> "networkx.DiGraph":
        """The consensus graph. An undirected edge goes both ways, with `oriented` false.

        With `time` it is a MultiDiGraph, which has an edge for each lag.
        """
        return exports.to_networkx(self._findings)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the report, tables and graphs. No file that we did not write is replaced."""
        OutFolder(Path(folder)).publish(ResultFiles(self._findings).all())

    def __repr__(self) -> str:
        return str(summarise(self._findings))

    def _repr_html_(self) -> str:
        return render_summary(self._findings)
