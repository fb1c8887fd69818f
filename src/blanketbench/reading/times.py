"""A column of dates or numbers as steps of time."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError

DAY = 86_400.0
FAR = 10_000  # steps: further than any lag
USUAL_SHARE = 0.1  # the step is the shortest interval that is so common
FEWEST_WORKING_DAYS = 15
_TWO_NUMBERS = r"^(?:[^\W\d]+,? )?(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?\d"
# Spellings that pandas would misread or refuse, and how to write them for it.
_RESPELT = {
    r"^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$": r"\1-\2-\3",
    r"^((?:19|20)\d\d)[m/.]?(0[1-9]|1[0-2])$": r"\1-\2-01",
    r"^(0?[1-9]|1[0-2])[/.-]((?:19|20)\d\d)$": r"\2-\1-01",
    r"^q([1-4])[ /-]*(\d{4})$": r"\2Q\1",
    r"^(\d{4})[ /-]*q([1-4])$": r"\1Q\2",
    r"^([a-z]{3,9})[- ](\d\d)$": r"1 \1 \2",
}
_MONTHS = {"jan": "januar", "feb": "februar", "mar": "märz?", "may": "mai", "jun": "juni"}
_MONTHS |= {"jul": "juli", "oct": "okt(ober)?", "dec": "dez(ember)?"}


class Times(NamedTuple):
    values: np.ndarray  # seconds since 1970 if they are dates
    are_dates: bool


def read_times(text: pd.Series, name: str, order: Sequence[str] | None = None) -> Times:
    """`text` is indexed by line. `order` lists the times, if they are words."""
    cells = text.fillna("").astype(object).str.lower()
    if order:
        places = {str(word).lower(): place for place, word in enumerate(order)}
        times = Times(cells.map(places).to_numpy(float), False)
    else:
        times = _as_numbers(cells) or Times(_as_dates(cells, name), True)
    if np.isnan(times.values).any():
        line = text.index[np.isnan(times.values)][0]
        raise InputError(
            f"--time: column {name!r}, line {line}: {text.fillna('')[line]!r} is not a date or a "
            "number; mend it or remove the row, or list the times with --order"
        )
    return times


def _as_numbers(cells: pd.Series) -> Times | None:
    """Also with a word before each, as in "wave 3"."""
    filled = cells[cells != ""]
    if any(filled.str.match(pattern).all() for pattern in list(_RESPELT)[:3]):
        return None
    word = re.match(r"[^\W\d]*[ _]?", next(iter(filled), ""))
    bare = cells.str.removeprefix(word[0] if word else "").str.replace(",", ".")
    numbers = pd.to_numeric(bare, errors="coerce").to_numpy(float)
    is_number = np.isfinite(numbers)
    return Times(np.where(is_number, numbers, np.nan), False) if is_number.mean() > 0.5 else None


def _as_dates(cells: pd.Series, name: str) -> np.ndarray:
    if cells.str.fullmatch(r"\d{4}-?w\d\d?").mean() > 0.5:
        weeks = cells.str.replace("-", "").str.upper() + "-1"
        return _seconds(weeks, format="%GW%V-%u")
    for month, spelling in _MONTHS.items():
        cells = cells.str.replace(rf"\b{spelling}\b", month, regex=True)
    for pattern, spelling in _RESPELT.items():
        cells = cells.str.replace(pattern, spelling, regex=True)
    cells = cells.where(cells.str.contains(r"\d")).str.upper()
    numbers = cells.str.extract(_TWO_NUMBERS).astype(float)
    is_day = numbers > 12
    if is_day.any().all():
        day_first, month_first = is_day.idxmax()
        raise InputError(
            f"--time: column {name!r} has the day first on line {day_first}, and the month first "
            f"on line {month_first}: write them all one way"
        )
    month_first = _seconds(cells, format="mixed")
    if is_day[1].any() or numbers[0].isna().all():
        return month_first
    day_first = np.where(
        numbers[0].notna(), _seconds(cells, format="mixed", dayfirst=True), month_first
    )
    return day_first if is_day[0].any() else _more_regular(day_first, month_first, name)


def _seconds(cells: pd.Series, **how: object) -> np.ndarray:
    dates = pd.to_datetime(cells, errors="coerce", utc=True, **how)
    return (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)


def _more_regular(one: np.ndarray, other: np.ndarray, name: str) -> np.ndarray:
    if np.isnan(one).any() or np.array_equal(one, other):
        return one
    spans = [np.ptp(steps_of(Times(np.unique(reading), True))) for reading in (one, other)]
    if spans[0] == spans[1] or min(spans) > 1.2 * len(np.unique(one)):
        raise InputError(
            f"--time: column {name!r} could have the day or the month first: write its dates as "
            "year-month-day"
        )
    return one if spans[0] < spans[1] else other


def steps_of(times: Times, groups: np.ndarray | None = None) -> np.ndarray:
    """Each row's step. Different groups' steps lie far apart, so that no lag joins two groups."""
    groups = np.zeros(len(times.values), int) if groups is None else groups
    values = _working_days(times)
    order = np.lexsort([values, groups])
    intervals, is_same_group = np.diff(values[order]), np.diff(groups[order]) == 0
    inside = intervals[is_same_group & (intervals > 0)]
    step = _usual_interval(inside) if len(inside) else 1.0
    moves = np.clip(np.round(intervals / step), intervals > 0, FAR).astype(np.int64)
    steps = np.empty(len(order), np.int64)
    steps[order] = np.cumsum(np.r_[0, np.where(is_same_group, moves, FAR)])
    return steps


def _working_days(times: Times) -> np.ndarray:
    """In a daily series with no weekend, Monday follows Friday."""
    if not times.are_dates or (times.values % DAY).any():
        return times.values
    days = (times.values // DAY).astype("datetime64[D]")
    if len(np.unique(days)) < FEWEST_WORKING_DAYS or not np.is_busday(days).all():
        return times.values
    return np.busday_count(days.min(), days).astype(float)


def _usual_interval(intervals: np.ndarray) -> float:
    lengths, counts = np.unique(intervals.astype(np.float32), return_counts=True)
    usual = lengths[(counts >= USUAL_SHARE * len(intervals)) & (counts > 1)]
    return float(usual[0] if len(usual) else np.median(intervals))
