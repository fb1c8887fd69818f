"""Decide what each column is: categories, real numbers, or something to set aside."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.binning import is_real
from blanketbench.errors import InputError
from blanketbench.reading import cells
from blanketbench.reading.options import Reading

USED = ("categorical", "continuous")
MOST_CATEGORIES, FEWEST_VALUES = 50, 20
_ID_NAME = re.compile(
    r"(^|[\W_]|(?-i:[a-z](?=I)))(id|uuid|guid|key|code|nr|no|number|zip|postcode)\.?$"
    r"|^id[\W_]|^(index|row|rownames?|#|unnamed: \d+)$",
    re.IGNORECASE,
)
_DATE_NAME = re.compile(r"(^|[\W_])(date|datum|datetime|timestamp)($|[\W_])", re.IGNORECASE)


class Judged(NamedTuple):
    name: str
    kind: str
    values: pd.Series  # numbers or text, missing where the cell is
    note: str = ""


def classify_columns(
    table: pd.DataFrame, reading: Reading, decimal: str | None, as_written: set[str]
) -> list[Judged]:
    """`as_written` are the columns whose levels the format or the user has declared."""
    as_written = as_written - set(reading.continuous)
    usual_words = cells.missing_words(reading)
    given_words = {"", *map(str.lower, reading.na)}  # a declared level may be called NA
    texts = {
        name: text.mask(text.str.lower().isin(given_words if name in as_written else usual_words))
        for name, text in table.items()
    }
    marks = set()
    for text in texts.values():
        point, comma = cells.number_styles(text.dropna().head(2000))
        if (point | comma).sum() > len(point) / 2:
            marks |= cells.decimal_evidence(point, comma)
    usual = marks.pop() if len(marks) == 1 else decimal
    columns = (
        _classify(name, text, reading, usual, name in as_written) for name, text in texts.items()
    )
    return [_with_word_notes(column, table[column.name]) for column in columns]


def _classify(
    name: str, text: pd.Series, reading: Reading, usual: str | None, is_declared: bool
) -> Judged:
    if name in reading.exclude:
        return Judged(name, "excluded", text, "set aside by --exclude")
    distinct = text.dropna().drop_duplicates()
    if distinct.empty:
        return Judged(name, "empty", text, "set aside: every value is missing")
    forced = name in reading.continuous
    if name in reading.categorical and len(distinct) > 1:
        return Judged(name, "categorical", text, "as written, by --categorical")
    if is_declared and len(distinct) > 1:
        return Judged(name, "categorical", text if name not in reading.order else _words(text)[0])
    if not forced and np.mean([cells.looks_like_date(one) for one in distinct.head(200)]) > 0.8:
        return Judged(name, "date", text, "set aside: dates or times (--categorical keeps it)")
    if not forced and text.count() < min(FEWEST_VALUES, len(text) / 10):
        reason = f"only {text.count()} rows have a value (--categorical or --continuous keeps it)"
        return Judged(name, "empty", text, f"set aside: {reason}")
    values, note = _numbers(name, text, distinct, reading, usual) or _words(text)
    if values.nunique() < 2:
        gaps = '; if its gaps mean "no", fill them in' if values.isna().any() else ""
        return Judged(name, "constant", values, f"set aside: it never varies{gaps}")
    if forced:
        return Judged(name, "continuous", values, "by --continuous")
    judge = _judge_numbers if values.dtype.kind == "f" else _judge_words
    kind, reason = judge(name, values.dropna(), len(values))
    return Judged(name, kind, values, f"set aside: {reason}" if reason else note)


def _numbers(
    name: str, text: pd.Series, distinct: pd.Series, reading: Reading, usual: str | None
) -> tuple[pd.Series, str] | None:
    dashes = distinct.str.lower().isin(cells.MISSING_NUMBER - {*map(str.lower, reading.not_na)})
    distinct, unit = cells.without_unit(distinct)
    numeric = np.logical_or(*cells.number_styles(distinct))
    places = pd.factorize(text)[0]  # in `distinct`, or -1 where missing
    is_measurement = numeric.sum() > 10 and numeric[places[places >= 0]].mean() > 0.5
    strays = distinct[~numeric & ~dashes]
    if len(strays) and (is_measurement or name in reading.continuous) and not _ID_NAME.search(name):
        raise InputError(
            f"column {name!r} is read as numbers, but line {strays.index[0]} has "
            f"{strays.iloc[0]!r}: mend it, mark it missing with --na, or give --categorical or "
            "--exclude for the column"
        )
    # Among a few numbers, "none" or a dash could as well be a category.
    if len(strays) or (dashes.any() and not is_measurement and name not in reading.continuous):
        return None
    parsed = np.full(len(distinct) + 1, np.nan)
    parsed[:-1][numeric] = cells.parse_numbers(distinct[numeric], name, reading.decimal, usual)
    parsed[np.isinf(parsed) | np.isin(parsed, cells.missing_numbers(reading))] = np.nan
    notes = [f"{dash!r} counts as missing" for dash in distinct[dashes].head(1)]
    if unit:
        notes.append(f"in {unit}")
    if not (reading.decimal or usual) and distinct.str.fullmatch(r"[1-9]\d{0,2},\d{3}").all():
        notes.append("the comma is read as a decimal mark (--decimal overrules)")
    return pd.Series(parsed[places], text.index), "; ".join(notes)


def _with_word_notes(column: Judged, written: pd.Series) -> Judged:
    """Point out the words that could be meant otherwise."""
    if column.kind != "categorical" or column.values.dtype.kind == "f":
        return column
    notes, known = [column.note], column.values.dropna()
    for word in written[column.values.isna() & written.str.isalpha()].head(1):
        notes.append(f"{word!r} counts as missing (--not-na keeps it)")
    states = known.drop_duplicates()
    words = states[~np.logical_or(*cells.number_styles(states))]
    if len(words) and known.isin(words).mean() < 0.5:
        notes.append(f"{words.iloc[0]!r} is a state beside the numbers (--na makes it missing)")
    return column._replace(note="; ".join(filter(None, notes)))


def _words(text: pd.Series) -> tuple[pd.Series, str]:
    """Spellings that differ in case, spacing, Unicode form or a last full stop are one category."""
    counts = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    keys = counts.index.str.normalize("NFKC").str.lower().str.replace(r"\s+", " ", regex=True)
    commonest = counts.index.to_series().groupby(keys.str.removesuffix(".")).transform("first")
    if commonest.nunique() in (1, len(counts)):  # AA, Aa and aa differ on purpose
        return text, ""
    merged = text.map(commonest).astype(text.dtype)
    line = (merged != text).fillna(False).idxmax()
    return merged, f"{text[line]!r} is read as {merged[line]!r} (--categorical keeps them apart)"


def _judge_numbers(name: str, known: pd.Series, rows: int) -> tuple[str, str]:
    if not is_real(known):
        return "categorical", ""
    if _DATE_NAME.search(name):
        return "date", "named as a date (--continuous keeps it)"
    if (known % 1 == 0).all():
        distinct, span = known.nunique(), known.max() - known.min() + 1
        if _ID_NAME.search(name):
            return "identifier", "whole numbers named as an identifier (--continuous keeps it)"
        if distinct == len(known) >= max(20, 0.9 * span):
            return "identifier", "it numbers the rows (--continuous keeps it)"
        if name == "column_1" and distinct > 0.8 * len(known) and known.median() >= 10_000:
            return "identifier", "long numbers that rarely repeat (--continuous keeps it)"
    return "continuous", ""


def _judge_words(name: str, known: pd.Series, rows: int) -> tuple[str, str]:
    distinct = known.drop_duplicates()
    wordy = distinct.head(500).str.count(r"\s+").mean() >= 3
    sparse = len(known) < rows / 2 and len(distinct) >= 5
    many = len(distinct) > min(MOST_CATEGORIES, max(10, len(known) / 2))
    reason = f"{len(distinct):,} different values (--categorical keeps it)"
    if wordy and (many or sparse):
        return "text", f"free text, {reason}"
    if many or len(distinct) == rows >= 10:
        return "identifier", f"names or codes, {reason}"
    return "categorical", ""
