"""A case as case.npz. Format 1 has only `names`, `codes`, and perhaps `values` and `truth`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from blanketbench.core.case import Case, Dependence
from blanketbench.core.graph import Graph
from blanketbench.core.knowledge import Given, Knowledge
from blanketbench.core.table import Bins, Column, Scale, Table
from blanketbench.reading.names import matching


def write_case(case: Case, path: Path) -> None:
    np.savez_compressed(path, **case_arrays(case))


def read_case(path: Path, knowledge: Mapping[str, Any] | None = None) -> Case:
    case = case_of(np.load(path))
    names = case.table.names

    def spelt(stated: Any) -> Any:
        """`prepare` has checked the names, and has said which of them it ignores."""
        if isinstance(stated, str):
            return next(iter(matching(stated, names)), None)
        return [spelling for spelling in map(spelt, stated) if spelling is not None]

    known = {kind: spelt(stated) for kind, stated in (knowledge or {}).items()}
    return case._replace(knowledge=Knowledge(**known))


def case_arrays(case: Case) -> dict[str, Any]:
    table = case.table
    words = {
        "levels": [list(column.labels.values()) for column in table.columns],
        "states": table.bins.labels,
    }
    arrays = {
        "names": np.array(table.names),
        "codes": table.bins.codes,
        "binned_rows": table.bins.rows,
        "cells": np.array([column.values for column in table.columns]),
        "scales": np.array([column.scale.value for column in table.columns]),
        "words": json.dumps(words),
    }
    if table.is_continuous:
        arrays["values"] = table.numbers()
    if case.truth:
        arrays["truth"] = case.truth.matrix
    if table.given:
        arrays["given"] = json.dumps(table.given)
    if case.further is not None:
        arrays["further"] = case.further
    if case.has_hidden:
        arrays["has_hidden"] = True
    return arrays | {
        name: array for name, array in case.dependence._asdict().items() if array is not None
    }


def case_of(stored: Mapping[str, np.ndarray]) -> Case:
    names = stored["names"].tolist()
    matrix = stored.get("truth")
    truth = None if matrix is None else Graph.from_matrix(names[: len(matrix)], matrix)
    if "cells" not in stored:
        return Case(_table_of_format_1(stored), truth)
    words = json.loads(str(stored["words"]))
    columns = [
        Column(name, Scale(scale), values, dict(enumerate(levels)))
        for name, scale, values, levels in zip(
            names, stored["scales"], stored["cells"], words["levels"], strict=True
        )
    ]
    bins = Bins(stored["codes"], words["states"], stored["binned_rows"])
    given = tuple(
        Given(*stored_column) for stored_column in json.loads(str(stored.get("given", "[]")))
    )
    dependence = Dependence(*map(stored.get, Dependence._fields))
    return Case(
        Table(columns, bins, given),
        truth,
        Knowledge(),
        dependence,
        "has_hidden" in stored,
        stored.get("further"),
    )


def _table_of_format_1(stored: Mapping[str, np.ndarray]) -> Table:
    names, codes = stored["names"].tolist(), stored["codes"]
    binned = Table.from_arrays(names, codes, Scale.NOMINAL)
    if "values" not in stored:
        return binned
    return Table(Table.from_arrays(names, stored["values"], Scale.REAL).columns, binned.bins)
