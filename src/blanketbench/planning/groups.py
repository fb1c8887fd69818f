"""Which columns become fixed effects, and which rows' errors go together."""

from dataclasses import replace

import numpy as np
from scipy.special import stdtrit

from blanketbench.checks.duplicates import find_duplicates
from blanketbench.checks.grouped import cluster_inflation
from blanketbench.checks.warning import HARMLESS, flag, some_of
from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Column, Scale, Table
from blanketbench.effects.intervals import effective_rows
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.models.regression import residuals
from blanketbench.planning.draft import Draft, straight
from blanketbench.planning.keys import (
    Key,
    acting_as_codes,
    find_panel,
    key_of,
    possible_keys,
)

FEWEST_CLUSTERS = 4  # with fewer, their spread cannot be estimated
AMPLE_CLUSTERS = 10  # of our own choosing; with fewer, an interval would be needlessly wide
MOST_LEVELS = 50  # of a covariate, each of which costs the cross-fitted models a term
FALSE_SIGNS = 0.01  # the chance that clusters seem to confound when they do not


def settle_panel(draft: Draft) -> None:
    """The groups and periods that the user named, or that the table plainly has."""
    ties, lever = draft.rows.dependence, draft.column(draft.lever)
    unit = (
        None
        if ties.groups is None
        else key_of(draft.taken_by("group", "cluster"), ties.groups * 1.0)
    )
    period = (
        None if ties.periods is None else key_of(draft.taken_by("time"), ties.periods * 1.0, True)
    )
    if not draft.aside("time") and ties.steps is None:
        clusters, keys = draft.rows.design.clusters, possible_keys(draft)
        if not unit and clusters is not None:
            keys.insert(0, key_of(draft.taken_by("cluster", "group"), clusters * 1.0))
        unit, period = find_panel(draft, keys, unit) or (unit, None)
    draft.tie(groups=None, periods=None)
    if not unit:
        return
    if unit.fixes(lever) or unit.fixes(draft.column(draft.outcome)):
        _cluster(draft, unit, f"{_fixed_in(draft, unit)} never varies within one")
        draft.rows = draft.rows._replace(table=draft.rows.table.present)
        draft.tie(steps=None)
    else:
        draft.tie(groups=unit.groups)
        draft.assign(unit.name, Role.FIXED, "only differences within each count")
    if period and period.fixes(lever):
        _only_by_period(draft, period)
    elif period:
        is_ordered = period.is_ordered and draft.rows.dependence.groups is not None
        draft.tie(**{"periods": period.groups} if is_ordered else {"absorbed": period.groups[None]})
        draft.assign(period.name, Role.FIXED, "each period's shock is held fixed")


def _fixed_in(draft: Draft, key: Key) -> str:
    return draft.lever if key.fixes(draft.column(draft.lever)) else draft.outcome


def _only_by_period(draft: Draft, period: Key) -> None:
    reason = f"{draft.lever} is the same for all in each, so its shocks cannot be held fixed"
    draft.assign(period.name, Role.TIME, reason)
    if period.levels >= AMPLE_CLUSTERS and period.is_ordered:
        draft.put(trend := Column("(trend)", Scale.REAL, period.groups * 1.0))
        draft.helpers[trend.name] = draft.exposure
        draft.remark(period.name, "a trend is")
    if period.levels >= AMPLE_CLUSTERS and draft.rows.design.clusters is None:
        draft.cluster(period.groups, period.name)


def _cluster(draft: Draft, key: Key, reason: str) -> None:
    draft.assign(key.name, Role.CLUSTER, reason)
    clusters = draft.rows.design.clusters
    if clusters is None or (not draft.aside("cluster") and key.levels <= clusters.max()):
        draft.cluster(key.groups, key.name)


def settle_clusters(draft: Draft) -> list[Key]:
    """A key in which the exposure never varies is a cluster. It returns the other keys."""
    keys, lever = possible_keys(draft), draft.column(draft.lever)
    codes = [key.name for key in acting_as_codes(draft, keys)]
    keys = [key for key in keys if not key.is_ordered or key.name in codes]
    for key in keys:
        is_id = key.name not in draft.rows.table.names
        arms = [len(np.unique(key.groups[lever.values == level])) for level in lever.levels[:2]]
        # With a single level on one side, as "none" among degrees, it is a restatement.
        is_cluster = key.fixes(lever) and (is_id or min(arms) > 1 or len(lever.levels) > 10)
        if is_cluster or (is_id and key.fixes(draft.column(draft.outcome))):
            _cluster(draft, key, f"{_fixed_in(draft, key)} never varies within one")
    return [key for key in keys if draft.lines[key.name].role != Role.CLUSTER]


def settle_levels(draft: Draft, keys: list[Key]) -> None:
    """Cross-fitted models shrink each level's term, which biases them once the levels outnumber
    the root of the rows. So those are absorbed whole."""
    clusters = draft.rows.design.clusters
    units = draft.rows.table.rows if clusters is None else clusters.max() + 1
    for key in keys:
        is_id, is_doubtful = key.name not in draft.rows.table.names, key.name in draft.doubtful
        if not is_id and draft.lines[key.name].role != Role.ADJUSTED:
            continue
        is_coarser = clusters is None or key_of("", clusters * 1.0).fixes(
            Column("", Scale.REAL, key.groups * 1.0)
        )
        if (
            is_id
            or key.levels > MOST_LEVELS
            or key.levels**2 > (units if is_coarser else len(key.groups))
        ):
            _absorb(draft, key, f"each of its {key.levels:,} values has a level of its own")
            draft.doubtful += [key.name] * is_doubtful
        elif key.is_ordered:
            draft.put(replace(draft.column(key.name), scale=Scale.NOMINAL))
            draft.remark(key.name, "its numbers act as codes")
    if clusters is not None and (name := draft.taken_by("cluster")):
        key = key_of(name, clusters * 1.0)
        if draft.lines[name].role == Role.CLUSTER and not key.fixes(draft.column(draft.lever)):
            if name in draft.question.adjust:
                _absorb(draft, key, "you put it before the exposure")
            elif _confounds(draft, key):
                _absorb(draft, key, "its clusters differ in ways that confound the exposure")


def _absorb(draft: Draft, key: Key, reason: str) -> None:
    earlier = draft.rows.dependence.absorbed
    draft.tie(absorbed=np.vstack([key.groups] if earlier is None else [earlier, key.groups]))
    draft.assign(key.name, Role.FIXED, reason)


def _confounds(draft: Draft, key: Key) -> bool:
    """Whether the slope between clusters differs from that within (Mundlak, 1978)."""
    lever, outcome = draft.residuals(draft.lever), draft.residuals(draft.outcome)
    between = lever - less_group_means(lever[None], key.groups)[0]
    own = residuals(lever[:, None], between)
    sums = np.bincount(key.groups, own * residuals(np.c_[lever, between], outcome))
    return bool(
        abs(own @ outcome) > -stdtrit(key.levels - 1, FALSE_SIGNS / 2) * np.linalg.norm(sums)
    )


def settle_errors(draft: Draft) -> None:
    ties, fixed = (
        draft.rows.dependence,
        [n for n, line in draft.lines.items() if line.role == Role.FIXED],
    )
    if (clusters := draft.rows.design.clusters) is not None:
        name = draft.taken_by("cluster", "group") if draft.errors == "robust errors" else ""
        draft.errors = f"errors clustered by {name}" if name else draft.errors
        return _refuse_few_clusters(draft, clusters)
    if ties.fixed_effects is not None:
        groups = np.atleast_2d(ties.fixed_effects)[0]
        if effective_rows(np.bincount(groups)) >= AMPLE_CLUSTERS - 0.5:
            return draft.cluster(groups, fixed[0] if fixed else "group")
        if ties.groups is not None and ties.periods is not None:
            stretches = groups * len(groups) + ties.periods // int(np.sqrt(ties.periods.max() + 1))
            if len(np.unique(stretches)) >= AMPLE_CLUSTERS:
                return draft.cluster(stretches, "group and stretch of time")
    if ties.steps is not None:
        return draft.cluster(
            ties.steps.argsort().argsort() // int(np.sqrt(len(ties.steps))), "stretch of time"
        )
    pair = Table.from_columns(
        [Column(n, Scale.REAL, draft.residuals(n)) for n in (draft.lever, draft.outcome)]
    )
    for name, _, _, values, _ in draft.aside("excluded", "identifier"):
        key = (
            key_of(name, np.array(values))
            if values is not None and not np.isnan(values).all()
            else None
        )
        if (
            key
            and key.levels >= AMPLE_CLUSTERS
            and cluster_inflation(pair, key.groups)[0, 1] > HARMLESS
        ):
            return _cluster(draft, key, "its rows resemble each other")
    if copies := find_duplicates(draft.rows.table):
        draft.cluster(copies.blocks, "the copies of a row")
    return None


def _refuse_few_clusters(draft: Draft, clusters: np.ndarray) -> None:
    lever, count = draft.column(draft.lever), len(np.unique(clusters))
    names = [name for name, line in draft.lines.items() if line.role == Role.CLUSTER]
    arms = [len(np.unique(clusters[lever.values == level])) for level in lever.levels[:2]]
    is_alone = lever.is_category and min(arms) < 2 and key_of("", clusters * 1.0).fixes(lever)
    if count < FEWEST_CLUSTERS or is_alone:
        few = (
            f"One level of {lever.name!r} is in a single cluster"
            if count > 3
            else f"There are only {count} clusters"
        )
        raise Unsettled(
            names,
            f"{few} of {some_of(names) if names else 'rows'}, so chance differences between them "
            "cannot be told from an effect. So few clusters are not supported.",
        )


def refuse_absorbed(draft: Draft) -> None:
    """A covariate that the fixed effects absorb is adjusted for, but the exposure would be lost."""
    if (fixed := draft.rows.dependence.fixed_effects) is None:
        return
    lever = draft.column(draft.lever)
    terms = straight([lever.take(~lever.gaps)])
    if less_group_means(terms.T, fixed[..., ~lever.gaps]).std(axis=1).min() < 1e-4:
        names = [name for name, line in draft.lines.items() if line.role == Role.FIXED]
        raise Unsettled(
            names,
            f"The levels of {some_of(names)} add up to {lever.name!r}, so nothing is left to "
            f"compare. If {names[-1]!r} only restates it, give {flag('exclude', names[-1])}.",
        )
