"""Headers of two lines, and the names that columns get."""

import re

import numpy as np
import pandas as pd

from blanketbench.reading.cells import number_styles
from blanketbench.reading.sources.grid import TEXT, check_size, is_numbers

PLACEHOLDERS = ("response", "open-ended response")  # under a question that has no parts


def is_split_header(rows: pd.DataFrame) -> bool:
    """Questions on one line, each spanning its parts on the next."""
    upper, lower = (rows.fillna("").iloc[place] for place in (0, 1))
    if rows.index[1] - rows.index[0] > 1 or upper.ne("").sum() < 2 or lower.ne("").sum() < 2:
        return False
    spans = (upper.eq("") & lower.ne("") & (upper.ne("").astype(int).cumsum() > 0)).any()
    parts = lower[lower.ne("")].str.lower()
    is_incomplete = (upper.ne("") & lower.eq("")).any() or parts.duplicated().any()
    is_words = not np.logical_or(*number_styles(parts)).all()
    return bool(is_words and (parts.isin(PLACEHOLDERS).any() or (spans and is_incomplete)))


def joined_header(upper: pd.Series, lower: pd.Series) -> pd.Series:
    names, question = [], ""
    for above, part in zip(upper.fillna(""), lower.fillna(""), strict=True):
        question = above or (question if part else "")
        is_placeholder = question and part.lower() in PLACEHOLDERS
        names.append(": ".join(filter(None, [question, "" if is_placeholder else part])))
    return pd.Series(names, upper.index)


def is_dashes(row: pd.Series) -> bool:
    """A rule under the header, or a line of units where no column has one."""
    return len(row) > 1 and all(re.fullmatch(r"[-–—=]*", text) for text in row.dropna())


def counts_states(body: pd.DataFrame) -> bool:
    """Benchpress's first row: how many states each column has, which are numbered from 0."""
    if len(body) <= 5 or not all(re.fullmatch(r"[1-9]\d?", text) for text in body.iloc[0]):
        return False
    numbers = body.head(2000).apply(pd.to_numeric, errors="coerce").astype(float)
    counts, rest = numbers.iloc[0], numbers.iloc[1:]
    return bool(
        (rest.max() < counts).all()
        and (rest.max() == counts - 1).mean() > 0.7
        and rest.min().min() == 0
    )


def named(body: pd.DataFrame, given: list[str], notes: list[str]) -> pd.DataFrame:
    check_size(*body.shape)
    names: list[str] = []
    for position, text in enumerate(given, 1):
        name = base = " ".join(re.sub(r"[\x00-\x1f]", " ", text).split()) or f"column_{position}"
        copy = 1
        while name in names or (name != base and name in given):
            copy += 1
            name = f"{base} ({copy})"
        if name != base:
            notes.append(f"The name {base!r} is used again; column {position} is called {name!r}.")
        names.append(name)
    texts = (c.array if is_numbers(c) else pd.array(c.array, TEXT) for _, c in body.items())
    return pd.DataFrame(dict(zip(names, texts, strict=True)), body.index, copy=False)
