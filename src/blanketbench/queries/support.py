"""Settings that the table has never come near, and so says nothing about."""

from collections.abc import Mapping
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from blanketbench.core.errors import InputError
from blanketbench.core.words import listed, some
from blanketbench.models.conditional import MARGIN, Terms, determining
from blanketbench.models.regression import least_squares
from blanketbench.queries.fitted import Fitted

MOST_TIED = 10  # columns; many more would fit any other by chance
LONELY = 0.99  # a setting may be as far from the rows as all but a hundredth are from each other


def refuse_far_settings(fitted: Fitted, settings: Mapping[int, float], moved: list[int]) -> None:
    """Each value, and then all together, among the rows that have a column which would be `moved`.

    Distances are Mahalanobis's, in deviations.
    """
    gapped = [[], *([place] for place in moved if fitted.columns[place].gaps.any())]
    together = [list(settings)] * (len(settings) > 1)
    for needed, places in product(gapped, [*([place] for place in settings), *together]):
        gaps = [fitted.columns[n].gaps for n in (*places, *needed)]
        seen = fitted.values[:, ~np.any(gaps, axis=0)]
        if not seen.size:
            raise InputError(
                f"--set: no row has all of {some([fitted.names[n] for n in places + needed])}"
            )
        both = np.c_[seen, with_settings(seen[:, :1], settings)]
        points = _straight_terms(fitted, seen, both, places)
        spreads, axes = np.linalg.eigh(np.atleast_2d(np.cov(points[:-1].T)))
        points = points @ axes / np.sqrt(np.maximum(spreads, 1e-6))
        distinct, rows = np.unique(points[:-1].round(6), axis=0, return_index=True)
        distance, nearest = (tree := KDTree(distinct)).query(points[-1])
        usual = np.quantile(tree.query(distinct, 2)[0][:, 1].clip(max=1), LONELY, method="lower")
        is_beyond = not seen[places[0]].min() <= settings[places[0]] <= seen[places[0]].max()
        if distance > max(MARGIN, 0 if len(places) == 1 and is_beyond else usual):
            asked, found = (_spelt(fitted, both[:, row], places) for row in (-1, rows[nearest]))
            having = "".join(f" that has {fitted.names[n]!r}" for n in needed)
            raise InputError(f"--set: no row{having} comes near {asked}. The nearest has {found}")


def refuse_untied_settings(
    fitted: Fitted, settings: Mapping[int, float], held: list[int], beside: np.ndarray
) -> None:
    """A column that always moved with others cannot be set while those are `held`.

    That matters for those that act `beside` it on some column, or that determine it.
    """
    seen, after = fitted.values, with_settings(fitted.values, settings)
    for place in settings if held else ():
        ties = np.nan_to_num(np.abs(np.corrcoef(seen[[place, *held]])[0, 1:]))
        closest = [held[n] for n in np.argsort(-ties, kind="stable")[:MOST_TIED]]
        sources = determining(fitted.columns, seen, place, closest)
        closest = sources or [other for other in closest if beside[other]]
        if not closest or not (is_changed := seen[place] != settings[place]).any():
            continue
        others = [*closest, *(other for other in settings if other != place)]
        own, new = (_straight_terms(fitted, seen, one, [place]) for one in (seen, after))
        inputs, new_inputs = (_straight_terms(fitted, seen, one, others) for one in (seen, after))
        slopes = least_squares(inputs, own)
        left = np.linalg.norm(own - inputs @ slopes, axis=1)
        if (
            np.median(np.linalg.norm(new - new_inputs @ slopes, axis=1)[is_changed])
            > left.max() + 0.01
        ):
            tied = closest[:3]
            row = np.abs(seen[place] - settings[place]).argmin()
            raise InputError(
                f"--set: {fitted.names[place]!r} never varied so far apart from "
                f"{listed([repr(fitted.names[n]) for n in tied])}, so set those too. The nearest "
                f"row has {_spelt(fitted, seen[:, row], [place, *tied])}"
            )


def with_settings(values: np.ndarray, settings: Mapping[int, float]) -> np.ndarray:
    values = values.copy()
    values[list(settings)] = np.reshape(list(settings.values()), (-1, 1))
    return values


def _straight_terms(
    fitted: Fitted, seen: np.ndarray, values: np.ndarray, places: list[int]
) -> np.ndarray:
    """`[row, term]`, with no limit on how far they go."""
    parts = []
    for place in places:
        terms = Terms(fitted.columns[place], seen[place])
        plain = (values[place, :, None] - terms.centre) / terms.spread
        parts.append(terms.of(values[place])[0][:, 1:] if terms.is_unordered else plain)
    return np.hstack(parts)


def _spelt(fitted: Fitted, row: np.ndarray, places: list[int]) -> str:
    return listed([f"{fitted.names[n]} = {fitted.columns[n].label(row[n])}" for n in places])
