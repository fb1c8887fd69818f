"""The folds, probes and twins that every learner meets."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from blanketbench.compare.tasks import Task, split_runs
from blanketbench.core.case import Case
from blanketbench.scenarios.even_probes import continuous_probes, discrete_probes
from blanketbench.scenarios.probes import Probes, Twins, make_folds


class Plan(NamedTuple):
    trains: np.ndarray  # [fold, row]
    probes: Probes
    twins: Twins = Twins()


class Comparison(NamedTuple):
    """A case, as the learners meet it. Without a plan, each gives only its graph of the whole."""

    case: Case
    seed: int
    plan: Plan | None = None
    keys: Mapping[str, Any] = {}  # what names it in a study's tables

    @property
    def tasks(self) -> list[Task]:
        plan = self.plan
        return split_runs(len(plan.trains), len(plan.probes.position)) if plan else split_runs(0, 0)


def make_plan(
    case: Case, folds: int, probes: int, seed: int, probed_rows: int | None = None
) -> Plan:
    table, blocks = case.learners_table.present, case.dependence.blocks
    if table.is_continuous:
        planted = continuous_probes(table.numbers(), probes, seed)
    else:
        planted = discrete_probes(table.bins.codes[:, :probed_rows], probes, seed)
    if blocks is None or not np.ptp(blocks):
        return Plan(make_folds(table.rows, folds, seed), planted)
    return Plan(_block_folds(blocks, folds), planted)


def _block_folds(blocks: np.ndarray, folds: int) -> np.ndarray:
    """Each fold leaves out a run of blocks. With too few blocks, some folds are the same."""
    distinct, places = np.unique(blocks, return_inverse=True)
    runs = min(folds, len(distinct))
    return places * runs // len(distinct) != np.arange(folds)[:, None] % runs
