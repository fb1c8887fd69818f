"""Tables whose rows are no observations: matrices of correlations, and counts of combinations."""

import re

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.reading.columns import USED, Judged
from blanketbench.reading.options import MOST_COLUMNS
from blanketbench.reading.sources.grid import as_text

SMALLEST_MATRIX, MOST_SLACK = 3, 4  # rows or columns of names, sizes and means around it
_COUNT_NAME = re.compile(
    r"freq(uency|uencies)?|counts?|n|n_?obs|cases|total|anzahl|häufigkeit", re.I
)


def refuse_matrix(cells: pd.DataFrame) -> None:
    """Whole, or only one triangle of it, as Tetrad and many papers write it."""
    if (
        len(cells) > MOST_COLUMNS + 10 * MOST_SLACK
        or len(cells) > 2 * cells.shape[1] + 10 * MOST_SLACK
    ):
        return
    texts = cells.apply(as_text).fillna("").to_numpy(object)
    texts = texts[(texts != "").any(axis=1)]
    flat = pd.Series(texts.ravel()).str.replace(",", ".").str.rstrip("*")
    numbers = pd.to_numeric(flat, errors="coerce").to_numpy(float).reshape(texts.shape)
    numbers = numbers[:, ~np.isnan(numbers).all(axis=0)]
    for skipped in range(min(MOST_SLACK, numbers.shape[1] - SMALLEST_MATRIX + 1)):
        size = numbers.shape[1] - skipped
        for top in range(min(MOST_SLACK + 1, len(numbers) - size + 1)):
            square = numbers[top : top + size, skipped:]
            if len(numbers) - top - size <= MOST_SLACK and _is_covariance(square):
                raise InputError(
                    "this is a correlation matrix or a covariance matrix: give the table that it "
                    "was computed from, with one row for each observation"
                )


def _is_covariance(square: np.ndarray) -> bool:
    whole, diagonal = np.where(np.isnan(square), square.T, square), square.diagonal()
    if np.isnan(whole).any() or (diagonal <= 0).any() or len(np.unique(whole)) <= 2:
        return False
    limits = np.sqrt(diagonal)[:, None] * np.sqrt(diagonal)
    return bool(np.allclose(whole, whole.T, 1e-3) and (np.abs(whole) <= 1.01 * limits).all())


def refuse_frequencies(columns: list[Judged], kept: list[str]) -> None:
    """Each combination of categories stands once, beside a count. `kept` were typed by the user."""
    used = [
        column for column in columns if column.kind in USED or _COUNT_NAME.fullmatch(column.name)
    ]
    for counts in (
        column for column in used if _COUNT_NAME.fullmatch(column.name) and column.name not in kept
    ):
        others = [column for column in used if column is not counts]
        values = counts.values.dropna()
        is_tally = values.dtype.kind == "f" and (values % 1 == 0).all() and values.min() >= 0
        if is_tally and others and all(column.kind == "categorical" for column in others):
            combinations = pd.DataFrame({column.name: column.values for column in others})
            possible = np.prod(combinations.nunique().to_numpy(float))
            # Observations in so few combinations would have repeated one.
            if not combinations.duplicated().any() and len(combinations) ** 2 > 3 * possible:
                raise InputError(
                    f"this is a frequency table: {counts.name!r} counts each combination of the "
                    "other columns. Repeat each row that many times, and delete that column and "
                    f"any row names; or, if it is a measurement, give --continuous {counts.name}"
                )
