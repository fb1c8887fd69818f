"""Say how a result table differs from its reference."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.tsv import read_tsv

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


def compare(results: list[Path], references: list[str], report: Path) -> None:
    """A difference is a finding, not a failure: the job succeeds and says what differs."""
    lines, differing = [], 0
    for ours, reference in zip(results, map(Path, references), strict=True):
        if ours.suffix == ".json":
            found = _changed_keys(*(json.loads(path.read_bytes()) for path in (ours, reference)))
        else:
            found = describe_differences(read_tsv(ours), read_tsv(reference))
            differing += bool(found)
        lines.append(f"{'differs' if found else 'same'}: {ours.parent.name}/{ours.name}")
        lines += [f"  {line}" for line in found]
    tables = sum(path.suffix == ".tsv" for path in results)
    lines.append(f"{differing} of {tables} tables differ from the reference")
    report.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _changed_keys(ours: dict[str, Any], reference: dict[str, Any], prefix: str = "") -> list[str]:
    lines = []
    for key in sorted(ours.keys() | reference.keys()):
        here, there = ours.get(key), reference.get(key)
        if key == "sha256" and here and there:
            changed = sum(here.get(name) != there.get(name) for name in here.keys() | there.keys())
            if changed:
                lines.append(f"{changed} data files differ, or are on one side only")
        elif isinstance(here, dict) and isinstance(there, dict):
            lines += _changed_keys(here, there, f"{prefix}{key}.")
        elif here != there:
            lines.append(f"{prefix}{key} is {here}; the reference has {there}")
    return lines


def store(results: list[Path], copies: list[Path]) -> None:
    for result, copy in zip(results, copies, strict=True):
        shutil.copyfile(result, copy)
