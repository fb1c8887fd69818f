"""A graph in a table: a list of edges, or an adjacency matrix from rows to columns."""

import numpy as np
import pandas as pd

from blanketbench.core.drawn import Drawn, Stated, between_marks
from blanketbench.core.errors import InputError
from blanketbench.core.tsv import unescaped
from blanketbench.reading.names import matching
from blanketbench.reading.sources.grid import Grid, as_text

SOURCES = {"source", "from", "parent", "cause"}
TARGETS = {"target", "to", "child", "effect"}
CAUSAL_LEARN_MARKS = {-1: "tail", 1: "arrow", 2: "circle"}  # at the node of the row
PCALG_MARKS = {1: "circle", 2: "arrow", 3: "tail"}  # at the node of the column
Rows = dict[int, list[str]]


def parse_tabular(grid: Grid, columns: list[str]) -> Drawn:
    rows = {
        line: list(row) for line, row in grid.cells.apply(as_text).fillna("").iterrows() if any(row)
    }
    rows = {0: grid.names} | rows if grid.names else rows
    rows = {line: [c if c in columns else unescaped(c) for c in row] for line, row in rows.items()}
    known = {name.casefold() for name in columns}
    width = sum(map(any, zip(*rows.values(), strict=True)))
    for line, row in rows.items():
        cells = [" ".join(cell.casefold().split()) for cell in row]
        ends = [n for words in (SOURCES, TARGETS) for n, cell in enumerate(cells) if cell in words]
        below = {number: row for number, row in rows.items() if number > line}
        if len(ends) == 2 and not {cells[end] for end in ends} <= known:
            # R's write.table has no heading above its row names.
            shift = int(not cells[-1] and all(row[-1] for row in below.values()))
            return _edge_list({n: row[shift:] for n, row in below.items()}, ends, cells)
        if known.intersection(cells):  # what came before was a title, or some other header
            filled = [n for n, cell in enumerate(cells) if cell]
            if matrix := _matrix([row[n] for n in filled], below):
                return matrix
            if len(filled) == 2 and width == 2:
                return _edge_list({line: row} | below, filled, [])
            break
    raise InputError(
        "it must list edges between columns, under source,target; docs/evaluate.md names the "
        "other formats"
    )


def _edge_list(rows: Rows, ends: list[int], header: list[str]) -> Drawn:
    edges = []
    for line, row in rows.items():
        facts = dict(zip(header, row, strict=False))
        if facts.get("lag", "") not in ("", "0"):
            raise InputError(f"line {line}: edges with a lag cannot be used")
        marks = facts.get("source_mark", "tail"), facts.get("target_mark", "arrow")
        edges.append(between_marks(row[ends[0]], marks, row[ends[1]], f"line {line}"))
    count, pairs = len(Drawn(edges).names), {edge[:2] for edge in edges}
    is_weighted = {"strength", "weight", "confidence"} & {*header} and "sign" not in header
    if is_weighted and count > 2 and len(pairs) >= count * (count - 1):
        raise InputError("it lists every pair of its columns: keep only the rows that are edges")
    return Drawn(edges)


def _marks(cells: np.ndarray) -> np.ndarray | None:
    """`[a, b]`: the mark at a, if each edge has a code at both ends, and not just a 1."""
    codes = set(cells[cells != 0].tolist())
    if codes <= {1} or not np.array_equal(cells != 0, cells.T != 0):
        return None
    if codes <= CAUSAL_LEARN_MARKS.keys():
        return np.vectorize(CAUSAL_LEARN_MARKS.get, [object])(cells)
    return np.vectorize(PCALG_MARKS.get, [object])(cells.T) if codes <= PCALG_MARKS.keys() else None


def _matrix(header: list[str], rows: Rows) -> Drawn | None:
    body = [[cell for cell in row if cell] for row in rows.values()]
    size = len(body)
    if not (2 <= size <= len(header) <= size + 1) or {*map(len, body)} not in ({size}, {size + 1}):
        return None
    targets = header[-size:]
    texts = pd.DataFrame([row[-size:] for row in body]).map(str.lower)
    numbers = texts.replace({"true": "1", "false": "0"}).map(lambda cell: cell.replace(",", "."))
    weights = numbers.apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if np.isnan(weights).any():
        return None
    sources = [row[0] for row in body]
    if len(body[0]) == size or not any(matching(name, targets) for name in sources):
        sources = targets  # the rows have no names, or only numbers
    lines = list(rows)
    if (marks := _marks(weights)) is not None:
        pairs = np.argwhere(np.triu(weights))
        edges = [
            between_marks(sources[a], (marks[a, b], marks[b, a]), targets[b], f"line {lines[a]}")
            for a, b in pairs
        ]
        return Drawn(edges, targets)
    if (weights != 0).sum() >= size * (size - 1) > 2:
        raise InputError("it joins every pair of its columns: put 0 where there is no edge")
    edges = [
        Stated(sources[a], targets[b], "->", f"line {lines[a]}") for a, b in np.argwhere(weights)
    ]
    return Drawn(edges, targets)
