"""Decide what each column is: categories, real numbers, or something to set aside."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from blanketbench.checks.warning import flag
from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.errors import InputError
from blanketbench.reading import cells
from blanketbench.reading.identifiers import (
    ID_NAME,
    numbered_as_code,
    numbered_ids,
    written_as_code,
)
from blanketbench.reading.options import Reading
from blanketbench.reading.sources.grid import as_text

USED = ("categorical", "continuous")
MOST_CATEGORIES, FEWEST_VALUES = 50, 20
TICKS = {"x", "yes", "y", "true", "checked", "selected", "on", "✓", "✔", "1", "ja"}
MOST_STRAYS, LONGEST_STRAY = 10, 40
MIXED_CASE = 0.4  # of the spellings; McDonald, mcdonald and MCDONALD are still one
NOT_TICKED, FEWEST_TICKS = "not ticked", 3
_DATE_NAME = re.compile(r"(^|[\W_])(date|datum|datetime|timestamp)($|[\W_])", re.IGNORECASE)


class Judged(NamedTuple):
    name: str
    kind: str
    values: pd.Series  # numbers or text, missing where the cell is
    note: str = ""
    is_spoilt: bool = False  # it was set aside for a few cells, and is probably wanted
    sides: np.ndarray | None = None  # -1 or 1 where a number is only a limit
    spellings: pd.Series | None = None  # as written, where some were merged


class Facts(NamedTuple):
    """What the format, the layout or the user says of the columns."""

    decimal: str | None = None
    declared: Collection[str] = ()  # their levels are as written
    unreadable: Collection[str] = ()
    unnamed: str | None = None  # the first column, if the header has nothing above it
    is_typed: bool = False


def classify_columns(table: pd.DataFrame, reading: Reading, facts: Facts) -> list[Judged]:
    written = dict(table.items())
    facts = facts._replace(declared=set(facts.declared) - set(reading.continuous))
    as_written = {*facts.declared, *reading.categorical, *reading.exclude}
    plain = {
        name: numbers
        for name, text in written.items()
        if name not in as_written
        and reading.decimal != ","
        and (numbers := cells.plain_numbers(text)) is not None
    }
    written |= {name: as_text(text) for name, text in written.items() if name not in plain}
    usual_words = cells.missing_words(reading)
    given_words = {"", *map(str.lower, reading.na)}  # a declared level may be called NA
    texts = {}
    for name, text in written.items():
        if name not in plain:
            words = (
                usual_words - {"na"} if cells.is_na_a_value(text, facts.is_typed) else usual_words
            )
            words = given_words if name in facts.declared else words | given_words
            texts[name] = text.mask(cells.missing_cells(text, words))
    marks = {"."} if any((numbers % 1 > 0).any() for numbers in plain.values()) else set()
    for text in texts.values():
        point, comma = cells.number_styles(text.dropna().head(2000))
        if (point | comma).sum() > len(point) / 2:
            marks |= cells.decimal_evidence(point, comma)
    facts = facts._replace(decimal=marks.pop() if len(marks) == 1 else facts.decimal)

    columns = []
    for name, text in written.items():
        if name in plain:
            numbers = np.where(
                np.isin(plain[name], cells.numbers_among(reading.na)), np.nan, plain[name]
            )
            columns.append(_judge(name, pd.Series(numbers, text.index), "", reading, facts))
        else:
            columns.append(_with_word_notes(_classify(name, texts[name], reading, facts), text))
    return _with_tick_boxes(columns, written)


def _classify(name: str, text: pd.Series, reading: Reading, facts: Facts) -> Judged:
    if name in reading.exclude:
        return Judged(name, "excluded", text, "set aside by --exclude")
    if name in facts.unreadable:
        return Judged(name, "text", text, "set aside: its cells hold bytes or lists")
    distinct = text.dropna().drop_duplicates()
    if name in reading.categorical and len(distinct) > 1:
        return Judged(name, "categorical", text, "as written, by --categorical")
    if name in facts.declared and len(distinct) > 1:
        return Judged(name, "categorical", text if name not in reading.order else _words(text)[0])
    if len(distinct) and (seconds := cells.as_seconds(text)) is not None:
        return _judge(name, seconds, "a duration, in seconds", reading, facts)
    if name not in reading.continuous and len(distinct):
        if np.mean([cells.looks_like_date(one) for one in distinct.head(200)]) > 0.8:
            return Judged(name, "date", text, "set aside: dates or times (--categorical keeps it)")
        if reason := written_as_code(distinct, text.count()):
            return Judged(name, "identifier", text, f"set aside: {reason} (--continuous keeps it)")
    if distinct.empty or (
        name not in reading.continuous and _is_nearly_empty(text.count(), len(text))
    ):
        return _judge(name, text, "", reading, facts)
    try:
        numbers = _numbers(name, text, distinct, reading, facts.decimal)
    except _StrayCell as stray:
        if name in reading.continuous:
            raise InputError(f"column {name!r} is read as numbers, but {stray}") from None
        return Judged(name, "text", text, f"set aside: it has numbers, but {stray}", True)
    values, note, sides = numbers or (*_words(text), None)
    judged = _judge(name, values, note, reading, facts)._replace(sides=sides)
    judged = judged._replace(spellings=text) if note and not numbers else judged
    return judged._replace(values=text) if judged.kind == "identifier" and not numbers else judged


def _is_nearly_empty(known: int, rows: int) -> bool:
    return known < min(FEWEST_VALUES, rows / 10)


def _judge(name: str, values: pd.Series, note: str, reading: Reading, facts: Facts) -> Judged:
    is_number, forced = values.dtype.kind == "f", name in reading.continuous
    known = values.to_numpy()[~pd.isna(values.array)] if is_number else values.dropna()
    if not len(known):
        return Judged(name, "empty", values, "set aside: every value is missing")
    if not forced and _is_nearly_empty(len(known), len(values)):
        reason = f"only {len(known)} rows have a value (--categorical or --continuous keeps it)"
        return Judged(name, "empty", values, f"set aside: {reason}")
    if known.min() == known.max():
        gaps = '; if its empty cells mean "no", fill them in' if len(known) < len(values) else ""
        return Judged(name, "constant", values, f"set aside: it never varies{gaps}")
    if forced:
        return Judged(name, "continuous", values, "by --continuous")
    is_unnamed = name == facts.unnamed
    judged = (
        _judge_numbers(name, known, is_unnamed)
        if is_number
        else _judge_words(known, len(values), is_unnamed)
    )
    kind, reason = judged
    return Judged(name, kind, values, f"set aside: {reason}" if reason else note)


class _StrayCell(Exception):
    """A word among measurements."""


def _numbers(
    name: str, text: pd.Series, distinct: pd.Series, reading: Reading, usual: str | None
) -> tuple[pd.Series, str, np.ndarray | None] | None:
    dashes = distinct.str.lower().isin(cells.MISSING_NUMBER - {*map(str.lower, reading.not_na)})
    bare, sides = cells.without_limits(distinct)
    if np.sum(sides == 0) > MOST_NUMBERED_CATEGORIES:  # among a few numbers, they are categories
        distinct = bare
    distinct, unit = cells.without_unit(distinct)
    numeric = np.logical_or(*cells.number_styles(distinct))
    places = pd.factorize(text)[0]  # in `distinct`, or -1 where missing
    is_measurement = numeric.sum() > 10 and numeric[places[places >= 0]].mean() > 0.5
    strays = distinct[~numeric & ~dashes]
    if len(strays) and (
        name in reading.continuous or (is_measurement and not ID_NAME.search(name))
    ):
        cure = " ".join(flag("na", word[:LONGEST_STRAY]) for word in strays.head(MOST_STRAYS))
        raise _StrayCell(
            f"line {strays.index[0]} has {strays.iloc[0][:LONGEST_STRAY]!r}; mend it, or mark it "
            f"missing with {cure}"
        )
    # Among a few numbers, "none" or a dash could as well be a category.
    if len(strays) or (dashes.any() and not is_measurement and name not in reading.continuous):
        return None
    parsed = np.full(len(distinct) + 1, np.nan)
    parsed[:-1][numeric] = cells.parse_numbers(distinct[numeric], name, reading.decimal, usual)
    parsed[np.isinf(parsed) | np.isin(parsed, cells.numbers_among(reading.na))] = np.nan
    notes = [f"{dash!r} counts as missing" for dash in distinct[dashes].head(1)]
    if unit:
        notes.append(f"in {unit}")
    if not (reading.decimal or usual) and distinct.str.fullmatch(r"[1-9]\d{0,2},\d{3}").all():
        notes.append("the comma is read as a decimal mark (--decimal overrules)")
    if sides.any():
        notes.append(f"{text[distinct.index[sides != 0][0]]!r} counts as its limit")
    by_row = np.append(sides, 0)[places] if sides.any() else None
    return pd.Series(parsed[places], text.index), "; ".join(notes), by_row


def _with_tick_boxes(columns: list[Judged], written: dict[str, pd.Series]) -> list[Judged]:
    """One word or nothing. It is a tick, or names its own column, or has others like it beside."""
    words = {}
    for column in (column for column in columns if column.kind in ("constant", "empty")):
        written[column.name] = as_text(written[column.name])
        counts = written[column.name].value_counts()
        is_roomy = counts.get("", 0) >= len(column.values) / 10
        if len(counts) == 2 and is_roomy and column.values.count() >= FEWEST_TICKS:
            words[column.name] = counts.drop("").index[0]
    patterns = {written[name].eq("").to_numpy(bool).tobytes() for name in words}

    def ticked(column: Judged) -> Judged:
        word, text = words[column.name], written[column.name]
        is_named = word.lower() in TICKS or word.lower() in column.name.lower()
        if not (is_named or (len(patterns) > 1 and not word[0].isdigit())):
            return column
        note = "a tick box: an empty cell counts as not ticked"
        return Judged(column.name, "categorical", text.replace("", NOT_TICKED), note)

    return [ticked(column) if column.name in words else column for column in columns]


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
        notes.append(f"{words.iloc[0]!r} is a category beside the numbers (--na makes it missing)")
    return column._replace(note="; ".join(filter(None, notes)))


def _words(text: pd.Series) -> tuple[pd.Series, str]:
    """Spellings that differ in case, spacing, Unicode form or a last full stop are one category."""
    counts = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    keys = counts.index.str.normalize("NFKC").str.lower().str.replace(r"\s+", " ", regex=True)
    commonest = counts.index.to_series().groupby(keys.str.removesuffix(".")).transform("first")
    if commonest.nunique() == len(counts):
        return text, ""
    if commonest.nunique() == 1 and keys.str.len().max() <= 3:  # as AA, Aa and aa are
        one, other = counts.index[:2]
        note = f"{one!r} and {other!r} stay apart, like genotypes (if they are one, --exclude it)"
        return text, note
    if _differ_by_case(text, commonest):
        return text, ""
    merged = text.map(commonest).astype(text.dtype)
    line = (merged != text).fillna(False).idxmax()
    return merged, f"{text[line]!r} is read as {merged[line]!r} (--categorical keeps them apart)"


def _differ_by_case(text: pd.Series, commonest: pd.Series) -> bool:
    """Nobody mistypes a word as aBc, or half of the a1s as A1."""
    merged = commonest.index[commonest.duplicated(keep=False).to_numpy()]
    if np.mean(merged.str.fullmatch(r"\S*[a-z]\d*[A-Z]\S*")) > MIXED_CASE:
        return True
    are_codes = (
        merged.str.fullmatch(r"\S*\d\S*").all() and len(commonest) > MOST_NUMBERED_CATEGORIES
    )
    return bool(are_codes and numbered_ids(text).max() + 1 == len(commonest))


def _judge_numbers(name: str, known: np.ndarray, is_unnamed: bool) -> tuple[str, str]:
    is_few = len(np.unique(known)) <= MOST_NUMBERED_CATEGORIES and (known % 1 == 0).all()
    if _DATE_NAME.search(name) and not is_few:
        return "date", "named as a date (--continuous keeps it)"
    if reason := numbered_as_code(name, known, is_unnamed):
        return "identifier", f"{reason} (--continuous keeps it)"
    return "categorical" if is_few else "continuous", ""


def _judge_words(known: pd.Series, rows: int, is_unnamed: bool) -> tuple[str, str]:
    distinct = known.drop_duplicates()
    wordy = distinct.head(500).str.count(r"\s+").mean() >= 3
    sparse = len(known) < rows / 2 and len(distinct) >= 5
    many = len(distinct) > min(MOST_CATEGORIES, max(10, len(known) / 2))
    reason = f"{len(distinct):,} different values (--categorical keeps it)"
    if wordy and (many or sparse):
        return "text", f"free text, {reason}"
    if many or len(distinct) == rows >= (2 if is_unnamed else 10):
        return "identifier", f"names or codes, {reason}"
    return "categorical", ""
