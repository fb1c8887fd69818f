"""The folds and probes that every learner meets."""

from typing import NamedTuple

import numpy as np

from blanketbench.scenarios.even_probes import continuous_probes, discrete_probes
from blanketbench.scenarios.probes import Probes, make_folds
from blanketbench.table import Table


class Plan(NamedTuple):
    trains: np.ndarray  # [fold, row]
    probes: Probes


def make_plan(table: Table, folds: int, probes: int, seed: int) -> Plan:
    if table.is_continuous:
        planted = continuous_probes(table.numbers(), probes, seed)
    else:
        planted = discrete_probes(table.bins.codes, probes, seed)
    return Plan(make_folds(table.rows, folds, seed), planted)
