"""What the table would be, were some columns set: Pearl's do(), over graphs and parameters.

Each row starts as one of the table's. The set columns change, and then each of their descendants by
its regression on its parents, keeping its own residual. All else stays as it was.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.checks.warning import flag
from blanketbench.core.errors import InputError
from blanketbench.core.graph import reachable, topological_order
from blanketbench.core.table import Scale
from blanketbench.core.words import some
from blanketbench.models.conditional import has_chances
from blanketbench.models.constants import BACKGROUND
from blanketbench.posterior.posterior import Posterior
from blanketbench.queries.blanket import settled_arrows
from blanketbench.queries.cells import cells_of, values_of
from blanketbench.queries.fitted import Fitted
from blanketbench.queries.support import refuse_far_settings, refuse_untied_settings, with_settings

WORLDS = 25  # each has its own graph and parameters


class OpenDirectionError(InputError):
    """The rows cannot say, and the user can."""


class World(NamedTuple):
    before: np.ndarray  # [column, row]
    after: np.ndarray


def simulate(
    fitted: Fitted, settings: Mapping[int, Any], rows: int, rng: np.random.Generator
) -> pd.DataFrame:
    each = -(-rows // WORLDS)
    values = np.hstack([world.after for world in worlds(fitted, settings, each, rng)])
    values = values[:, rng.permutation(values.shape[1])[:rows]]
    pairs = zip(fitted.columns, values, strict=True)
    return pd.DataFrame({column.name: cells_of(column, own) for column, own in pairs})


def worlds(
    fitted: Fitted, given: Mapping[int, Any], rows: int, rng: np.random.Generator
) -> Iterator[World]:
    """Each has so many `rows`. They go through the table's in turn, so all count alike."""
    settings = {n: values_of(fitted.columns[n], [cell], "--set")[0] for n, cell in given.items()}
    for place in (place for place, value in settings.items() if np.isnan(value)):
        raise InputError(f"--set: {fitted.names[place]!r} needs a value")
    refuse_far_settings(fitted, settings, [])
    dags = _graphs(fitted.posterior, list(settings))
    likely = dags.mean(axis=0) > 1 / 2
    follows = reachable(likely)[list(settings)].sum(axis=0) > 0
    refuse_far_settings(fitted, settings, np.flatnonzero(follows).tolist())
    held = [place for place in np.flatnonzero(~follows).tolist() if place not in settings]
    refuse_untied_settings(fitted, settings, held, likely[:, follows].sum(axis=1) > 0)
    turns = np.resize(rng.permutation(fitted.table.rows), (WORLDS, rows))
    for dag, chosen in zip(np.resize(dags, (WORLDS, *dags.shape[1:])), turns, strict=True):
        before = fitted.values[:, chosen]
        yield World(before, _after(fitted, dag, settings, before, rng))


def _graphs(posterior: Posterior, places: list[int]) -> np.ndarray:
    """Only the directions of the set columns' own links matter (Maathuis et al., 2009)."""
    found, names = posterior.consensus, posterior.case.table.present.names
    arrows, size = settled_arrows(found), len(names)
    is_set = np.isin(range(len(arrows)), places)
    is_open = (found.confidence > 1 / 2) & ~arrows & ~arrows.T & (found.strength > BACKGROUND)
    for place in places:
        if others := [names[n] for n in np.flatnonzero(is_open[place] & ~is_set)]:
            raise OpenDirectionError(
                f"No estimate: it depends on whether {names[place]!r} comes before or after "
                f"{some(list(map(repr, others)))}, which the rows cannot say. If it is set from "
                f"outside, learn the study again with {flag('inputs', *(names[n] for n in places))}"
                "; or else give the order, with --tier."
            )
    dags = posterior.draws.matrices(4 * WORLDS)
    against = (dags & arrows.T & (is_set | is_set[:, None])).sum(axis=(1, 2))
    dags = dags[against == against.min()][:, :size, :size] & ~is_set[:size]
    return dags[:: max(len(dags) // WORLDS, 1)]


def _after(
    fitted: Fitted,
    dag: np.ndarray,
    settings: Mapping[int, float],
    before: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    after, follows = with_settings(before, settings), reachable(dag)[list(settings)].sum(axis=0)
    for child in (child for child in topological_order(dag).tolist() if follows[child]):
        model = fitted.given(child, np.flatnonzero(dag[:, child]).tolist()).redrawn(rng)
        column, moved = fitted.columns[child], model.moved(before, after, rng)
        if column.scale != Scale.REAL and not has_chances(column):
            moved = _on_its_levels(moved, column.levels, column.scale == Scale.COUNT, rng)
        after[child] = moved.clip(0) if column.levels[0] >= 0 else moved
    return after


def _on_its_levels(
    values: np.ndarray, levels: np.ndarray, is_count: bool, rng: np.random.Generator
) -> np.ndarray:
    """Up or down at random, so that a change of less than one step still moves the mean."""
    if is_count:
        return np.floor(values + rng.random(len(values)))
    places = np.interp(values, levels, np.arange(len(levels)))
    return levels[(places + rng.random(len(values))).astype(int)]
