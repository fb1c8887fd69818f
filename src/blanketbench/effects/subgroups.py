"""An effect within each part of a column, and the column that it plainly varies with."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtri

from blanketbench.checks.warning import flag
from blanketbench.core.rare import FEWEST, round_quantiles
from blanketbench.core.table import Column
from blanketbench.effects.fit import Fit
from blanketbench.effects.intervals import Estimate
from blanketbench.effects.results import result_table
from blanketbench.effects.scores import LevelScores

FALSE_ALARMS = 0.01  # the chance that a constant effect is said to vary with some column


def subgroup_table(fit: Fit, by: int) -> pd.DataFrame:
    column, rows = fit.sample.table.columns[by].take(fit.rows), []
    exposure, levels = fit.tables[0].column(fit.target.cause).values, fit.target.contrasts.levels
    for label, chosen in _parts(column):
        seen = set(exposure[chosen])
        is_estimable = chosen.sum() >= FEWEST and len(seen) > 1
        estimates = fit.contrast(fit.pooled_in(chosen)) if is_estimable else []
        for place, contrast in enumerate(fit.target.contrasts.words):
            has_both = is_estimable and seen.issuperset(
                levels[[0, place + 1]] if len(levels) else ()
            )
            estimate = estimates[place] if has_both else Estimate()
            names = {"by": column.name, "level": label, "contrast": contrast}
            rows.append(names | {"rows": int(chosen.sum())} | estimate._asdict())
    return result_table("subgroups", rows)


def _parts(column: Column) -> Iterator[tuple[str, np.ndarray]]:
    """Its levels, or for a measurement about its thirds."""
    if column.is_measurement:
        cuts = round_quantiles(column.values, np.array([1 / 3, 2 / 3]))
        ends = [np.format_float_positional(cut, trim="-") for cut in cuts]
        labels = [f"up to {ends[0]}", *(f"over {end}" for end in ends)]
        if len(cuts) == 2:
            labels[1] += f", up to {ends[1]}"
        thirds = np.where(column.gaps, -1, np.searchsorted(cuts, column.values))
        yield from ((labels[third], thirds == third) for third in np.unique(thirds[thirds >= 0]))
    else:
        yield from ((column.label(level), column.values == level) for level in column.levels)
    if column.gaps.any():
        yield "(missing)", column.gaps


def variation_note(fit: Fit, contrast: int) -> str:
    """By a score test of each row's influence against each column that was adjusted for."""
    places = [place for place in fit.adjusted if place < len(fit.sample.table.present.columns)]
    if not places:
        return ""
    owners = np.repeat(places, [fit.tables[0].terms([place]).straight.shape[1] for place in places])
    z_scores = []
    for table, scores in zip(fit.tables, fit.scores, strict=True):
        influence = scores.moments(np.ones(fit.rows.sum(), bool)).influence
        if isinstance(scores, LevelScores):
            influence = influence[1:] - influence[0]
        terms = table.terms(places).straight
        terms = terms - scores.population @ terms / (scores.population.sum() + 1e-300)
        products = pd.DataFrame(influence[contrast][:, None] * terms)
        if fit.clusters is not None:
            products = products.groupby(fit.clusters).sum()
        z_scores.append(products.sum() / np.sqrt((products**2).sum() + 1e-300))
    sizes = np.abs(np.mean(z_scores, axis=0))
    if sizes.max(initial=0) < -ndtri(FALSE_ALARMS / 2 / max(len(sizes), 1)):
        return ""
    name = fit.sample.table.names[owners[sizes.argmax()]]
    parts = subgroup_table(fit, owners[sizes.argmax()]).dropna()
    parts = parts[parts["contrast"] == fit.target.contrasts.words[contrast]]
    if len(parts) < 2:
        return ""
    # The parts that lie most plainly below and above, since a tiny one may lie anywhere.
    ends = parts.loc[list(dict.fromkeys([parts["high"].idxmin(), parts["low"].idxmax()]))]
    said = [
        f"{Estimate(row.effect, row.low, row.high)} where {name} is {row.level}"
        for row in ends.itertuples()
    ]
    flags = f"{flag('exposure', fit.sample.table.names[fit.target.cause])} {flag('by', name)}"
    return f"The effect varies: {', and '.join(said)}. For every subgroup, give {flags}."
