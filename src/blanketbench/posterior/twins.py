"""Twins of a table: the same columns, scales and gaps, drawn anew from a graph that is known.

Every column is then a probe, with children and spouses, and as strong as the table's own are.
"""

import numpy as np

from blanketbench.core.case import Case
from blanketbench.core.graph import topological_order
from blanketbench.core.seeds import derive_rng
from blanketbench.models.family import FamilyModel
from blanketbench.posterior.fit import fit_posterior
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.restore import restore_model
from blanketbench.scenarios.probes import Twins


def twins_of(case: Case, count: int, seed: int) -> Twins:
    rng = derive_rng(seed, "twins")
    return draw_twins(fit_posterior(case, rng), count, rng)


def draw_twins(posterior: Posterior, count: int, rng: np.random.Generator) -> Twins:
    """Each has another draw's graph. One for all would favour the learner most like its finder."""
    model, dags = restore_model(posterior.case, posterior.state), posterior.draws.matrices(count)
    return Twins(dags, np.array([draw_donors(model, dag, rng) for dag in dags]))


def draw_donors(model: FamilyModel, dag: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """`[column, row]`: for each cell of a twin, a row of the table that has the drawn value.

    Each family is fitted to the table's rows, and then drawn for the twin's, which stand beside.
    """
    design, rows = model.design, len(model.codings[0].codes)
    both = FamilyModel(
        model.codings, np.tile(design.codes[:, :rows], 2), model.relative_temperature, model.shape
    )
    weights, twin_rows = np.repeat([2.0, 0.0], rows), np.arange(rows, 2 * rows)
    donors = np.tile(np.arange(rows), (len(dag), 1))
    for child in topological_order(dag).tolist():
        real = model.codings[child].codes
        if model.codings[child].levels < 2:
            continue
        parents = both.fitting(child, np.flatnonzero(dag[:, child]).tolist())
        drawn = both.fit(child, parents, weights).draw(twin_rows, rng)
        both.set_codes(child, twin_rows, drawn)
        donors[child, real >= 0] = _rows_at(drawn, real, rng)[real >= 0]
    return donors


def _rows_at(levels: np.ndarray, codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each of `levels`, one of the rows that have it."""
    order = np.argsort(codes, kind="stable")
    first, end = (np.searchsorted(codes[order], levels + step) for step in (0, 1))
    return order[rng.integers(first, end)]
