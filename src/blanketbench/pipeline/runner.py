"""Run one step for a rule. Outputs appear whole or not at all."""

import resource
import shutil
import sys
import tempfile
from glob import escape
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from blanketbench.core.errors import InputError
from blanketbench.pipeline.environment import collect_rarely

CRASHED = True  # what a step returns if its outputs hold a crash that may not recur
Paths = dict[str, str | list[str]]


def run_job(job: dict[str, Any], files: dict[str, Any]) -> None:
    """Both are as `jobs.py` writes them."""
    collect_rarely()
    try:
        if run_step(job["step"], job["settings"], files["inputs"], files["outputs"]) is CRASHED:
            Path(files["crashes"]).parent.mkdir(parents=True, exist_ok=True)
            with Path(files["crashes"]).open("a") as crashes:
                crashes.write("x")
    except InputError as error:
        sys.exit(f"error: {error}")
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    peak = max(part.ru_maxrss for part in usage) / (2**20 if sys.platform == "darwin" else 2**10)
    busy = sum(part.ru_utime + part.ru_stime for part in usage)
    print(f"finished: {busy:.2f} processor seconds, {peak:.0f} MB", file=sys.stderr)


def run_step(step: str, settings: dict[str, Any], inputs: Paths, outputs: Paths) -> Any:
    first = Path(_listed(next(iter(outputs.values())))[0])
    prefix = f".partial-{first.name}-"
    # Removing a killed job's folder also stops it from finishing, should it still be alive.
    for leftover in first.parent.glob(f"{escape(prefix)}*"):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=first.parent) as folder:
        finals = [path for paths in outputs.values() for path in _listed(paths)]
        drafts = {path: Path(folder, f"{n}-{Path(path).name}") for n, path in enumerate(finals)}
        outcome = resolve_name(f"blanketbench.studies.{step}")(
            **{name: _mapped(paths, Path) for name, paths in inputs.items()},
            **{name: _mapped(paths, drafts.get) for name, paths in outputs.items()},
            **settings,
        )
        for path, draft in drafts.items():
            draft.replace(path)
    return outcome


def _listed(paths: str | list[str]) -> list[str]:
    return [paths] if isinstance(paths, str) else paths


def _mapped(paths: str | list[str], convert: Any) -> Any:
    return convert(paths) if isinstance(paths, str) else [convert(path) for path in paths]
