"""The compiled part of a Gaussian process's likelihood: its kernel matrix, and that one's inverse.

At a few hundred rows, LAPACK's three steps to an inverse take twice as long as one blocked sweep
(Goodnight, 1979). Matrices are square, padded to whole tiles, and filled below the diagonal.
"""

import math
from typing import Any

import numpy as np

from blanketbench.core.compiled import entry_point_in_place, inlined, over_rows, spliced
from blanketbench.core.lanes import less_product, load, repeat, store
from blanketbench.core.reference import borrowed

TILE_ROWS, TILE_COLUMNS = 4, 12  # twelve registers of sums, which leaves four for their factors
PANEL_ROWS = 24
LEAST_EXPONENT = -60.0  # keeps denormal numbers, which are very slow, out of a factorisation
LN_2, ROUNDER = math.log(2), 1.5 * 2**52  # added to a number, it leaves it whole in the last bits
FRACTION_BITS, EXPONENT_BIAS = 52, 1023
EXP_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))


def padded_size(rows: int) -> int:
    """With room for the target, as one more row."""
    return -(-(rows + 1) // TILE_COLUMNS) * TILE_COLUMNS


@entry_point_in_place
def exponentiate(exponents: np.ndarray) -> None:
    """NumPy's own `exp` is vectorised only on some processors."""
    for cell in range(len(exponents)):
        exponents[cell] = _exp(exponents[cell])


@entry_point_in_place
def weigh_kernel(
    products: np.ndarray,
    offsets: np.ndarray,
    noise: float,
    target: np.ndarray,
    swept: np.ndarray,
    panel: np.ndarray,
    totals: np.ndarray,
) -> tuple[float, float]:
    """The signal kernel S is `exp(products[i, j] + offsets[i] + offsets[j])`, and K adds the noise.

    With a = K⁻¹y, `products` becomes S ∘ (K⁻¹ - aaᵀ) with half its diagonal, and `totals` the whole
    of its rows' sums. Returns yᵀa + log |K|, which is NaN if K is singular, and tr(K⁻¹ - aaᵀ).
    """
    products, swept, panel = borrowed((products, swept, panel))
    rows = len(target)
    for row in range(len(swept)):
        for column in range(min(row + TILE_COLUMNS, len(swept))):
            swept[row, column] = 0.0
    for row in range(rows):
        signal, noisy, offset = products[row], swept[row], offsets[row]
        for column in range(row + 1):
            signal[column] = noisy[column] = _exp(signal[column] + offset + offsets[column])
        noisy[row] += noise
        swept[rows, row] = target[row]
    log_determinant = 0.0
    for start in range(0, rows, PANEL_ROWS):
        own = panel[: min(PANEL_ROWS, rows - start)]
        _take_panel(swept, start, own)
        log_determinant += _whiten(own, start)
        _subtract_products(swept, own)

    trace, dual = 0.0, swept[rows]
    for row in range(rows):
        weighted, less_inverse, own_dual, total = products[row], swept[row], dual[row], 0.0
        trace -= less_inverse[row] + own_dual**2
        weighted[row], totals[row] = weighted[row] / 2, 0.0
        for column in range(row + 1):
            cell = -weighted[column] * (less_inverse[column] + own_dual * dual[column])
            weighted[column] = cell
            totals[column] += cell
            total += cell
        totals[row] += total
    return log_determinant - swept[rows, rows], trace


@over_rows
def _take_panel(matrix: np.ndarray, start: int, panel: np.ndarray) -> None:
    """Move whole rows of the symmetric matrix, from `start` on, and leave zeros."""
    for place in range(len(panel)):
        row, taken = matrix[start + place], panel[place]
        for column in range(start + place + 1):
            taken[column], row[column] = row[column], 0.0
        for later in range(place + 1, len(panel)):
            taken[start + later] = matrix[start + later, start + place]
    for below in range(start + len(panel), len(matrix)):
        cells = matrix[below, start:]
        for place in range(len(panel)):
            panel[place, below], cells[place] = cells[place], 0.0


@over_rows
def _whiten(panel: np.ndarray, start: int) -> float:
    """Multiply by L⁻¹, where LLᵀ is the panel's own square, and put -L⁻¹ in that one's place.

    Returns the square's log determinant.
    """
    log_determinant, size = 0.0, panel.shape[1]
    for place in range(len(panel)):
        row, own = panel[place], start + place
        for earlier in range(place):
            row[start + earlier] = 0.0
        for column in range(0, size, TILE_COLUMNS):
            cells = _load_strip(panel, place * size + column)
            for earlier in range(place):
                link = repeat(panel, panel[earlier, np.uint64(own)])
                cells = _less(cells, link, _load_strip(panel, earlier * size + column))
            _store_strip(panel, place * size + column, cells)
        shrink = 1 / np.sqrt(row[own])
        log_determinant += np.log(row[own])
        row[own] = -1.0
        for column in range(size):
            row[column] *= shrink
        for earlier in range(place):
            panel[earlier, own] = 0.0
    return log_determinant


@over_rows
def _subtract_products(matrix: np.ndarray, panel: np.ndarray) -> None:
    """`matrix -= panel.T @ panel`, in each tile that reaches the diagonal or lies below it."""
    size = len(matrix)
    for column in range(0, size, TILE_COLUMNS):
        for row in range(column, size, TILE_ROWS):
            at = row * size + column
            a, b = _load_strip(matrix, at), _load_strip(matrix, at + size)
            c, d = _load_strip(matrix, at + 2 * size), _load_strip(matrix, at + 3 * size)
            for place in range(len(panel)):
                left, right = panel[place, row:], _load_strip(panel, place * size + column)
                a = _less(a, repeat(panel, left[0]), right)
                b = _less(b, repeat(panel, left[1]), right)
                c = _less(c, repeat(panel, left[2]), right)
                d = _less(d, repeat(panel, left[3]), right)
            _store_strip(matrix, at, a)
            _store_strip(matrix, at + size, b)
            _store_strip(matrix, at + 2 * size, c)
            _store_strip(matrix, at + 3 * size, d)


@inlined
def _load_strip(matrix: np.ndarray, at: int) -> Any:
    return load(matrix, at), load(matrix, at + 4), load(matrix, at + 8)


@inlined
def _store_strip(matrix: np.ndarray, at: int, strip: Any) -> None:
    store(matrix, at, strip[0])
    store(matrix, at + 4, strip[1])
    store(matrix, at + 8, strip[2])


@inlined
def _less(strip: Any, factor: Any, other: Any) -> Any:
    return (
        less_product(strip[0], factor, other[0]),
        less_product(strip[1], factor, other[1]),
        less_product(strip[2], factor, other[2]),
    )


@spliced
def _exp(exponent: float) -> float:
    exponent = exponent if exponent > LEAST_EXPONENT else LEAST_EXPONENT
    doublings = np.rint(exponent / LN_2)
    rest, total = exponent - doublings * LN_2, 0.0
    for coefficient in EXP_SERIES:
        total = total * rest + coefficient
    bits = (np.float64(doublings + ROUNDER).view(np.int64) + EXPONENT_BIAS) << FRACTION_BITS
    return total * np.int64(bits).view(np.float64)
