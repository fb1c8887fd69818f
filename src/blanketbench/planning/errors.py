"""Which rows' errors go together, where nothing has made them a cluster yet."""

import numpy as np

from blanketbench.checks.duplicates import find_duplicates
from blanketbench.checks.grouped import cluster_inflation
from blanketbench.checks.warning import HARMLESS, flag, some_of
from blanketbench.core.table import Column, Scale, Table
from blanketbench.effects.intervals import effective_rows
from blanketbench.effects.linear import AMPLE_UNITS
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.planning.draft import Draft
from blanketbench.planning.keys import key_of

FEWEST_CLUSTERS = 4  # with fewer, their spread cannot be estimated
AMPLE_CLUSTERS = 10  # of our own choosing; with fewer, an interval would be needlessly wide


def stretches(times: np.ndarray) -> np.ndarray:
    """As many as each is long, so that both grow with the series."""
    places = np.unique(times, return_inverse=True)[1]
    return places // int(np.sqrt(places.max() + 1))


def settle_errors(draft: Draft) -> None:
    """The coarsest ties that leave ample clusters."""
    ties = draft.rows.dependence
    if (clusters := draft.rows.design.clusters) is not None:
        _refuse_few_clusters(draft, clusters)
        return
    if ties.fixed_effects is not None:
        groups = np.atleast_2d(ties.fixed_effects)[0]
        if effective_rows(np.bincount(groups)) >= AMPLE_CLUSTERS - 0.5:
            draft.cluster(groups, draft.fixed[0])
            _note_few_movers(draft, groups)
            return
        if ties.groups is not None and ties.periods is not None:
            finer = groups * len(groups) + stretches(ties.periods)
            if len(np.unique(finer)) >= AMPLE_CLUSTERS:
                draft.cluster(finer, f"{draft.fixed[0]} and block of consecutive periods")
                return
    if ties.steps is not None:
        draft.cluster(stretches(ties.steps), "block of consecutive times")
    else:
        _cluster_alike_rows(draft)


def _note_few_movers(draft: Draft, groups: np.ndarray) -> None:
    values = draft.column(draft.lever).places()
    movers = len(np.unique(groups * (values.max() + 2) + values)) - len(np.unique(groups))
    if draft.rows.dependence.periods is not None and movers <= AMPLE_UNITS < groups.max() + 1:
        draft.errors += ", and widened since it changes in few of them"


def _cluster_alike_rows(draft: Draft) -> None:
    """An id that was excluded, or that few rows share, still ties its rows."""
    ids = [one for one in draft.aside("excluded", "identifier") if one.values is not None]
    for name, _, _, values, _ in (one for one in ids if not np.isnan(np.array(one.values)).all()):
        key = key_of(name, np.array(values))
        if AMPLE_CLUSTERS <= key.levels < len(key.groups):
            ends = [Column(n, Scale.REAL, draft.residuals(n)) for n in (draft.lever, draft.outcome)]
            if cluster_inflation(Table.from_columns(ends), key.groups)[0, 1] > HARMLESS:
                draft.assign(name, Role.CLUSTER, "its rows resemble each other")
                draft.cluster(key.groups, name)
                return
    if copies := find_duplicates(draft.rows.table):
        draft.cluster(copies.blocks, "the copies of a row")


def _refuse_few_clusters(draft: Draft, clusters: np.ndarray) -> None:
    lever, count = draft.column(draft.lever), len(np.unique(clusters))
    names = [name for name, line in draft.lines.items() if line.role == Role.CLUSTER]
    names = names or [draft.taken_by("cluster")]
    arms = [len(np.unique(clusters[lever.values == level])) for level in lever.levels[:2]]
    if count < FEWEST_CLUSTERS:
        few = f"There are only {count} clusters"
    elif lever.is_category and min(arms) < 2 and key_of("", clusters).fixes(lever.values):
        few = f"One level of {lever.name!r} is in a single cluster"
    else:
        return
    is_within = draft.aside("cluster") and not key_of("", clusters).fixes(lever.values)
    cure = (
        f" If they differ only in their mean outcome, give {flag('group', names[0])} in place of "
        "--cluster."
    )
    raise Unsettled(
        names,
        f"{few} of {some_of(names)}, so chance differences between them cannot be told from an "
        f"effect. So few clusters are not supported.{cure * bool(is_within)}",
    )
