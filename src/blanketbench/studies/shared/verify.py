import json
import shutil
from pathlib import Path
from typing import Any

from blanketbench.report.comparison import describe_differences
from blanketbench.report.tsv import read_tsv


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
