"""BOSS from Andrey, which models categories and numbers together."""

import andrey
import pandas as pd

from blanketbench.core.table import Scale, Table
from blanketbench.learners.interface import Edges
from blanketbench.learners.library import independent_numbers
from blanketbench.learners.method import View
from blanketbench.learners.views import columns_of, frame_of

TAIL = 1  # an edge's mark at a node


def boss(frame: pd.DataFrame, seed: int, penalty: float = 2.0) -> Edges:
    table = Table.from_columns(columns_of(frame))
    numbers = independent_numbers(frame_of(table, View.NUMBERS))
    if numbers.shape[1] < 2:
        return []
    categories = [n for n in numbers if table.column(n).scale in (Scale.BINARY, Scale.NOMINAL)]
    coded = numbers.assign(**{name: pd.factorize(numbers[name])[0] for name in categories})
    found = andrey.boss(coded, lambda_value=penalty, seed=seed % 2**31, categorical=categories)
    return [
        edge
        for one, other, marks in found.structure.to_networkx().edges(data="endpoints")
        for edge, mark in zip([(one, other), (other, one)], marks, strict=True)
        if mark == TAIL
    ]
