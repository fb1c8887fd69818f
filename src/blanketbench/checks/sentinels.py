"""Numbers, such as -999, that stand for a missing value."""

import re
from collections.abc import Mapping

import numpy as np

from blanketbench.checks.warning import TableWarning, some_of

_CODE = re.compile(r"-?9*9[789]|-?9|-[178]|-?(77+|88+)|-66+|-?99+\.9+")
MOST_CODES = 3  # at one end of a column, as in 97, 98 and 99


def sentinels_in(values: np.ndarray) -> list[float]:
    """The codes that lie far outside a column's other values."""
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found: list[float] = []
    for direction in (1, -1):
        ordered, held = levels[::direction], counts[::direction]
        for size in range(1, min(MOST_CODES, len(levels) - 2) + 1):
            if not _is_code(ordered[size - 1]):
                break
            if _is_apart(ordered[size - 1], held[size - 1], ordered[size:]):
                found += ordered[:size].tolist()
                break
    return found


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.10g}"))


def _is_apart(code: float, count: int, rest: np.ndarray) -> bool:
    """`rest` are the other values, nearest first. Their far end may be a code too."""
    nearest = rest[0]
    farthest = next(
        (value for value in rest[:0:-1] if abs(value) < 10 or not _is_code(value)), nearest
    )
    if 0 < code < nearest < 5 * code:  # the column runs past it, as a blood pressure does
        return False
    if len(rest) > 3 and code > 0 and np.mean(rest % 10 == code % 10) > 0.5:  # as prices end in 9
        return False
    distance, span = abs(code - nearest), abs(farthest - nearest)
    if abs(code) < 10:  # a count or a score could be that by chance
        is_whole = (rest % 1 == 0).all()
        is_possible = (code > 0 and is_whole) or code < 0 <= nearest
        return count >= 3 and is_possible and distance > max(0.7 * span, 2)
    return distance > (span / 2 if count >= 3 else 2 * span) or (code < 0 <= nearest and count >= 3)


def sentinel_warnings(found: Mapping[str, list[float]]) -> list[TableWarning]:
    warnings = []
    for code in sorted({code for codes in found.values() for code in codes}):
        names, text = [name for name, codes in found.items() if code in codes], f"{code:.10g}"
        message = (
            f"{text} in {some_of(names)} looks like a code for a missing value. As a number it "
            f"would make false edges, so the consensus treats it as missing. --na {text} does so "
            f"for every learner, and --not-na {text} keeps it as a value."
        )
        warnings.append(TableWarning("sentinel", names, message))
    return warnings
