"""A column of dates or numbers as steps of time."""

import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.checks.warning import flag
from blanketbench.core.errors import InputError
from blanketbench.reading.cells import as_seconds

DAY = 86_400.0
FAR = 10_000  # steps: further than any lag
USUAL_SHARE = 0.1  # the step is the shortest interval that is so common
FEWEST_WORKING_DAYS = 15
_TWO_NUMBERS = r"^(?:[^\W\d]+,? )?(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?\d"
# Spellings that pandas would misread or refuse, and how to write them for it.
_RESPELT = {
    r"^((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$": r"\1-\2-\3",
    r"^((?:19|20)\d\d)(0[1-9]|1[0-2])$": r"\1-\2-01",
    r"^(0?[1-9]|1[0-2])[/.-]((?:19|20)\d\d)$": r"\2-\1-01",
    r"^(\d{4})(?:[ -]?m|[/.:])(0?[1-9]|1[0-2])$": r"\1-\2-01",
}
_QUARTERS = (r"^q(?P<q>[1-4])[ /-]*(?P<y>\d{4})$", r"^(?P<y>\d{4})[ /:-]*(?:q|\.)(?P<q>[1-4])$")
_MONTH_AND_NUMBER = r"^([a-z]{3,9})[- ](\d\d?)$"
_PART = r"(?:\d{1,2}|[a-z]{3,9})"
_SHORT_YEAR = rf"^((?:[a-z]+,? )?{_PART}[-/. ]+{_PART}[-/., ]+)(\d\d)(?![\d:])(.*)$"
_LONG_YEAR = r"^([^:]*?)(?<!\d)(\d{4})(?!\d)(.*)$"
LATEST_SHORT_YEAR = 2068  # as in POSIX
CYCLE_YEARS, CYCLE_DAYS, CYCLE_START = 400, 146_097, 1800  # after which the calendar repeats
_MONTHS = {"jan": "januar", "feb": "februar", "mar": "märz?", "may": "mai", "jun": "juni"}
_MONTHS |= {"jul": "juli", "oct": "okt(ober)?", "dec": "dez(ember)?"}
MOST_LISTED = 12  # words for times, in a message


class Times(NamedTuple):
    values: np.ndarray  # seconds since 1970 if they are dates
    are_dates: bool


def are_years(values: np.ndarray) -> bool:
    return bool(np.nanmin(values) >= 1800 and np.nanmax(values) <= 2100)


def read_times(text: pd.Series, name: str, order: Sequence[str] | None = None) -> Times:
    """`text` is indexed by line. `order` lists the times, if they are words."""
    cells = text.fillna("").astype(object).str.lower()
    if order:
        places = {str(word).lower(): place for place, word in enumerate(order)}
        times = Times(cells.map(places).to_numpy(float), False)
    else:
        times = _as_numbers(cells, text) or Times(_as_dates(cells, name), True)
    if np.isnan(times.values).any():
        line = text.index[np.isnan(times.values)][0]
        words = text.sort_index().dropna().unique()
        listing = flag("order", name, *words) if len(words) <= MOST_LISTED else "--order"
        raise InputError(
            f"--time: column {name!r}, line {line}: {text.fillna('')[line]!r} is not a date or a "
            f"number; mend it or remove the row, or list the times, earliest first, with {listing}"
        )
    return times


def _as_numbers(cells: pd.Series, text: pd.Series) -> Times | None:
    """Also with a word before each, as in "wave 3"."""
    filled = cells[cells != ""]
    if len(filled) and (seconds := as_seconds(text.where(cells != ""))) is not None:
        return Times(seconds.to_numpy(float), False)
    # 1960.1 to 1960.12 are months and 1960.1 to 1960.4 quarters, but 1960.0 to 1960.9 are tenths.
    after_year = filled.str.extract(r"^\d{4}\.(0?[1-9]|1[0-2])$")[0].astype(float)
    is_dated = after_year.notna().all() and after_year.max() in (4, 10, 11, 12)
    is_dated |= filled.str.match(r"\d{4}\.(0[1-9]|1[0-2])$").all()
    is_dated |= filled.str.fullmatch(_MONTH_AND_NUMBER).all() and filled.str[:3].nunique() > 1
    if is_dated or any(filled.str.match(pattern).all() for pattern in list(_RESPELT)[:3]):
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
    if cells.str.fullmatch(_MONTH_AND_NUMBER).mean() > 0.5:
        return _month_with_day_or_year(cells, name)
    for pattern in _QUARTERS:
        if cells[cells != ""].str.match(pattern).all() or cells.str.contains("q").any():
            cells = cells.str.replace(pattern, _first_day_of_quarter, regex=True)
    for pattern, spelling in _RESPELT.items():
        cells = cells.str.replace(pattern, spelling, regex=True)
    cells = _with_centuries(cells).where(cells.str.contains(r"\d")).str.upper()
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


def _first_day_of_quarter(found: re.Match) -> str:
    return f"{found['y']}-{3 * int(found['q']) - 2:02}-01"


def _with_centuries(cells: pd.Series) -> pd.Series:
    """Years of two digits go in the shortest run that holds them all."""
    parts = cells.str.extract(_SHORT_YEAR)
    if (pd.to_numeric(cells.str.extract(r"^(\d\d)[-/.]")[0]) > 31).any():  # the year is first
        parts = cells.str.extract(r"^()(\d\d)([-/.].*)$")
    years = pd.to_numeric(parts[1]).dropna()
    if years.empty:
        return cells
    first = _start_of_run(years.to_numpy(), 100)
    years = first + (years - first) % 100
    years += (LATEST_SHORT_YEAR - years.max()) // 100 * 100
    return (parts[0] + years.astype(int).astype(str) + parts[2]).fillna(cells)


def _start_of_run(places: np.ndarray, around: float) -> float:
    """On a circle, the place after the widest gap."""
    places = np.unique(places)
    return places[np.argmax(np.diff(places, prepend=places[-1] - around))]


def _month_with_day_or_year(cells: pd.Series, name: str) -> np.ndarray:
    """As in Jan 01. Days without a year may run through one New Year."""
    dated = cells.str.replace(_MONTH_AND_NUMBER, lambda m: f"1 {m[1]} {m[2]:0>2}", regex=True)
    by_year = _seconds(_with_centuries(dated), format="mixed")
    year = 2000 if cells.str.fullmatch(r"feb\w*[- ]29").any() else 2001
    by_day = _seconds(
        cells.str.replace(_MONTH_AND_NUMBER, rf"\1 \2, {year}", regex=True), format="mixed"
    )
    if np.isnan(by_day).any():
        return by_year
    around = DAY * (365 + (year == 2000))
    by_day += around * (by_day < _start_of_run(by_day, around))
    return _more_regular(by_day, by_year, name, "a day or a year after the month")


def _seconds(cells: pd.Series, **how: object) -> np.ndarray:
    """pandas knows only 1677 to 2262, so other years are read whole cycles nearer."""
    parts = cells.astype(object).str.extract(_LONG_YEAR)
    cycles, within = np.divmod(
        pd.to_numeric(parts[1]).fillna(CYCLE_START) - CYCLE_START, CYCLE_YEARS
    )
    years = (within + CYCLE_START).astype(int).astype(str).astype(object)
    near = (parts[0].fillna("") + years + parts[2].fillna("")).where(cycles != 0, cells)
    with warnings.catch_warnings(action="ignore"):  # of zones that it does not know
        dates = pd.to_datetime(near, errors="coerce", utc=True, **how)
    seconds = (dates.dt.as_unit("us") - pd.Timestamp(0, tz="UTC").as_unit("us")).dt.total_seconds()
    return (seconds + cycles * CYCLE_DAYS * DAY).to_numpy(float, copy=True)


def _more_regular(
    one: np.ndarray, other: np.ndarray, name: str, doubt: str = "the day or the month first"
) -> np.ndarray:
    if np.isnan(one).any() or np.isnan(other).any() or np.array_equal(one, other):
        return one
    spans = [np.ptp(steps_of(Times(np.unique(reading), True))) for reading in (one, other)]
    if spans[0] == spans[1] or min(spans) > 1.2 * len(np.unique(one)):
        raise InputError(
            f"--time: column {name!r} could have {doubt}: write its dates as year-month-day"
        )
    return one if spans[0] < spans[1] else other


def is_repeated_hour(times: Times, row: int) -> bool:
    """Clocks go back in the small hours of a Sunday in autumn, north or south."""
    if not times.are_dates or not (times.values % DAY).any():
        return False
    moment = np.datetime64(int(times.values[row]), "s").item()
    return moment.weekday() == 6 and moment.month in (3, 4, 9, 10, 11) and 1 <= moment.hour <= 3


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
    """In a daily series with no weekend, Monday follows Friday.

    A zone can move the weekend by a day, and summer time the hour by one.
    """
    elapsed = times.values - times.values.min()
    days = np.round(elapsed / DAY)
    is_daily = times.are_dates and np.abs(elapsed - days * DAY).max() <= DAY / 24
    if not is_daily or not FEWEST_WORKING_DAYS <= len(np.unique(days)) == len(np.unique(elapsed)):
        return times.values
    weeks, weekdays = np.divmod(days, 7)
    worked = np.unique(weekdays)
    return 5 * weeks + np.searchsorted(worked, weekdays) if len(worked) == 5 else times.values


def _usual_interval(intervals: np.ndarray) -> float:
    lengths, counts = np.unique(intervals.astype(np.float32), return_counts=True)
    usual = lengths[(counts >= USUAL_SHARE * len(intervals)) & (counts > 1)]
    return float(usual[0] if len(usual) else np.median(intervals))
