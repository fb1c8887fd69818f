"""A graph that the user gives: a file, a list of edges or a networkx graph."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.errors import InputError
from blanketbench.graph import Graph
from blanketbench.reading.names import column_named
from blanketbench.reading.options import Reading
from blanketbench.reading.sources import read_grid
from blanketbench.reading.tables import ReadTable

SOURCES = {"source", "from", "parent", "cause"}
TARGETS = {"target", "to", "child", "effect"}


def read_graph(source: Any, read: ReadTable, flag: str) -> tuple[Graph, list[str]]:
    """The graph over the table's used columns, and notes on how it was read."""
    columns, used = read.columns["column"].tolist(), read.table.names
    is_file = isinstance(source, str | os.PathLike)
    edges = _file_edges(os.fspath(source), columns) if is_file else _given_edges(source, flag)
    matrix, unused = np.zeros((len(used), len(used)), bool), 0
    for place, edge in edges.items():
        start, end = (column_named(name, columns, f"{flag}, {place}") for name in edge)
        if start in used and end in used:
            matrix[used.index(start), used.index(end)] = True
        else:
            unused += 1
    notes = [f"{flag} lists no edges."]
    for place, (start, end) in list(edges.items())[:1]:
        notes = [f"{flag} lists {len(edges)} edges, the first ({place}) from {start!r} to {end!r}."]
    if unused:
        notes.append(f"{unused} of those edges touch a column that is set aside.")
    return Graph.from_matrix(used, matrix), notes


def _given_edges(source: Any, flag: str) -> dict[str, tuple[str, str]]:
    if isinstance(source, pd.DataFrame) and {"source", "target"} <= set(source):
        source = source[["source", "target"]].to_numpy().tolist()
    elif hasattr(source, "to_directed"):  # networkx
        source = source.to_directed().edges()
    pairs = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError(f"{flag}: give a path, a networkx graph, or (source, target) pairs")
    return {f"edge {n}": (str(start), str(end)) for n, (start, end) in enumerate(pairs, 1)}


def _file_edges(path: str, columns: list[str]) -> dict[str, tuple[str, str]]:
    cells = read_grid(path, Reading())
    rows = {line: list(row) for line, row in cells.cells.fillna("").iterrows() if any(row)}
    rows = {0: cells.names} | rows if cells.names else rows
    first, (start, end) = _layout(rows, columns, path)
    return {f"line {n}": (row[start], row[end]) for n, row in rows.items() if n >= first}


def _layout(rows: dict[int, list[str]], columns: list[str], path: str) -> tuple[int, list[int]]:
    """The first line of edges, and the places of the source and the target in each."""
    known = {name.casefold() for name in columns}
    width = sum(map(any, zip(*rows.values(), strict=True)))
    for line, row in rows.items():
        cells = [" ".join(cell.casefold().split()) for cell in row]
        ends = [n for words in (SOURCES, TARGETS) for n, c in enumerate(cells) if c in words]
        filled = [n for n, cell in enumerate(cells) if cell]
        if len(ends) == 2 and not {cells[end] for end in ends} <= known:
            return line + 1, ends
        if known.intersection(cells):  # what came before was a title, or some other header
            if len(filled) == 2 and width == 2:
                return line, filled
            break
    raise InputError(f"--truth: {path} must list edges between columns, under source,target")
