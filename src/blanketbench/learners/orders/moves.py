"""Improve an order by moving one column at a time to its best place.

The move is BOSS's (Andrews et al., 2023). As in FLOP (Wienöbst et al., 2025), each family starts
from what it was one step earlier, and a restart shakes the best order so far. A column is tried
again only once a family near it has changed: Bentley's (1992) "don't look" bits.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.compiled import called, entry_point
from blanketbench.core.reference import by_reference, referable
from blanketbench.learners.orders.parents import (
    LEAST_GAIN,
    Scorer,
    copy_family,
    has_parent,
    settle,
    slot_of,
    would_take,
)

MOST_SWEEPS = 100


@referable
class State(NamedTuple):
    order: np.ndarray
    places: np.ndarray  # twice each column's rank, so that a moving one fits in between
    families: np.ndarray  # [column, ...]
    scores: np.ndarray
    is_due: np.ndarray  # to be moved


@referable
class Trial(NamedTuple):
    """What each column's family would be, once the moving column has passed it."""

    families: np.ndarray
    scores: np.ndarray
    changed: np.ndarray
    moving: np.ndarray  # the moving column's own family, where it now is
    best: np.ndarray  # and at its best place so far
    first_curve: np.ndarray  # each column's, or -1
    # [column, child], for the state's families, so that a move reads one row of each.
    is_parent: np.ndarray
    is_wanted: np.ndarray
    sources: int  # so many columns can have no parent, and stay first in the order


@entry_point
def descend(scorer: Scorer, state: State, trial: Trial, turns: np.ndarray) -> float:
    """Settle every family, then move the columns in `turns` until none gains. Returns the score."""
    scorer, state, trial = by_reference(scorer), by_reference(state), by_reference(trial)
    for column in range(len(state.order)):
        copy_family(state.families[column], trial.moving)
        state.scores[column] = settle(scorer, column, trial.moving, state.places)
        _replace_family(scorer, state, column, trial.moving)
        _note_family(scorer, trial, column, trial.moving)
    idle = 0
    for turn in range(MOST_SWEEPS * len(turns)):
        column, idle = turns[turn % len(turns)], idle + 1
        if state.is_due[column]:
            state.is_due[column] = False
            if _move(scorer, state, trial, column):
                idle = 0
        if idle >= len(turns):
            break
    total = 0.0
    for score in state.scores:
        total += score
    return total


@called
def _move(scorer: Scorer, state: State, trial: Trial, column: int) -> bool:
    order, places, home = state.order, state.places, state.places[column] // 2
    best_rank, best_gain, best_score = home, LEAST_GAIN, 0.0
    for step in (1, -1):
        copy_family(state.families[column], trial.moving)
        score, others_gain, rank = state.scores[column], 0.0, home + step
        while trial.sources <= rank < len(order):
            other = order[rank]
            is_child = trial.is_parent[column, other]
            if scorer.required[column, other] or (is_child and scorer.required[other, column]):
                break
            places[column] = 2 * rank + step
            if step > 0:
                is_affected = would_take(
                    scorer, column, trial.moving, other, trial.first_curve[other]
                )
            else:
                is_affected = has_parent(scorer, trial.moving, other)
            if is_affected:
                score = settle(scorer, column, trial.moving, places)
            trial.changed[other] = trial.is_wanted[column, other] if step < 0 else is_child
            if trial.changed[other]:
                copy_family(state.families[other], trial.families[other])
                trial.scores[other] = settle(scorer, other, trial.families[other], places)
                others_gain += trial.scores[other] - state.scores[other]
            gain = others_gain + score - state.scores[column]
            if gain > best_gain + LEAST_GAIN:
                best_rank, best_gain, best_score = rank, gain, score
                copy_family(trial.moving, trial.best)
            rank += step

    step = 1 if best_rank > home else -1
    for rank in range(home, best_rank, step):
        other = order[rank] = order[rank + step]
        places[other] = 2 * rank
        if trial.changed[other]:
            _replace_family(scorer, state, other, trial.families[other])
            _note_family(scorer, trial, other, trial.families[other])
            state.scores[other] = trial.scores[other]
    order[best_rank], places[column] = column, 2 * best_rank
    if best_rank != home:
        _replace_family(scorer, state, column, trial.best)
        _note_family(scorer, trial, column, trial.best)
        state.scores[column] = best_score
    return best_rank != home


@called
def _replace_family(scorer: Scorer, state: State, child: int, family: np.ndarray) -> None:
    """If it differs, the child, its children, and its old and new parents are due to move."""
    old, column = state.families[child], scorer.blocks.column
    is_same = old[0] == family[0]
    for place in range(1, family[0] + 1):
        is_same &= old[place] == family[place]
    if is_same:
        return
    for other in range(len(state.order)):
        state.is_due[other] |= other == child or has_parent(scorer, state.families[other], child)
    for members in (old, family):
        for place in range(1, members[0] + 1):
            state.is_due[column[members[place]]] = True
    copy_family(family, old)


@called
def _note_family(scorer: Scorer, trial: Trial, child: int, family: np.ndarray) -> None:
    gains, costs = scorer.cache.gains[slot_of(scorer, child, family)], scorer.costs[child]
    column, is_parent, is_wanted = scorer.blocks.column, trial.is_parent, trial.is_wanted
    for other in range(len(is_parent)):
        is_parent[other, child] = is_wanted[other, child] = False
    for place in range(1, family[0] + 1):
        is_parent[column[family[place]], child] = True
    for block in range(len(costs)):
        if gains[block] - costs[block] > LEAST_GAIN:
            is_wanted[column[block], child] = True
