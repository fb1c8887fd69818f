"""What a time series needs besides its own past: a calendar, and a number of lags."""

import numpy as np

from blanketbench.core.case import Dependence
from blanketbench.core.errors import InputError
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.series import lagged, rows_with_past
from blanketbench.core.table import Column, Scale, Table
from blanketbench.reading.options import MOST_COLUMNS
from blanketbench.reading.times import DAY, Times

MOST_CHOSEN_LAGS, SEARCHED_COLUMNS = 7, 300
KEPT_SHARE = 0.7  # of the rows that one lag keeps
PLAIN_EDGE = 5.0  # nats beyond its costs; only such an edge makes its lag worth having
YEAR = 365.25 * DAY
# Taking out a short series' mean ties it to its past (Nickell, 1981), and a little to its causes'.
# With these, a link needs a correlation of about 1.6 or 1, divided by the series' length.
OWN_PAST_BIAS, OTHERS_PAST_BIAS = 0.4, 0.25


def check_lags(table: Table, lags: int) -> None:
    if len(table.columns) * (lags + 1) > MOST_COLUMNS:
        raise InputError(
            f"--lags: {len(table.columns)} columns at {lags} lags are more than {MOST_COLUMNS:,}: "
            "give fewer lags, or --exclude some columns"
        )


def calendar_columns(times: Times) -> list[Column]:
    """A trend or a season that two series share is no link between them."""
    values, distinct = times.values, np.unique(times.values)
    columns = [Column("(trend)", Scale.REAL, values - values.min())]
    if not times.are_dates:
        return columns
    step, span = np.median(np.diff(distinct)), np.ptp(values)
    for name, period in [("season", YEAR), ("time of day", DAY)]:
        if 3.9 * step < period < span / 2:
            angles = 2 * np.pi * values / period
            columns.append(Column(f"({name}, sine)", Scale.REAL, np.sin(angles).round(6)))
            columns.append(Column(f"({name}, cosine)", Scale.REAL, np.cos(angles).round(6)))
    if step <= DAY and span > 28 * DAY:
        columns.append(Column("(day of the week)", Scale.NOMINAL, values // DAY % 7))
    return columns


def panel_inflation(table: Table, groups: np.ndarray) -> np.ndarray:
    names, lags = (np.array(part) for part in zip(*table.origins, strict=True))
    bias = np.where(names[:, None] == names, OWN_PAST_BIAS, OTHERS_PAST_BIAS)
    length = len(groups) / len(np.unique(groups))
    return 1 + len(groups) * (bias / length) ** 2 * ((lags[:, None] > 0) != (lags > 0))


def choose_lags(
    table: Table,
    dependence: Dependence,
    calendar: list[Column],
    rng: np.random.Generator,
) -> int:
    """The longest lag that has a plain edge, in a quick search with as many as the rows allow."""
    from blanketbench.learners.orders.completion import complete_model
    from blanketbench.learners.orders.search import CURVES, OrderSearch
    from blanketbench.models.coding import code_columns

    steps, groups = np.array(dependence.steps), dependence.groups
    enough = max(KEPT_SHARE * rows_with_past(steps, 1).sum(), 30)
    tried = range(2, min(MOST_CHOSEN_LAGS, SEARCHED_COLUMNS // len(table.columns) - 1) + 1)
    most = max((lags for lags in tried if rows_with_past(steps, lags).sum() >= enough), default=1)
    if most == 1:
        return 1
    kept = rows_with_past(steps, most)
    wide = lagged(table, steps, most, calendar).take(kept)
    inflation = None if groups is None else panel_inflation(wide, groups[kept])
    fixed_effects = dependence.take(kept).fixed_effects
    model = complete_model(code_columns(wide.columns, CURVES), rng, inflation, 1, fixed_effects)
    search = OrderSearch(model, *Knowledge(given=wide.given).matrices(wide.names), rng)
    dag, costs = search.run(restarts=2)[0], model.prior_costs(search.odds)
    for parent, child in sorted(np.argwhere(dag).tolist(), key=lambda e: -wide.origins[e[0]].lag):
        others = [other for other in np.flatnonzero(dag[:, child]).tolist() if other != parent]
        gain = model.evidence(child, [*others, parent]) - model.evidence(child, others)
        if gain - costs[parent, child] > PLAIN_EDGE:
            return max(wide.origins[parent].lag, 1)
    return 1
