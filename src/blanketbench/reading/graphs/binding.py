"""Read a user's graph, and match its names to the table's columns."""

import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.drawn import Drawn, Stated
from blanketbench.core.errors import InputError
from blanketbench.core.words import counted
from blanketbench.reading.graphs.formats import from_networkx, parse_file
from blanketbench.reading.graphs.tabular import parse_tabular
from blanketbench.reading.names import Names, column_named, identifiers, matching
from blanketbench.reading.options import Reading
from blanketbench.reading.sources import read_grid

MISSPELT = 0.75  # an unknown name this like a column that the graph lacks is taken for a slip


def read_graph(
    source: Any, names: Names, flag: str, allow_unmeasured: bool
) -> tuple[Drawn, list[str]]:
    """Its names are spelt as the table's. `unmeasured` also has the columns that are set aside."""
    try:
        drawn = _parse(source, names.columns)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
    spelt = _spellings(drawn, names, flag, allow_unmeasured)
    edges = [e._replace(source=spelt[e.source], target=spelt[e.target]) for e in drawn.edges]
    _refuse_cycle(edges, flag)
    nodes, declared = list(dict.fromkeys(spelt.values())), {spelt[n] for n in drawn.unmeasured}
    unmeasured = [name for name in nodes if name in declared or name not in names.used]
    note = f"{flag} lists {counted(len(edges), 'edge')}"
    for edge in edges[:1]:
        note += f", the first ({edge.place}) from {edge.source!r} to {edge.target!r}"
    return Drawn(edges, nodes, unmeasured), [f"{note}."]


def _parse(source: Any, columns: list[str]) -> Drawn:
    if isinstance(source, str | os.PathLike):
        return parse_file(Path(source), columns)
    if isinstance(source, pd.DataFrame):
        is_named = source.shape[0] == source.shape[1] and set(source.index) == set(source.columns)
        frame = source.loc[source.columns] if is_named else source
        return parse_tabular(read_grid(frame, Reading()), columns)
    if hasattr(source, "is_directed"):
        return from_networkx(source, columns)
    pairs = list(source) if isinstance(source, Iterable) else [source]
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise InputError("give a path, a networkx graph, or (source, target) pairs")
    return Drawn([Stated(str(a), str(b), "->", f"edge {n}") for n, (a, b) in enumerate(pairs, 1)])


def _spellings(drawn: Drawn, names: Names, flag: str, allow_unmeasured: bool) -> dict[str, str]:
    # Other programs allow only plain names, and each has its own way to make them.
    plain = [_plain(name) for name in names.columns]
    aliases = {
        identifier: name
        for identifier, name in zip(plain, names.columns, strict=True)
        if plain.count(identifier) == 1
    }
    in_bif = dict(zip(identifiers(names.used), names.used, strict=True))
    spelt = {}
    for name in drawn.names:
        alike = matching(name, names.columns)
        if found := alike[0] if len(alike) == 1 else in_bif.get(name) or aliases.get(_plain(name)):
            spelt[name] = found
    absent = [name for name in names.columns if name not in spelt.values()]
    places = {name: edge.place for edge in reversed(drawn.edges) for name in edge[:2]}
    for name in (name for name in drawn.names if name not in spelt):
        where = f"{flag}, {places[name]}" if name in places else flag
        close = get_close_matches(name, absent, 1, MISSPELT)
        if name not in drawn.unmeasured and (close or not allow_unmeasured):
            column_named(name, absent if close else names.columns, where)  # raises
        spelt[name] = name
    return spelt


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_") or name


def _refuse_cycle(edges: list[Stated], flag: str) -> None:
    """An edge that is listed both ways has no direction."""
    import networkx

    arrows = dict.fromkeys((edge.source, edge.target) for edge in edges if edge.kind == "->")
    graph = networkx.DiGraph([(a, b) for a, b in arrows if a == b or (b, a) not in arrows])
    if not networkx.is_directed_acyclic_graph(graph):
        cycle = [source for source, _ in networkx.find_cycle(graph)]
        raise InputError(
            f"{flag}: its edges form a cycle, {' -> '.join([*cycle, cycle[0]])}: drop or turn one"
        )
