"""Cells that are neither plain values nor plain gaps: limits, codes, and questions never asked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.special import stdtrit

from blanketbench.checks.warning import flag
from blanketbench.core.table import Column, Scale
from blanketbench.core.words import counted
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.planning.draft import BEYOND_CHANCE, Draft, straight

FALSE_SIGNS = 0.001  # the chance that a code for a gap seems a value, or a slip a level
MOST_JUDGED = 60  # columns with gaps; a wider table's gaps are all imputed


def settle_limits(draft: Draft) -> None:
    """Such as `<0.3`. The cell holds the limit."""
    for name in [column.name for column in draft.aside("limit")]:
        sides = next(column.values for column in draft.aside("limit") if column.name == name)
        assert sides is not None
        if name == draft.outcome:
            raise Unsettled(
                [name],
                f"The outcome {name!r} is only known to be beyond a limit in "
                f"{counted(np.count_nonzero(sides), 'row')}. Such censoring is not supported: "
                "recode it as yes or no, or as a time with an --event.",
            )
        if name in (draft.exposure, draft.lever):
            draft.leave_out(sides != 0, f"in which {name} is beyond a limit")
        elif draft.lines[name].role == Role.ADJUSTED:
            draft.remark(
                name, "a value beyond a detection limit counts as that limit, with an indicator"
            )
            for side, words in [(-1, "below its limit"), (1, "above its limit")]:
                _indicate(draft, name, sides == side, words)


def settle_spellings(draft: Draft) -> None:
    """Spellings that differ only in case are one level, unless their outcomes differ."""
    for name, _, note, written, _ in draft.aside("merged"):
        if draft.lines[name].role == Role.ADJUSTED and written is not None:
            apart = Column(name, Scale.NOMINAL, np.where(written < 0, np.nan, written))
            if draft.tells_more(apart, draft.column(name), FALSE_SIGNS):
                draft.put(apart)
                note = "spellings that differ in case are kept apart, since their outcomes differ"
            draft.remark(name, note)


def settle_codes(draft: Draft) -> None:
    """A far value such as 999 may be real. Its rows can go either way, unless it is the outcome."""
    for name in [column.name for column in draft.aside("code")]:
        codes = next(column.values for column in draft.aside("code") if column.name == name)
        assert codes is not None
        is_coded, text = ~np.isnan(codes), [f"{c:.10g}" for c in np.unique(codes[~np.isnan(codes)])]
        if draft.lines[name].role == Role.LEFT_OUT or not is_coded.any():
            continue
        others = [draft.column(end) for end in (draft.outcome, draft.exposure) if end != name]
        is_impossible = np.nanmax(codes) < 0 <= draft.column(name).levels[0]
        if is_impossible or not _stand_out(is_coded, straight(others)):
            draft.remark(name, f"{text[0]} counts as missing")
        elif name != draft.outcome:
            draft.leave_out(
                is_coded,
                f"in which {name} is {text[0]}, which may be a value or a code for missing",
            )
        else:
            gap, value = (" ".join(flag(kind, one) for one in text) for kind in ("na", "not-na"))
            message = (
                f"Is {text[0]} in {name!r} a code for missing? If so give {gap}, or else {value}."
            )
            raise Unsettled([name], message, "sentinel")


def _stand_out(chosen: np.ndarray, terms: np.ndarray) -> bool:
    z_scores = (chosen - chosen.mean()) @ terms / np.sqrt(len(chosen) * chosen.var() + 1e-9)
    return bool(np.abs(z_scores).max() > -stdtrit(len(chosen), FALSE_SIGNS / 2 / len(z_scores)))


def settle_skips(draft: Draft) -> None:
    """A gap that another column decides is a state, and nothing is to be filled in."""
    asked = [draft.outcome, draft.exposure, *(c.name for c in draft.having(Role.ADJUSTED))]
    places_of = cache(Column.places)
    for name in [name for name in asked if draft.column(name).gaps.any()][:MOST_JUDGED]:
        column, ends = draft.column(name), (draft.outcome, draft.exposure)
        gate, is_skipped = max(
            _gates(draft, column, places_of), key=lambda g: g[1].sum(), default=("", None)
        )
        if is_skipped is None:
            continue
        if name in ends and gate in ends:
            message = (
                f"{name!r} is always missing at some values of {gate!r}: leave those rows out."
            )
            raise Unsettled([name, gate], message, "gaps")
        if name in ends:
            draft.leave_out(is_skipped, f"whose {gate} rules out any {name}")
        elif gate in ends:
            draft.assign(
                name, Role.LEFT_OUT, f"{gate} determines where it is missing, so it came later"
            )
        else:
            usual = np.nanquantile(column.values, 0.5, method="lower")
            draft.put(replace(column, values=np.where(is_skipped, usual, column.values)))
            draft.remark(name, f"{gate} determines where it is missing, which gets an indicator")
            _indicate(draft, name, is_skipped, "is skipped")


def _gates(draft: Draft, column: Column, places_of: Callable) -> Iterator[tuple[str, np.ndarray]]:
    """The columns that have a level, or an end, in which this one is always missing."""
    gaps = column.gaps
    for gate in draft.rows.table.present.columns:
        places = places_of(gate)
        if gate.name == column.name or gate.name in draft.helpers or places.max() < 1:
            continue
        sizes, seen = (np.bincount(places + 1, counted)[1:] for counted in (None, ~gaps))
        is_unseen = seen == 0
        if not gate.is_category:  # as all under 18 are
            ends = np.cumprod(is_unseen), np.cumprod(is_unseen[::-1])[::-1]
            is_unseen = max(ends, key=sizes.__matmul__) == 1
        is_skipped = np.append(is_unseen, False)[places]
        # A level must be too large for chance. Gaps that only thicken toward an end are no skip.
        rate = gaps[~is_skipped].mean()
        is_large = sizes * -np.log(gaps.mean()) > BEYOND_CHANCE
        if gate.is_category and (is_unseen & is_large).any():
            yield gate.name, np.append(is_unseen & is_large, False)[places]
        elif not gate.is_category and is_skipped.sum() > BEYOND_CHANCE:
            distance = np.abs(places - places[is_skipped].mean())
            beside = np.argsort(np.where(is_skipped | (places < 0), np.inf, distance))
            rate = max(rate, gaps[beside[: is_skipped.sum()]].mean())
            if rate < 0.5 and is_skipped.sum() * -np.log(gaps.mean()) > BEYOND_CHANCE:
                yield gate.name, is_skipped


def _indicate(draft: Draft, name: str, rows: np.ndarray, words: str) -> None:
    if rows.any():
        draft.put(helper := Column(f"({name} {words})", Scale.BINARY, rows * 1.0))
        draft.helpers[helper.name] = name
