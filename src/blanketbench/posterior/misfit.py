"""Signs that a table is not one which the model could have drawn. None looks at a name.

Real tables have hidden causes, errors of measurement, selection, and weak dependence everywhere.
The posterior assumes that they do not, and is then sure of arrows that are no better than a coin.
"""

from typing import NamedTuple

import numpy as np

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.graph import chained, skeleton
from blanketbench.models.family import FamilyModel
from blanketbench.models.regression import residuals, with_intercept
from blanketbench.posterior.posterior import Consensus, Signs

IMAGINED_LINKS, IMAGINED_PAIRS, IMAGINED_COLUMNS = 5, 10, 2  # that show nothing, beside a few
LARGEST_SPREAD, LARGEST_SPIKE = 0.1, 0.3  # so that no single column decides
SPREAD_TERMS = 2
LEAST_RELIABILITY, WEAK_LINK = 0.4, 0.15


class Associations(NamedTuple):
    """`[a, b]`, between the columns' straight terms."""

    size: np.ndarray  # a correlation, or its like for categories
    sign: np.ndarray  # 0 where a column has several terms


def signs_of_misfit(model: FamilyModel, consensus: Consensus, is_open: np.ndarray) -> Signs:
    """`is_open` are the pairs that knowledge leaves to the data."""
    dag, every_row = consensus.dag, np.ones(len(model.weights), bool)
    families = [
        model.fitting(c, np.flatnonzero(parents).tolist()) for c, parents in enumerate(dag.T)
    ]
    noise = np.array(
        [
            model.fit(child, parents, every_row).residuals(model.design.codes[child])[0]
            for child, parents in enumerate(families)
        ]
    )
    linked = skeleton(dag) & is_open
    links = np.triu(linked).sum() + IMAGINED_LINKS
    in_triangles = np.triu(linked & chained(linked, linked))
    is_unsettled = np.triu(is_open & (np.abs(consensus.confidence - 0.5) < 0.4))
    return Signs(
        weak_sides=np.sum(in_triangles & (consensus.strength < WEAK_LINK)) / links,
        proxies=np.sum(in_triangles & explained_by_proxy(associations(model))) / links,
        borderline=is_unsettled.sum() / links * np.clip(np.log10(model.rows / 100), 0, 1),
        leftover=_leftover(noise, np.triu(is_open & ~skeleton(dag)), model),
        uneven_noise=_uneven_noise(noise, families, model),
        spikes=_spikes(model),
    )


def associations(model: FamilyModel) -> Associations:
    columns = np.arange(len(model.codings))
    terms = np.vstack([model.straight_terms(column) for column in columns]).astype(float)
    correlations = np.nan_to_num(np.corrcoef(terms + 1e-9 * np.arange(terms.shape[1])))
    is_of = np.repeat(columns, model.widths) == columns[:, None]
    is_single = np.outer(*[np.equal(model.widths, 1)] * 2)
    size = np.sqrt(np.minimum(is_of @ correlations**2 @ is_of.T, 1))
    return Associations(size, np.sign(is_of @ correlations @ is_of.T) * is_single)


def explained_by_proxy(found: Associations) -> np.ndarray:
    """`[a, b]`: they would be independent given a third column, were it read without error.

    Its reliability would then be r(a, c) r(b, c) / r(a, b). It must also be closer to each of the
    two than they are to each other, or it could as well be one of them that is misread.
    """
    size = found.size * ~np.eye(len(found.size), dtype=bool)
    explained = np.zeros(size.shape, bool)
    for to_third, signs in zip(size, found.sign, strict=True):
        through = np.outer(to_third, to_third)
        is_closer = size < np.minimum.outer(to_third, to_third)
        fits = (LEAST_RELIABILITY * size < through) & (through < size)
        explained |= is_closer & fits & (found.sign * np.outer(signs, signs) >= 0)
    return explained


def _leftover(noise: np.ndarray, is_apart: np.ndarray, model: FamilyModel) -> float:
    """The log of the mean squared z-score between the noises of columns that have no link."""
    noise = noise - noise.mean(axis=1, keepdims=True)
    sizes = np.sum(noise**2, axis=1)
    spread = np.maximum(noise**2 @ noise.T**2, np.outer(sizes, sizes) / noise.shape[1])
    squares = ((noise @ noise.T) ** 2 / (spread + 1e-9) / model.imputations)[is_apart]
    mean = (np.minimum(squares, 16).sum() + IMAGINED_PAIRS) / (len(squares) + IMAGINED_PAIRS)
    return max(float(np.log(mean)), 0.0)


def _uneven_noise(noise: np.ndarray, families: list, model: FamilyModel) -> float:
    """How much of the size of a number's noise its parents explain, beyond chance."""
    design, shares = model.design, []
    for child, parents in enumerate(families):
        if len(parents) and not design.states[child]:
            blocks = (model.terms_of(p)[: max(SPREAD_TERMS, model.widths[p])] for p in parents)
            inputs, sizes = with_intercept(*(block.T for block in blocks)), np.abs(noise[child])
            explained = 1 - residuals(inputs, sizes).var() / (sizes.var() + 1e-12)
            by_chance = 2 * inputs.shape[1] * model.imputations / len(sizes)
            shares.append(np.clip(explained - by_chance, 0, LARGEST_SPREAD))
    return float(np.sum(shares) / (len(shares) + IMAGINED_COLUMNS))


def _spikes(model: FamilyModel) -> float:
    """How far a number's commonest value stands above the next, as a floor of 0 does."""
    excess = [0.0]
    for coding in model.codings:
        if not coding.is_category and coding.levels > MOST_NUMBERED_CATEGORIES:
            second, first = np.sort(np.bincount(coding.codes[coding.codes >= 0]))[-2:]
            excess.append((first - second - 2 * np.sqrt(first + second)) / len(coding.codes))
    return min(max(excess), LARGEST_SPIKE)
