"""Run a rule's step: a function that takes its inputs, params and wildcards by name.

As `block` it gets the range from the wildcard `first` to `last`. It returns its one output's
content, or a mapping from each output's name. Bytes and text are written as they are, a data frame
as TSV, and anything else as in `plain.py`.
"""

import inspect
import multiprocessing
import os
import resource
import sys
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.files import write_whole
from blanketbench.core.reads import ledger, watched
from blanketbench.core.tsv import tsv_text
from blanketbench.pipeline import cache
from blanketbench.pipeline.environment import LAST_MISTAKE, collect_rarely
from blanketbench.pipeline.plain import plain_bytes
from blanketbench.pipeline.records import Record, read_record, record_path


def run_job(job: Any) -> None:
    """`job` is the `snakemake` of a script."""
    collect_rarely()
    with Path(job.log[0]).open("wb") as log:
        os.dup2(log.fileno(), 2)
    sys.path.append(str(Path.cwd()))  # for a regressor or learner in the user's own module
    try:
        _make(job) if job.output else _call_step(job)
    except InputError as error:
        write_whole(LAST_MISTAKE, str(error).encode())
        sys.exit(f"error: {error}")
    for child in multiprocessing.active_children():  # its time counts only once it has ended
        child.kill()
        child.join()
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    peak = max(part.ru_maxrss for part in usage) / (2**20 if sys.platform == "darwin" else 2**10)
    busy = sum(part.ru_utime + part.ru_stime for part in usage)
    print(f"{sum(cache.used.values())} of {len(cache.used)} tasks were cached", file=sys.stderr)
    print(f"finished: {busy:.2f} processor seconds, {peak:.0f} MB", file=sys.stderr)


def _make(job: Any) -> None:
    record, outputs = record_path(job.output[0]), list(map(str, job.output))
    if earlier := read_record(record):  # or an answer to an earlier config would stay behind
        for path in map(Path, set(earlier.outputs) - set(outputs)):
            if path.resolve().is_relative_to(record.parent.resolve()):
                path.unlink(missing_ok=True)
    record.unlink(missing_ok=True)
    cache.use(cache.CACHE.absolute())
    with ledger() as reads:
        for path in set(job.input) - {job.input.get("key")}:
            watched(str(path))
        made = _call_step(job)
    for output, content in _contents(dict(job.output.items()), made):
        write_whole(Path(output), _as_bytes(content))
    key, params = Path(job.input.get("key", "")).parent.name, dict(job.params.items())
    write_whole(record, Record(key, params, reads, outputs, sorted(cache.used)).text())


def _call_step(job: Any) -> Any:
    """Every param must be one that the step takes, so that none is set in vain."""
    params = {name: value for name, value in job.params.items() if name != "key"}
    step = resolve_name(f"blanketbench.studies.{params.pop('step')}")
    wildcards = dict(job.wildcards.items())
    if "last" in wildcards:
        wildcards["block"] = range(int(wildcards["first"]), int(wildcards["last"]) + 1)
    for name, parameter in inspect.signature(step).parameters.items():
        if (paths := job.input.get(name)) is not None:
            params[name] = Path(paths) if isinstance(paths, str) else list(map(Path, paths))
        elif name in wildcards:
            params[name] = int(wildcards[name]) if parameter.annotation is int else wildcards[name]
    return step(**params)


def _contents(outputs: dict[str, Any], made: Any) -> Iterator[tuple[str, Any]]:
    for name, paths in outputs.items():
        content = made[name] if len(outputs) > 1 else made
        yield from (
            [(paths, content)] if isinstance(paths, str) else zip(paths, content, strict=True)
        )


def _as_bytes(content: Any) -> bytes:
    content = tsv_text(content) if isinstance(content, pd.DataFrame) else content
    content = content.encode() if isinstance(content, str) else content
    return content if isinstance(content, bytes) else plain_bytes(content)
