"""The key of a job whose results are with a storage plugin.

Such a job can leave no record of what it read. So its key is a param, which Snakemake compares
with that of the last run.
"""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from blanketbench.core.digests import digest, file_digest
from blanketbench.core.errors import InputError
from blanketbench.core.locations import PROJECT, TEMPLATES
from blanketbench.core.reads import SIGNATURES
from blanketbench.learners.entry import COMMAND_RUNNER
from blanketbench.pipeline.records import job_key

STARTED = str(time.time_ns())


def stored_key(rule: Any, wildcards: Any) -> str:
    key, params = job_key(rule, wildcards)
    return digest(key, _shipped(), *_signatures(params))


def require_sendable(snakefile: str) -> None:
    """With no shared folder, Snakemake sends a job only the sources below the working folder."""
    if not Path(snakefile).absolute().is_relative_to(Path.cwd()):
        raise InputError(
            "with no shared file system, the Snakefile must lie in the working folder: "
            "run snakemake in a clone"
        )


def _signatures(value: Any, name: str = "") -> Iterator[str]:
    """Of the files that the params name. What a user's code reads is unknown, so it always runs."""
    if isinstance(value, dict):
        yield from (own for key, item in value.items() for own in _signatures(item, key))
    elif isinstance(value, list | tuple):
        yield from (own for item in value for own in _signatures(item, name))
    elif isinstance(value, str) and name in ("function", "regressor"):
        yield "" if value.startswith("blanketbench.") and value != COMMAND_RUNNER else STARTED
    elif isinstance(value, str):
        yield file_digest(value)


@cache
def _shipped() -> str:
    folders = TEMPLATES, PROJECT / "resources", PROJECT / "results" / "reference"
    return digest(*(SIGNATURES["folder"](str(folder)) for folder in folders))
