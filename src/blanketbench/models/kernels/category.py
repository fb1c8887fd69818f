"""A categorical child: a logistic regression, averaged with a full table if its parents allow."""

import math

import numpy as np

from blanketbench.core.compiled import entry_point_over_rows, over_rows, spliced
from blanketbench.models.constants import CONCENTRATIONS
from blanketbench.models.kernels.softmax import Softmax, fit_softmax
from blanketbench.models.kernels.terms import (
    MOST_EXTRAS,
    Design,
    family_terms,
    list_extras,
    most_promising,
    net_profit,
)


@entry_point_over_rows
def fit_category(
    design: Design,
    child: int,
    parents: np.ndarray,
    weights: np.ndarray,
    occam: float,
    chances: np.ndarray,
) -> float:
    """The log evidence. `occam` is what the regression pays for its straight terms.

    `chances[state, row]` is filled for every row, unless it is empty.
    """
    groups, examples, is_table = _group_rows(design, parents)
    states = design.states[child]
    counts, totals = np.zeros((states, len(examples))), np.zeros(len(examples))
    shares = np.full(states, 1e-2)
    for row, weight in enumerate(weights):
        counts[design.codes[child, row], groups[row]] += weight
        totals[groups[row]] += weight
        shares[design.codes[child, row]] += weight
    overall = shares.sum()
    for state in range(states):
        shares[state] /= overall

    evidence, odds = _regress(design, parents, examples, counts, totals, shares)
    evidence -= occam
    table_share, concentration = 0.0, 1.0
    if is_table and len(parents):
        table, concentration = _table_evidence(counts, totals, shares)
        both = np.logaddexp(evidence, table)
        evidence, table_share = both - np.log(2), np.exp(table - both)
    for row in range(chances.shape[1]):
        group, all_odds = groups[row], 0.0
        for state in range(states):
            all_odds += odds[state, group]
        for state in range(states):
            padded = counts[state, group] + concentration * shares[state]
            by_table = table_share * padded / (totals[group] + concentration)
            chances[state, row] = by_table + (1 - table_share) * odds[state, group] / all_odds
    return evidence


@over_rows
def _group_rows(design: Design, parents: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
    """Rows whose parents are alike are fitted as one. Each row's group, and one row of each."""
    rows = design.codes.shape[1]
    for parent in parents:
        if design.states[parent] == 0:
            return np.arange(rows), np.arange(rows), False
    groups, examples, count = np.zeros(rows, np.int64), np.zeros(rows, np.int64), 1
    for parent in parents:
        states = design.states[parent]
        numbered, count = np.full(count * states, -1), 0
        for row in range(rows):
            key = groups[row] * states + design.codes[parent, row]
            if numbered[key] < 0:
                numbered[key], examples[count] = count, row
                count += 1
            groups[row] = numbered[key]
    return groups, examples[:count], True


@spliced
def _regress(
    design: Design,
    parents: np.ndarray,
    examples: np.ndarray,
    counts: np.ndarray,
    totals: np.ndarray,
    shares: np.ndarray,
) -> tuple[float, np.ndarray]:
    states, groups = counts.shape
    terms, size = family_terms(design, parents, examples)
    inputs = np.empty((size + MOST_EXTRAS, groups), np.float32)
    for term in range(size):
        for group in range(groups):
            inputs[term, group] = terms[term, group]
    slopes, odds = np.zeros((states, len(inputs))), np.empty((states, groups))
    log_odds = np.empty((states, groups))
    for state in range(states):
        share, log_share = shares[state], np.log(shares[state])
        slopes[state, 0] = log_share
        for group in range(groups):
            odds[state, group], log_odds[state, group] = share, log_share
    model = Softmax(inputs, counts, totals, slopes, odds, log_odds)
    fit = fit_softmax(model, size)
    straight, best_odds, fixed = fit, odds.copy(), size
    profit, best = 0.0, 0.0

    extras = list_extras(design, parents, fixed, states - 1)
    outputs = states if states > 2 else 1
    scores, squares = (
        np.empty((outputs, groups), np.float32),
        np.empty((outputs, groups), np.float32),
    )
    while size < min(len(inputs), groups) and len(extras.cost):
        _scores(model, scores, squares)
        extra = most_promising(terms, extras, scores, squares, size == fixed)
        if extra < 0:
            break
        cost, extras.cost[extra] = extras.cost[extra], np.inf
        for group in range(groups):
            inputs[size, group] = (
                terms[extras.left[extra], group] * terms[extras.right[extra], group]
            )
        size += 1
        before, fit = fit, fit_softmax(model, size)
        if fit - before < cost:
            break
        profit += fit - before - cost
        if net_profit(design, profit, len(parents)) > best:
            best, best_odds = net_profit(design, profit, len(parents)), odds.copy()
    return straight + best, best_odds


@over_rows
def _scores(model: Softmax, scores: np.ndarray, squares: np.ndarray) -> None:
    """Each group's summed residuals, and their summed squares."""
    states, groups = model.counts.shape
    sums = np.zeros(groups)
    for state in range(states):
        for group in range(groups):
            sums[group] += model.odds[state, group]
    for state in range(len(scores)):
        for group in range(groups):
            chance, hits = model.odds[state, group] / sums[group], model.counts[state, group]
            misses = model.totals[group] - hits
            scores[state, group] = hits * (1 - chance) - misses * chance
            squares[state, group] = hits * (1 - chance) ** 2 + misses * chance**2


@over_rows
def _table_evidence(
    counts: np.ndarray, totals: np.ndarray, shares: np.ndarray
) -> tuple[float, float]:
    """Averaged over Dirichlet priors centred on `shares`; and the best prior's concentration."""
    overall, best, best_concentration = -np.inf, -np.inf, 1.0
    for concentration in CONCENTRATIONS:
        evidence = _log_rising(concentration, totals) * -1
        for state in range(len(shares)):
            evidence += _log_rising(concentration * shares[state], counts[state])
        overall = np.logaddexp(overall, evidence)
        if evidence > best:
            best, best_concentration = evidence, concentration
    return overall - np.log(len(CONCENTRATIONS)), best_concentration


@over_rows
def _log_rising(start: float, counts: np.ndarray) -> float:
    total, base, once = 0.0, math.lgamma(start), np.log(start)
    for count in counts:
        if count == 1:
            total += once
        elif count > 0:
            total += math.lgamma(start + count) - base
    return total
