"""Columns that say the outcome, the exposure or the instrument over again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from blanketbench.checks.warning import flag, some_of
from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import listed
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.models.regression import least_squares, with_intercept
from blanketbench.planning.draft import BEYOND_CHANCE, ROWS_A_TERM, Draft, straight
from blanketbench.planning.errors import FEWEST_CLUSTERS
from blanketbench.planning.keys import Key

JUDGED_ROWS = 1500  # they are in random order
SLIPS = 0.02  # of the exceptions that chance would give
ROUNDING = 1e-4  # of a column's variance
FALSE_SIGNS = 0.05  # the chance that a restatement is taken for clusters, and asked about
MOST_CURES = 3


def leave_out_restatements(draft: Draft, keys: list[Key]) -> None:
    """`keys` have the groups within which a column may have been standardised."""
    ends, groups = list(_ends(draft)), [key.groups for key in keys]
    groups += [] if draft.rows.dependence.groups is None else [draft.rows.dependence.groups]
    for column in draft.having(Role.ADJUSTED):
        if end := next((end for end in ends if _restates(draft, column, end, groups)), None):
            draft.blank(column, f"it restates {end.name}")


def _restates(draft: Draft, column: Column, end: Column, groups: list[np.ndarray]) -> bool:
    known = np.flatnonzero(~(column.gaps | end.gaps))[:JUDGED_ROWS]
    own, other = column.take(known), end.take(known)
    if len(own.levels) < 2 or len(other.levels) < 2:
        return False
    is_same = is_function(own, other) or _share_their_floor(own, other)
    if not (is_same or is_function(other, own)):
        return any(_ranks_alike(own, other, kind[known]) for kind in groups)
    is_cut = end.name in (draft.exposure, draft.lever) and not is_same and _is_cut(other, own)
    if is_cut or (end.name == draft.exposure and _splits_the_outcome(draft, column, end)):
        raise Unsettled([column.name, end.name], _why_it_decides(own, other))
    return True


def _why_it_decides(column: Column, exposure: Column) -> str:
    words = (
        f"{column.name!r} determines {exposure.name!r} exactly, so there is no overlap. If it is "
        f"only a recoding of the exposure, give {flag('exclude', column.name)}."
    )
    if FEWEST_CLUSTERS <= len(column.levels) <= len(column.values) / 5 and not any(
        column.levels % 1
    ):
        words += (
            f" If it names clusters that were assigned whole, give {flag('cluster', column.name)}."
        )
    elif len(column.levels) < FEWEST_CLUSTERS:
        return f"{words} If it names clusters, so few are not supported."
    return f"{words} If a cutoff in it assigned the exposure, that design is not supported."


def _splits_the_outcome(draft: Draft, column: Column, exposure: Column) -> bool:
    """Whether its levels differ in the outcome where the exposure does not, as clinics would."""
    is_finer = len(exposure.levels) < len(column.levels) < FEWEST_CLUSTERS
    return is_finer and draft.tells_more(column, exposure, FALSE_SIGNS)


def _ranks_alike(one: Column, other: Column, groups: np.ndarray) -> bool:
    """Within every group, as a z-score within each site does."""
    comparisons = len(groups) - len(np.unique(groups))
    if not (one.is_measurement and other.is_measurement) or comparisons < 5 * BEYOND_CHANCE:
        return False
    order = np.lexsort([one.values, other.values, groups])
    falls = (np.diff(one.values[order]) < 0) & (np.diff(groups[order]) == 0)
    rises = (np.diff(one.values[order]) * np.diff(other.values[order]) > 0) & (
        np.diff(groups[order]) == 0
    )
    return not falls.any() and rises.sum() > comparisons / 2


def _ends(draft: Draft) -> Iterator[Column]:
    design = draft.rows.design
    if design.times is not None and design.events is not None:
        yield Column(draft.outcome, Scale.REAL, design.times)
        yield Column(draft.taken_by("event") or "the event", Scale.BINARY, design.events)
    yield from map(draft.column, dict.fromkeys([draft.outcome, draft.exposure, draft.lever]))


def is_function(column: Column, of: Column) -> bool:
    """But for a few slips, and beyond what chance would give. Neither has gaps."""
    if len(of.levels) <= MOST_NUMBERED_CATEGORIES or of.scale == Scale.NOMINAL:
        width = len(column.levels)
        cells, counts = np.unique(of.places() * width + column.places(), return_counts=True)
        modes = np.zeros(len(of.levels))
        np.maximum.at(modes, cells // width, counts)
        odd = len(of.values) - np.bincount(column.places()).max()
        by_chance = odd * (1 - len(of.levels) / len(of.values))
        return bool(
            by_chance >= BEYOND_CHANCE and len(of.values) - modes.sum() <= SLIPS * by_chance
        )
    # A function of a number turns once at most, as a square or a band does. Pairs count once.
    pairs = np.unique(of.values + 1j * column.values)
    along, values = pairs.real, pairs.imag
    shuffled = np.random.default_rng(0).permutation(values)
    by_chance = _turns(shuffled[np.lexsort([shuffled, along])])
    turns = min(_turns(values[np.lexsort([sign * values, along])]) for sign in (1, -1))
    is_telling = by_chance >= BEYOND_CHANCE or len(pairs) == len(of.levels) <= len(of.values) / 3
    return is_telling and turns <= (by_chance >= BEYOND_CHANCE) + SLIPS * by_chance


def _turns(values: np.ndarray) -> int:
    moves = np.sign(np.diff(values))
    return int(np.count_nonzero(np.diff(moves[moves != 0])))


def _share_their_floor(one: Column, other: Column) -> bool:
    """As cigarettes a day are 0 exactly for those who do not smoke."""
    floors = [column.values == column.levels[0] for column in (one, other)]
    return min(floors[0].sum(), (~floors[0]).sum()) >= BEYOND_CHANCE and np.array_equal(*floors)


def _is_cut(exposure: Column, column: Column) -> bool:
    """Whether a number varies at every level of the exposure, and so could confound it."""
    is_number = column.scale != Scale.NOMINAL and len(column.levels) > len(exposure.levels)
    if not is_number or len(exposure.levels) > MOST_NUMBERED_CATEGORIES:
        return False
    return all(np.ptp(column.values[exposure.values == level]) for level in exposure.levels)


def refuse_sums(draft: Draft, past: list[int]) -> None:
    """A change, a total or a rate, whose parts are all adjusted for, has nothing left to vary.

    `past` are the places of the lags that are held fixed too.
    """
    table = draft.rows.table
    origins = {name: origin.name for name, origin in zip(table.names, table.origins, strict=True)}
    held = [*draft.having(Role.ADJUSTED), *(table.columns[place] for place in past)]
    free = {column.name for column in draft.having(Role.ADJUSTED)}  # to be excluded, with its lags
    ends = [
        draft.column(name) for name in dict.fromkeys([draft.outcome, draft.exposure, draft.lever])
    ]
    held = [column for column in held if column.gaps.mean() < 0.5]
    known = np.flatnonzero(~np.any([c.gaps for c in (*ends, *held)], axis=0))[:JUDGED_ROWS]
    ends, held = (
        [c for one in group if len((c := one.take(known)).levels) > 1] for group in (ends, held)
    )

    def parts(end: Column, left_out: list[str], least: float = ROUNDING) -> list[str]:
        found = _parts(end, [c for c in held if origins[c.name] not in left_out], least)
        return list(dict.fromkeys(origins[name] for name in found if origins[name] in free))

    def cure(left_out: list[str]) -> str:
        """Other columns may stand in for a part, and would only raise the next question."""
        for end in ends:
            while found := parts(
                end, left_out, ROUNDING * (1 if end.name == draft.outcome else 10)
            ):
                left_out = [*left_out, found[0]]
        return " ".join(flag("exclude", name) for name in sorted(left_out))

    lags = " and the past" * bool(past)
    for end in ends if len(held) > 1 else ():
        if found := parts(end, []):
            cures = dict.fromkeys(cure([part]) for part in found[:MOST_CURES])
            raise Unsettled(
                [end.name, *found],
                f"{end.name!r} follows exactly from {some_of(found)}{lags}, so "
                "adjusting for them all leaves nothing to compare. Leave out what came later: "
                f"{listed(cures, 'or')}.",
                "deterministic",
            )


def _parts(end: Column, columns: list[Column], least: float) -> list[str]:
    """Of a sum, or of a product, that leaves no more than the `least` share of its variance."""
    if not columns:
        return []
    logged = _logged(end), list(map(_logged, columns))
    return _summands(end, columns, least) or _summands(*logged, least)


def _logged(column: Column) -> Column:
    is_positive = column.scale != Scale.NOMINAL and column.levels[0] > 0
    return replace(column, values=np.log(column.values)) if is_positive else column


def _summands(target: Column, inputs: list[Column], least: float) -> list[str]:
    terms, values = [straight([column]) for column in inputs], straight([target])[:, 0]
    owners = np.repeat([column.name for column in inputs], [part.shape[1] for part in terms])
    if len(values) < len(owners) + 2 * ROWS_A_TERM:
        return []
    slopes = least_squares(design := with_intercept(*terms), values)
    if np.var(values - design @ slopes) > least * values.var():
        return []
    sizes = np.abs(slopes[1:])
    return list(
        dict.fromkeys(owners[np.argsort(-sizes)][: np.sum(sizes > sizes.max() / 100)].tolist())
    )
