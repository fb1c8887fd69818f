"""What the user says about the graph: a true edge list, and knowledge."""

import numpy as np

from blanketbench.data.reading.names import column_named
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.sources import read_grid
from blanketbench.data.reading.table import Table
from blanketbench.errors import InputError

SOURCES = {"source", "from", "parent", "cause"}
TARGETS = {"target", "to", "child", "effect"}


def read_truth(path: str, table: Table) -> tuple[np.ndarray, list[str]]:
    """`graph[parent, child]` over the table's used columns, and notes on how it was read."""
    cells = read_grid(path, Reading())
    rows = {line: list(row) for line, row in cells.cells.fillna("").iterrows() if any(row)}
    rows = {0: cells.names} | rows if cells.names else rows
    columns = table.columns["column"].tolist()
    start, ends = _layout(rows, columns, path)
    rows = {line: row for line, row in rows.items() if line >= start}
    notes = [f"--truth lists {len(rows)} edges"]
    for line, row in list(rows.items())[:1]:
        notes[0] += f", the first on line {line}, from {row[ends[0]]!r} to {row[ends[1]]!r}"
        notes[0] += "; its other columns are ignored" * (sum(map(bool, row)) > 2)
    notes[0] += "."
    graph, unused = np.zeros((len(table.names),) * 2, bool), 0
    for line, row in rows.items():
        edge = [column_named(row[end], columns, f"--truth, line {line}") for end in ends]
        if set(edge) <= set(table.names):
            graph[tuple(map(table.names.index, edge))] = True
        else:
            unused += 1
    return graph, notes + [f"{unused} true edges touch a column that is set aside."] * bool(unused)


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
