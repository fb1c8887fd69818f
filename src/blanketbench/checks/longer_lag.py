"""A series that follows another by more steps than were tried."""

import numpy as np
from scipy.special import ndtri

from blanketbench.checks.warning import TableWarning, rank_scores
from blanketbench.core.centring import less_group_means
from blanketbench.core.series import earlier_rows
from blanketbench.core.table import Table
from blanketbench.core.words import counted
from blanketbench.models.regression import residuals, with_intercept

LONGEST_HINTED, FALSE_HINTS = 60, 0.005  # lags; the chance of a hint by chance


def find_longer_lag(
    table: Table, steps: np.ndarray, groups: np.ndarray | None
) -> list[TableWarning]:
    """Each series' residuals, given the lags that were tried, against all earlier residuals."""
    scores, present = rank_scores(table.columns), len(table.present.columns)
    lags = range(table.lags + 1, min(LONGEST_HINTED, table.rows // 10) + 1)
    if not lags or table.rows < 3 * len(scores):
        return []
    scores = scores if groups is None else less_group_means(scores, groups)
    innovations, found = residuals(with_intercept(scores[present:].T), scores[:present].T), []
    for lag in lags:
        earlier = earlier_rows(steps, lag)
        before, now = innovations[earlier[earlier >= 0]], innovations[earlier >= 0]
        z_scores = np.abs(before.T @ now) / np.sqrt(before.T**2 @ now**2 + 1e-9)
        if groups is not None:  # taking out a group's mean ties each series to its own past
            np.fill_diagonal(z_scores, 0)
        found.append((z_scores.max(), lag, *np.unravel_index(z_scores.argmax(), z_scores.shape)))
    z_score, lag, cause, effect = max(found)
    if z_score < -ndtri(FALSE_HINTS / 2 / len(lags) / present**2):
        return []
    names = [table.names[cause], table.names[effect]]
    message = (
        f"{names[1]!r} follows {names[0]!r} {lag} steps later, which is beyond the "
        f"{counted(table.lags, 'lag')} tried. --lags {lag} takes that in."
    )
    return [TableWarning("lags", list(dict.fromkeys(names)), message)]
