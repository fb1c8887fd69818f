"""What a cell's text looks like: missing, a number or a date."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading
from blanketbench.reading.sources.grid import is_numbers

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "nat", "*", "."}
MISSING |= {"#n/a", "#nv", "#name?", "#div/0!", "#value!", "#ref!", "#num!", "#null!", "#spill!"}
MISSING |= {"#calc!", "#error!", "#wert!", "#bezug!", "#zahl!"}
MISSING_NUMBER = {"-", "--", "–", "—", "none"}  # among words, these can be categories
MISSING_NUMBER |= {"inf", "-inf", "+inf", "infinity", "-infinity", "∞", "-∞"}

_ORNAMENTS = "[$€£¥%'’ \u00a0\u202f]"
_POINT = r"[+-]?(\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})?(\.\d*)?([eE][+-]?\d+)?"
_COMMA = r"[+-]?(\d+|[1-9]\d{0,2}(\.\d{3})+)?(,\d*)?([eE][+-]?\d+)?"
_MONTH = (
    r"(jan(uary?)?|feb(ruary?)?|m[aä]r(ch|z)?|apr(il)?|ma[yi]|jun[ei]?|jul[yi]?|aug(ust)?"
    r"|sep(t|tember)?|o[ck]t(ober)?|nov(ember)?|de[cz](ember)?)\.?"
)
_UNIT = re.compile(r"(?<=\d) ?((?:[^\W\d]|°)[\w°/]{0,9})$")
_TIME = r"\d{1,2}:\d{2}(:\d{2}([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d{2}:?\d{2})?"
_DAYS = [
    r"\d{4}[-/.]\d{1,2}[-/.]\d{1,2}",
    r"\d{1,2}[-/.] ?\d{1,2}[-/.] ?(\d{4}|\d{2})",
    r"(19|20)\d{2}(-\d{2}|[ -]?m\d{1,2}|[ -]?q[1-4])",
    r"(19|20)\d{2}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])",
    rf"(\d{{1,2}}(st|nd|rd|th)?[-. ]*)?{_MONTH}[-, ]*(\d{{1,2}}(st|nd|rd|th)?[-, ]+)?\d{{2,4}}",
]
_DURATION = re.compile(r"-?\d+ days?,?( \+?\d+:\d\d:[\d.]+)?")
_DATE = re.compile(rf"([a-z]+,? )?({'|'.join(_DAYS)})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)


def missing_words(reading: Reading) -> set[str]:
    added, removed = ({word.lower() for word in words} for words in (reading.na, reading.not_na))
    return (MISSING | added) - removed | {""}


def is_na_a_value(text: pd.Series, is_typed: bool) -> bool:
    """It is among codes like it, such as EU and APAC, or among words where gaps need no word."""
    if not (text == "NA").any():
        return False
    counts = text.value_counts()
    counts = counts[~counts.index.str.lower().isin(MISSING)]
    if is_typed:
        return bool(counts.index.str.fullmatch(r"\D+").any())
    codes = counts[counts.index.str.fullmatch("[A-Z]{2,5}")]
    is_answer = codes.index.isin(["YES", "TRUE", "ON", "POS"]).any()
    return len(codes) > 1 and not is_answer and codes.sum() > counts.sum() / 2


def without_limits(texts: pd.Series) -> tuple[pd.Series, np.ndarray]:
    """`<0.3`, `>150` and `90+` as their limits, and -1 or 1 for the side that each lies on."""
    below, above = (texts.str.contains(mark).to_numpy(bool) for mark in ("^[<≤]", r"^[>≥]|\d\+$"))
    if not (below | above).any():
        return texts, np.zeros(len(texts))
    return texts.str.replace(r"^[<>≤≥]=? *|\+$", "", regex=True), above * 1.0 - below


def missing_cells(text: pd.Series, words: set[str]) -> pd.Series:
    """Tetrad's `*` is no gap in a column of stars."""
    lowered = text.str.lower()
    is_missing = lowered.isin(words)
    return is_missing & (text != "*") if is_missing.any() and (text == "**").any() else is_missing


def plain_numbers(text: pd.Series) -> np.ndarray | None:
    """Most columns hold only small whole numbers, or plain ones with a decimal point that could be
    nothing else. Those need none of the questions below."""
    if is_numbers(text):
        return np.where(np.isfinite(text), text, np.nan)
    cells = pyarrow.array(text.array)

    def matches(pattern: str) -> pyarrow.Array:
        return pyarrow.compute.match_substring_regex(cells, pattern)

    is_plain = pyarrow.compute.all(matches(r"^(-?(0|[1-9]\d*)(\.\d+)?(e-\d\d)?)?$")).as_py()
    has_point = is_plain and pyarrow.compute.any(matches(r"\.(\d\d?|\d{4,})$|^-?0\.")).as_py()
    if not is_plain or not (has_point or pyarrow.compute.all(matches(r"^-?\d{0,4}$")).as_py()):
        return None
    filled = pyarrow.compute.if_else(matches("."), cells, None)
    return np.array(filled.cast(pyarrow.float64()), float)


def numbers_among(words: Sequence[str]) -> list[float]:
    """`--na -99` means -99.0 too."""
    return [float(word) for word in words if re.fullmatch(r"[+-]?\d+(\.\d+)?(e[+-]\d+)?", word)]


def without_unit(distinct: pd.Series) -> tuple[pd.Series, str]:
    """The texts less the unit that they all end in, as in 72 kg, and that unit, if there is one."""
    unit = _UNIT.search(distinct.iloc[0])
    if unit and len(distinct) > 10 and distinct.str.endswith(unit[1]).all():
        bare = distinct.str.removesuffix(unit[1]).str.rstrip()
        if np.logical_or(*number_styles(bare)).all():
            return bare, unit[1]
    return distinct, ""


def as_seconds(text: pd.Series) -> pd.Series | None:
    """Durations as pandas writes them, such as 2 days 04:00:00."""
    if not _DURATION.fullmatch(text[text.first_valid_index()]):
        return None
    try:
        return pd.to_timedelta(text.astype(object)).dt.total_seconds()
    except (ValueError, OverflowError):
        return None


def looks_like_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def number_styles(texts: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Which texts are numbers with a decimal point, and which with a decimal comma."""
    bare = _bare(_quickest(texts))
    has_digit = bare.str.match(r"[+-]?[.,]?\d").to_numpy(bool)
    point, comma = (bare.str.fullmatch(style).to_numpy(bool) for style in (_POINT, _COMMA))
    return point & has_digit, comma & has_digit


def decimal_evidence(point: np.ndarray, comma: np.ndarray) -> set[str]:
    """The marks that some cell can only be read with, given `number_styles`."""
    return {mark for mark, only in [(".", point & ~comma), (",", comma & ~point)] if only.any()}


def parse_numbers(texts: pd.Series, name: str, given: str | None, usual: str | None) -> np.ndarray:
    """`given` is the user's decimal mark, and `usual` the one that the rest of the table shows."""
    point, comma = number_styles(texts)
    bare, evidence = _bare(_quickest(texts)), decimal_evidence(point, comma)
    mark = given or (evidence.pop() if len(evidence) == 1 else usual)
    grouped = bare.str.contains("[.,]").to_numpy(bool)
    # When every value has the mark, either reading gives the same order and the same bins.
    if mark is None and not evidence and grouped.any() and not grouped.all():
        raise InputError(
            f"column {name!r}, line {texts.index[grouped][0]}: {texts[grouped].iloc[0]!r} could be "
            "a decimal or thousands; say which mark is decimal with --decimal . or --decimal ,"
        )
    mark = mark or ("," if bare.str.contains(",").any() and not evidence else ".")
    fits = point if mark == "." else comma
    if not fits.all():
        raise InputError(
            f"column {name!r}, line {texts.index[~fits][0]}: {texts[~fits].iloc[0]!r} is not a "
            f"number with {mark!r} as its decimal mark; mend the cell, or change --decimal"
        )
    plain = bare.str.replace("," if mark == "." else ".", "", regex=False).str.replace(",", ".")
    is_ascii = "".join(plain).isascii()  # only Python reads other scripts' digits, and slowly
    numbers = (plain.astype("float64[pyarrow]") if is_ascii else plain.map(float)).to_numpy(float)
    percent = texts.str.contains("%", regex=False).to_numpy(bool)
    if percent.any() and (shares := ~percent & (numbers > 0) & (numbers < 1)).any():
        raise InputError(
            f"column {name!r}, line {texts.index[shares][0]}: {texts[shares].iloc[0]!r} is among "
            f"percentages such as {texts[percent].iloc[0]!r}; write them all one way"
        )
    return numbers


def _quickest(texts: pd.Series) -> pd.Series:
    """Arrow compiles a pattern anew for each call, which only a long column repays."""
    return texts.astype(object) if len(texts) < 300 and all(map(str.isascii, texts)) else texts


def _bare(texts: pd.Series) -> pd.Series:
    if not texts.str.contains(r"[^\d.,-]|-$").any():  # the usual case, and much the quickest
        return texts
    signed = texts.str.replace(_ORNAMENTS, "", regex=True).str.replace("−", "-")
    return signed.str.replace(r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2", regex=True).str.lstrip("+")
