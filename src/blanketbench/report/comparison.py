"""Say how a result table differs from its reference."""

import numpy as np
import pandas as pd

NUMERIC_KEYS = {"parents", "variables", "noise", "instance", "rows", "repeat", "strength", "bin"}
TOLERANCE = 1e-9


def describe_differences(ours: pd.DataFrame, reference: pd.DataFrame) -> list[str]:
    """Rows are matched by their keys, so their order is no difference. Timings are ignored."""
    if set(ours) != set(reference):
        return [f"columns on one side only: {', '.join(sorted(set(ours) ^ set(reference)))}"]
    numeric = reference.select_dtypes("number").columns
    keys = [name for name in reference if name in NUMERIC_KEYS or name not in numeric]
    ours, reference = ours.set_index(keys), reference.set_index(keys)
    lines = []
    for side, extra in [
        ("this run", ours.index.difference(reference.index)),
        ("the reference", reference.index.difference(ours.index)),
    ]:
        if len(extra):
            lines.append(f"{len(extra)} rows only in {side}, such as {_name(extra[0])}")
    ours, reference = ours.align(reference, join="inner")
    for column in reference.columns.drop(list(reference.filter(regex="seconds"))):
        here, there = ours[column].to_numpy(float), reference[column].to_numpy(float)
        changed = ~np.isclose(here, there, rtol=0, atol=TOLERANCE, equal_nan=True)
        if changed.any():
            worst = np.argmax(np.where(changed, np.abs(here - there), 0))
            lines.append(
                f"{column}: {changed.sum()} of {len(here)} rows differ, most at "
                f"{_name(ours.index[worst])}: {here[worst]:g} against {there[worst]:g}"
            )
    return lines


def _name(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)
