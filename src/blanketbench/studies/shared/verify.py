"""Say how a result table differs from its reference."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.files import write_whole
from blanketbench.core.locations import PROJECT
from blanketbench.core.tsv import read_tsv
from blanketbench.studies.spec import study_specs

NUMERIC_KEYS = {"parents", "variables", "noise", "instance", "rows", "repeat", "strength", "bin"}
TOLERANCE, DIFFERENT = 1e-9, "different"


def describe_differences(ours: pd.DataFrame, reference: pd.DataFrame) -> list[str]:
    """Rows are matched by their keys, so their order is no difference. Timings are ignored."""
    if set(ours) != set(reference):
        return [f"columns on one side only: {', '.join(sorted(set(ours) ^ set(reference)))}"]
    ours, reference = _keyed(ours, reference)
    lines = []
    for side, extra in [
        ("this run", ours.index.difference(reference.index)),
        ("the reference", reference.index.difference(ours.index)),
    ]:
        if len(extra):
            lines.append(f"{len(extra)} rows only in {side}, such as {_name(extra[0])}")
    ours, reference = ours.align(reference, join="inner")
    for column in reference:
        here, there = ours[column].to_numpy(float), reference[column].to_numpy(float)
        changed = ~np.isclose(here, there, rtol=0, atol=TOLERANCE, equal_nan=True)
        if changed.any():
            worst = np.argmax(np.where(changed, np.abs(here - there), 0))
            lines.append(
                f"{column}: {changed.sum()} of {len(here)} rows differ, most at "
                f"{_name(ours.index[worst])}: {here[worst]:g} against {there[worst]:g}"
            )
    return lines


def is_within_noise(ours: pd.DataFrame, reference: pd.DataFrame, noise: float) -> bool:
    """Rounding moves some cells a little, either way. A fault moves one far, or many one way."""
    if set(ours) != set(reference) or len(ours) != len(reference):
        return False
    ours, reference = _keyed(ours, reference)
    ours = ours.reindex_like(reference)
    changes = (ours - reference).fillna(0)
    allowed_drift = max(noise / np.sqrt(len(changes)), noise / 20)
    is_small = (changes.abs() <= noise).all(axis=None) and (
        changes.mean().abs() <= allowed_drift
    ).all()
    return bool(is_small and ours.isna().equals(reference.isna()))


def _keyed(ours: pd.DataFrame, reference: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    numeric = reference.select_dtypes("number").columns
    keys = [name for name in reference if name in NUMERIC_KEYS or name not in numeric]
    compared = reference.columns.drop([*keys, *reference.filter(regex="seconds")])
    return ours.set_index(keys)[compared], reference.set_index(keys)[compared]


def _name(key: object) -> str:
    return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def verify(results: list[Path], must_agree: bool) -> None:
    """A difference is a finding, and no failure unless they `must_agree`."""
    report = compare(results, [_reference(PROJECT, path) for path in results])
    write_whole(Path("results/verification.txt"), report.encode())
    print(report, end="")
    if must_agree and report.endswith(f"{DIFFERENT}\n"):
        raise InputError("the tables differ from the reference by more than noise")


def compare(results: list[Path], references: list[Path]) -> str:
    lines, differing, verdict = [], 0, "the same"
    for ours, reference in zip(results, references, strict=True):
        is_noise = False
        if ours.suffix == ".json":
            found = _changed_keys(*(json.loads(path.read_bytes()) for path in (ours, reference)))
        else:
            both = read_tsv(ours), read_tsv(reference)
            found = describe_differences(*both)
            differing += bool(found)
            noise = study_specs()[ours.parent.name].noise.get(ours.name)
            is_noise = noise is not None and is_within_noise(*both, noise)
            if found and verdict != DIFFERENT:
                verdict = "within noise" if is_noise else DIFFERENT
        state = "same" if not found else "within noise" if is_noise else "differs"
        lines.append(f"{state}: {ours.parent.name}/{ours.name}")
        lines += [f"  {line}" for line in found]
    tables = sum(path.suffix == ".tsv" for path in results)
    lines.append(f"{differing} of {tables} tables differ from the reference")
    lines.append(f"Verdict: {verdict}")
    return "\n".join(lines) + "\n"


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


def store(results: list[Path]) -> None:
    for path in results:
        write_whole(_reference(Path(), path), path.read_bytes())


def _reference(project: Path, result: Path) -> Path:
    return project / "results" / "reference" / str(result).rpartition("results/")[2]
