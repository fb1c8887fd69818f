"""Which columns become fixed effects, and which become clusters."""

import numpy as np
from scipy.special import stdtrit

from blanketbench.checks.warning import flag, some_of
from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.centring import less_group_means
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import counted
from blanketbench.effects.plan import TOLD_BEFORE, Role, Unsettled
from blanketbench.models.regression import residuals
from blanketbench.planning.draft import BEYOND_CHANCE, Draft, straight
from blanketbench.planning.errors import AMPLE_CLUSTERS
from blanketbench.planning.keys import Key, acting_as_codes, find_panel, key_of, possible_keys

MOST_LEVELS = 50  # of a covariate, each of which costs the cross-fitted models a term
FALSE_SIGNS = 0.01  # the chance that clusters seem to confound when they do not


def settle_panel(draft: Draft) -> None:
    """The groups and periods that the user named, or that the table plainly has."""
    ties, clusters, unit, period = draft.rows.dependence, draft.rows.design.clusters, None, None
    reasons = ["rows are compared within each", "each period has a fixed effect"]
    if ties.groups is not None:
        unit = key_of(draft.taken_by("group", "cluster") or "the groups", ties.groups)
    if ties.periods is not None:
        period = key_of(draft.taken_by("time") or "the periods", ties.periods, is_ordered=True)
    if not draft.aside("time") and ties.steps is None and not period:
        keys = possible_keys(draft)
        if not unit and clusters is not None:
            keys.insert(0, key_of(draft.taken_by("cluster", "group"), clusters))
        _refuse_matched_sets(draft, [*filter(None, [unit]), *keys])
        if found := find_panel(draft, keys, unit):
            unit, period = found
            reasons[1] = f"with {unit.name} it lays the rows out as a panel"
    draft.tie(groups=None, periods=None)
    if unit and (constant := _constant_in(draft, unit)):
        _cluster(draft, unit, constant)
        draft.rows = draft.rows._replace(table=draft.rows.table.present)
        draft.tie(steps=None)
    elif unit:
        draft.tie(groups=unit.groups)
        draft.absorb(unit.name, reasons[0])
    if period and period.fixes(draft.column(draft.lever).values):
        _only_by_period(draft, period)
    elif period and draft.rows.dependence.groups is not None:
        draft.tie(periods=period.groups)  # words are in the order in which the file has them
        draft.absorb(period.name, reasons[1])
    elif period:
        draft.absorb(period.name, reasons[1], period.groups)


def _refuse_matched_sets(draft: Draft, keys: list[Key]) -> None:
    outcome = draft.column(draft.outcome)
    for key in keys if outcome.scale == Scale.BINARY else ():
        cases = np.bincount(key.groups, outcome.values == outcome.levels[-1])
        if key.levels >= 2 * BEYOND_CHANCE and (cases == 1).all():
            raise Unsettled(
                [key.name],
                f"Each {key.name!r} has exactly one row with the outcome, as in a matched "
                "case-control study, whose rows give no risks. That design is not supported.",
            )


def _constant_in(draft: Draft, key: Key) -> str:
    """The exposure or the outcome, if it never varies within a group."""
    ends = (draft.lever, draft.outcome)
    return next((name for name in ends if key.fixes(draft.column(name).values)), "")


def _only_by_period(draft: Draft, period: Key) -> None:
    reason = f"{draft.lever} is the same for all in each, so periods can have no fixed effects"
    draft.assign(period.name, Role.TIME, reason)
    if period.levels >= AMPLE_CLUSTERS and period.is_ordered:
        trend = Column("(trend)", Scale.REAL, period.groups * 1.0)
        if abs(np.corrcoef(straight([trend, draft.column(draft.lever)]).T)[0, 1]) < 0.99:
            draft.put(trend)  # unless the exposure is the time itself
            draft.helpers[trend.name] = draft.exposure
            draft.remark(period.name, "a trend is")
    if period.levels >= AMPLE_CLUSTERS and draft.rows.design.clusters is None:
        draft.cluster(period.groups, period.name)


def _cluster(draft: Draft, key: Key, constant: str) -> None:
    """The coarsest such key gives the errors, unless the user named one."""
    draft.assign(key.name, Role.CLUSTER, f"{constant} never varies within one")
    clusters = draft.rows.design.clusters
    if clusters is None or (not draft.aside("cluster") and key.levels <= clusters.max()):
        draft.cluster(key.groups, key.name)


def settle_clusters(draft: Draft) -> list[Key]:
    """A key in which the exposure never varies is a cluster. It returns the other keys."""
    keys = possible_keys(draft)
    others = _unless_clusters(draft, [key for key in keys if not key.is_ordered])
    return others + _unless_clusters(draft, acting_as_codes(draft, keys))


def _unless_clusters(draft: Draft, keys: list[Key]) -> list[Key]:
    lever = draft.column(draft.lever)
    for key in keys:
        constant, is_id = _constant_in(draft, key), key.name not in draft.rows.table.names
        arms = [len(np.unique(key.groups[lever.values == level])) for level in lever.levels[:2]]
        # With a single level on one side, as "none" among degrees, it is a restatement.
        is_assigned = min(arms) > 1 or len(lever.levels) > MOST_NUMBERED_CATEGORIES
        if constant and (is_id or (constant == lever.name and is_assigned)):
            _cluster(draft, key, constant)
    return [key for key in keys if draft.lines[key.name].role != Role.CLUSTER]


def settle_levels(draft: Draft, keys: list[Key]) -> None:
    """Cross-fitted models shrink each level's term, which biases them once the levels outnumber
    the root of the rows. So those are absorbed whole. Folds keep clusters whole, and so a category
    of whole clusters has only those for its rows."""
    clusters = draft.rows.design.clusters
    cluster = None if clusters is None else key_of(draft.taken_by("cluster"), clusters)
    for key in keys:
        is_id, is_doubtful = key.name not in draft.rows.table.names, key.name in draft.doubtful
        if not is_id and draft.lines[key.name].role != Role.ADJUSTED:
            continue
        units = cluster.levels if cluster and cluster.fixes(key.groups) else len(key.groups)
        if is_id or key.levels > min(MOST_LEVELS, np.sqrt(units)):
            sizes = np.bincount(key.groups)
            reason = f"rows are compared within each of {np.sum(sizes > 1):,}"
            alone = f", which leaves out {counted(np.sum(sizes == 1), 'row')} that share none"
            draft.absorb(key.name, reason + alone * bool((sizes == 1).any()), key.groups)
            draft.doubtful += [key.name] * is_doubtful
        elif key.is_ordered:
            name, values = f"({key.name} as codes)", draft.column(key.name).values
            draft.put(Column(name, Scale.NOMINAL, values))
            draft.helpers[name] = key.name
            draft.remark(key.name, "its numbers act as codes, so each also has a term of its own")
    if (
        not (cluster and cluster.name)
        or cluster.name in draft.fixed
        or _constant_in(draft, cluster)
    ):
        return
    if cluster.name in draft.question.adjust:
        draft.absorb(cluster.name, TOLD_BEFORE, cluster.groups)
    elif _confounds(draft, cluster):
        draft.absorb(cluster.name, "its clusters differ in ways that confound", cluster.groups)


def _confounds(draft: Draft, key: Key) -> bool:
    """Whether the slope between clusters differs from that within (Mundlak, 1978)."""
    lever, outcome = draft.residuals(draft.lever), draft.residuals(draft.outcome)
    between = lever - less_group_means(lever[None], key.groups)[0]
    if between.var() < 1e-8:  # other fixed effects have absorbed them
        return False
    own = residuals(lever[:, None], between)
    error = np.linalg.norm(np.bincount(key.groups, own * residuals(np.c_[lever, between], outcome)))
    return bool(abs(own @ outcome) > -stdtrit(key.levels - 1, FALSE_SIGNS / 2) * error)


def refuse_absorbed(draft: Draft) -> None:
    """A covariate that the fixed effects absorb is adjusted for, but the exposure would be lost."""
    if (fixed := draft.rows.dependence.fixed_effects) is None:
        return
    lever, names = draft.column(draft.lever), draft.fixed
    terms = straight([lever.take(~lever.gaps)])
    if less_group_means(terms.T, fixed[..., ~lever.gaps]).std(axis=1).min() < 1e-4:
        raise Unsettled(
            names,
            f"The levels of {some_of(names)} add up to {lever.name!r}, so nothing is left to "
            f"compare. If {names[-1]!r} is only a recoding of it, give "
            f"{flag('exclude', names[-1])}.",
        )
