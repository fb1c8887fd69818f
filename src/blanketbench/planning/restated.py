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

JUDGED_ROWS = 1500  # they are in random order
SLIPS = 0.02  # of the exceptions that chance would give
ROUNDING = 1e-4  # of a column's variance
MOST_CURES = 3


def leave_out_restatements(draft: Draft) -> None:
    ends = list(_ends(draft))
    for column in draft.having(Role.ADJUSTED):
        for end in ends:
            known = np.flatnonzero(~(column.gaps | end.gaps))[:JUDGED_ROWS]
            own, other = column.take(known), end.take(known)
            if len(own.levels) < 2 or len(other.levels) < 2:
                continue
            is_same = is_function(own, other) or _share_their_floor(own, other)
            if not (is_same or is_function(other, own)):
                continue
            if end.name in (draft.exposure, draft.lever) and not is_same and _is_cut(other, own):
                raise Unsettled(
                    [column.name, end.name],
                    f"{column.name!r} decides {end.name!r} exactly, so no two rows alike in it can "
                    f"be compared. If it only restates that, give {flag('exclude', column.name)}. "
                    "If a cutoff in it assigned the exposure, that design is not supported.",
                )
            draft.assign(column.name, Role.LEFT_OUT, f"it restates {end.name}")
            # Nor may it help to model the censoring or the gaps.
            draft.put(replace(column, values=np.zeros(len(column.values))))
            break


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


def refuse_sums(draft: Draft) -> None:
    """A change, a total or a rate, whose parts are all adjusted for, has nothing left to vary."""
    for name in dict.fromkeys([draft.outcome, draft.exposure, draft.lever]):
        columns = [c for c in draft.having(Role.ADJUSTED) if c.gaps.mean() < 0.5]
        end = draft.column(name)
        known = np.flatnonzero(~np.any([c.gaps for c in (end, *columns)], axis=0))[:JUDGED_ROWS]
        end, columns = end.take(known), [column.take(known) for column in columns]
        columns = [column for column in columns if len(column.levels) > 1]
        if len(columns) > 1 and len(end.levels) > 1 and (parts := _parts(end, columns, ROUNDING)):
            # Other columns may stand in for a part, and would only raise the next question.
            least = ROUNDING if name == draft.outcome else 10 * ROUNDING
            cures = dict.fromkeys(_cure(end, columns, [part], least) for part in parts[:MOST_CURES])
            raise Unsettled(
                [name, *parts],
                f"{name!r} follows exactly from {some_of(parts)}, so adjusting for them all leaves "
                f"nothing to compare. Leave out what came later: {listed(cures, 'or')}.",
                "deterministic",
            )


def _cure(end: Column, columns: list[Column], left_out: list[str], least: float) -> str:
    while parts := _parts(end, [c for c in columns if c.name not in left_out], least):
        left_out = [*left_out, parts[0]]
    return " ".join(flag("exclude", name) for name in sorted(left_out))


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
