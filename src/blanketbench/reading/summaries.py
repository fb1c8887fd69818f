"""Rows that sum up other rows, as spreadsheets add them."""

import re

import numpy as np
import pandas as pd

_WORDS = "totals?|sum|summe|gesamt|average|avg|mean|median|mittelwert|durchschnitt|std\\.? ?dev"
_LABEL = re.compile(rf"(grand |sub-?)?({_WORDS})\.?( \(.*\))?:?", re.IGNORECASE)
FEWEST_SUMMED = 5  # rows; with fewer, a row can equal their sums by chance


def ends_in_summary(cells: pd.DataFrame, typical: pd.DataFrame) -> bool:
    """The last row has a summary's label that is no category, or holds its columns' sums."""
    row = cells.iloc[-1].dropna()
    opening = next(text for text in row if text)
    if _LABEL.fullmatch(opening):
        return bool((typical.drop(row.name, errors="ignore") != opening).all().all())
    totals = _as_numbers(row).dropna()
    if len(totals) < 2 or len(cells) <= FEWEST_SUMMED:
        return False
    columns = ((_as_numbers(cells[place].iloc[:-1]), total) for place, total in totals.items())
    return all(
        np.isclose(above.sum(), total, 1e-3) and above.abs().gt(0).sum() > 1
        for above, total in columns
    )


def subtotals(body: pd.DataFrame) -> np.ndarray:
    """The rows that say "North Total" under a row that says "North"."""
    found = np.zeros(len(body), bool)
    for _, column in body.items():
        group = column.str.replace(rf"(?i) ({_WORDS})$", "", regex=True)
        found |= ((group != column) & (group == column.shift())).fillna(False).to_numpy(bool)
    return found


def _as_numbers(texts: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(texts.astype(object).str.replace(",", "."), errors="coerce")
    return numbers.where(np.isfinite(numbers))
