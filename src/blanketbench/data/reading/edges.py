"""What the user says about the graph: a true edge list, and knowledge."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.sources import read_grid
from blanketbench.data.reading.table import Table
from blanketbench.errors import InputError

SOURCES = {"source", "from", "parent", "cause"}
TARGETS = {"target", "to", "child", "effect"}


def column_named(given: str, names: Sequence[str], where: str) -> str:
    """Spacing never matters, and letter case only where two columns differ by nothing else."""
    tidy = " ".join(given.split())
    alike = [tidy] if tidy in names else [n for n in names if n.casefold() == tidy.casefold()]
    if len(alike) != 1:
        close = alike or get_close_matches(tidy, names, 1)
        hint = f"did you mean {close[0]!r}?" if close else "`blanketbench inspect` lists them"
        raise InputError(f"{where}: the table has no column {given!r}; {hint}")
    return alike[0]


def read_truth(path: str, table: Table) -> tuple[np.ndarray, list[str]]:
    """`graph[parent, child]` over the table's used columns, and notes on what was left out."""
    cells = read_grid(path, Reading())
    rows = {line: list(row) for line, row in cells.cells.fillna("").iterrows() if any(row)}
    rows = {0: cells.names} | rows if cells.names else rows
    columns = table.columns["column"].tolist()
    start, ends = _layout(rows, columns, path)
    rows = {line: row for line, row in rows.items() if line >= start}
    graph, unused = np.zeros((len(table.names),) * 2, bool), 0
    for line, row in rows.items():
        edge = [column_named(row[end], columns, f"--truth, line {line}") for end in ends]
        if set(edge) <= set(table.names):
            graph[tuple(map(table.names.index, edge))] = True
        else:
            unused += 1
    return graph, [f"{unused} true edges touch a column that is set aside."] * bool(unused)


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
