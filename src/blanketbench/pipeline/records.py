"""Beside a job's first output stands a record of what made it, which says whether it is stale.

Snakemake alone would go by dates and by `.snakemake/`, and knows nothing of imported code.
"""

import json
import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from blanketbench.core.reads import Reads, changed
from blanketbench.pipeline.fingerprint import key_of

KEYS = ".snakemake/keys"


class Record(NamedTuple):
    key: str  # of the rule's params and wildcards, its code, and the libraries' versions
    params: Mapping[str, Any]
    reads: Reads  # its inputs, and every other file that it read
    outputs: Sequence[str]
    entries: Sequence[str]  # of the cache

    def text(self) -> bytes:
        return json.dumps(self._asdict(), indent=1, default=str).encode()


def record_path(first_output: str | Path) -> Path:
    return Path(first_output).with_name(f".{Path(first_output).name}.made.json")


def read_record(path: Path) -> Record | None:
    try:
        return Record(**json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def job_key(rule: Any, wildcards: Any) -> tuple[str, dict[str, Any]]:
    """Of a job of `rules.NAME`; and its params."""
    given = {name: param for name, param in rule.params.items() if name != "key"}
    params = {name: p(wildcards) if callable(p) else p for name, p in given.items()}
    work = json.dumps(
        [sorted(wildcards.items()), params, "blanketbench.pipeline.runner"], default=str
    )
    return key_of(f"blanketbench.studies.{params['step']} {work}"), params


def key_file(rule: Any, wildcards: Any) -> str:
    """An input for the job, which is newer than the outputs only if they are stale."""
    (key, params), output = job_key(rule, wildcards), Path(rule.output[0].format(**wildcards))
    name = f"{KEYS}/{key}/key"  # a folder each, since Snakemake lists a folder only once
    file = Path(str(output).rpartition("results/")[0], name)  # it adds a module's prefix, too
    file.parent.mkdir(parents=True, exist_ok=True)
    if not (why := _why_stale(read_record(record_path(output)), key, params)):
        file.touch()
        os.utime(file, (1, 1))
    else:
        file.write_text(f"{why} ({time.time_ns()})\n")  # new each time, or its checksum clears it
        later = max(time.time(), output.stat().st_mtime + 0.01 if output.exists() else 0)
        os.utime(file, (later, later))
    return name


def _why_stale(record: Record | None, key: str, params: dict[str, Any]) -> str | None:
    if record and record.key != key:
        new = [name for name, value in params.items() if value != record.params.get(name)]
        return f"changed: {', '.join(new) or 'its code, or a library'}"
    return changed(record.reads) if record else "it has no record"
