"""Signs that a table is not one which the model could have drawn. None looks at a name.

Real tables have hidden causes, errors of measurement, selection, and weak dependence everywhere.
The posterior assumes that they do not, and is then sure of arrows that are no better than a coin.
"""

import numpy as np

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.graph import chained, skeleton
from blanketbench.models.constants import MODEST_LINK, WEAK_LINK
from blanketbench.models.family import FamilyModel
from blanketbench.models.regression import residuals, with_intercept
from blanketbench.posterior.posterior import Consensus, Signs

IMAGINED_LINKS, IMAGINED_PAIRS, IMAGINED_COLUMNS = 5, 10, 2  # that show nothing, beside a few
LARGEST_SPREAD, LARGEST_SPIKE = 0.1, 0.3  # so that no single column decides
MOST_BORDERLINE = 0.4  # a column that others decide outright also leaves many pairs open
SPREAD_TERMS = 2


def signs_of_misfit(
    model: FamilyModel, consensus: Consensus, is_open: np.ndarray, has_proxy: np.ndarray
) -> Signs:
    """`is_open` are the pairs that knowledge leaves to the data."""
    dag = consensus.dag
    families = [np.flatnonzero(parents).tolist() for parents in dag.T]
    noise = np.array([model.noise(child, parents)[0] for child, parents in enumerate(families)])
    linked = skeleton(dag) & is_open
    links = np.triu(linked).sum() + IMAGINED_LINKS
    in_triangles = np.triu(linked & chained(linked, linked))
    is_unsettled = np.triu(is_open & (np.abs(consensus.confidence - 0.5) < 0.4))
    ample_rows = np.clip(np.log10(model.rows / 100), 0, 1)
    return Signs(
        weak_sides=np.sum(in_triangles & (consensus.strength < WEAK_LINK)) / links,
        proxies=np.sum(in_triangles & has_proxy & (consensus.strength < MODEST_LINK)) / links,
        borderline=min(is_unsettled.sum() / links * ample_rows, MOST_BORDERLINE),
        leftover=_leftover(noise, np.triu(is_open & ~skeleton(dag)), model),
        uneven_noise=_uneven_noise(noise, families, model),
        spikes=_spikes(model),
    )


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
        if len(parents) and not design.states[child] and child not in model.was_set:
            blocks = (model.terms_of(p)[: max(SPREAD_TERMS, model.widths[p])] for p in parents)
            inputs, sizes = with_intercept(*(block.T for block in blocks)), np.abs(noise[child])
            explained = 1 - residuals(inputs, sizes).var() / (sizes.var() + 1e-12)
            by_chance = 2 * inputs.shape[1] * model.imputations / len(sizes)
            shares.append(np.clip(explained - by_chance, 0, LARGEST_SPREAD))
    return float(np.sum(shares) / (len(shares) + IMAGINED_COLUMNS))


def _spikes(model: FamilyModel) -> float:
    """How far a number's commonest value stands above the next, as a floor of 0 does."""
    excess = [0.0]
    for column, coding in enumerate(model.codings):
        if (
            column not in model.was_set
            and not coding.is_category
            and coding.levels > MOST_NUMBERED_CATEGORIES
        ):
            second, first = np.sort(np.bincount(coding.codes[coding.codes >= 0]))[-2:]
            excess.append((first - second - 2 * np.sqrt(first + second)) / len(coding.codes))
    return min(max(excess), LARGEST_SPIKE)
