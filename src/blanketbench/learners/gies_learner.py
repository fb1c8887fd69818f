"""GIES (Hauser and Bühlmann, 2012), from the package `gies`."""

import gies
import numpy as np
import pandas as pd

from blanketbench.core.case import Case
from blanketbench.learners.interface import Edges, to_edges
from blanketbench.learners.library import independent_numbers


def greedy_interventional_search(frame: pd.DataFrame, seed: int, case: Case | None = None) -> Edges:
    """The case says which columns flag the rows in which another was set."""
    targets = {given.name: given.target for given in (case.table.given if case else ())}
    flags = [name for name in frame if targets.get(name)]
    numbers = independent_numbers(frame.drop(columns=flags))
    flags, names = [name for name in flags if targets[name] in numbers], list(numbers)
    if len(names) < 2:
        return []
    kinds, of_row = np.unique(frame[flags].to_numpy() > 0, axis=0, return_inverse=True)
    places = np.array([names.index(targets[name]) for name in flags], int)
    samples = [numbers.to_numpy()[of_row == kind] for kind in range(len(kinds))]
    graph = gies.fit_bic(samples, [places[is_set].tolist() for is_set in kinds])[0]
    return to_edges(graph != 0, names)
