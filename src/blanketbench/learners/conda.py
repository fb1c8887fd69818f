"""A user's learner in a conda environment of its own."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock
from platformdirs import user_cache_dir

from blanketbench.core.digests import file_digest
from blanketbench.core.reads import note, watched
from blanketbench.learners.command import run_program
from blanketbench.learners.entry import COMMAND_RUNNER, Entry
from blanketbench.learners.failure import LearnerError

CALLER = Path(__file__).with_name("conda_caller.py")
# Or the environment's Python would find our packages, or the user's own.
ISOLATED = {"PYTHONPATH": "", "PYTHONNOUSERSITE": "1"}


def provide(given: str) -> Path:
    """The folder of an environment, which is made if `given` is a file. Its contents are noted."""
    prefix = Path(given).absolute()
    if not prefix.is_dir():
        prefix = Path(user_cache_dir("blanketbench"), "conda", file_digest(watched(given)))
        with FileLock(prefix.with_suffix(".lock")):
            if not (prefix / "finished").exists():
                shutil.rmtree(prefix, ignore_errors=True)
                _conda("env", "create", "--yes", "--prefix", str(prefix), "--file", given)
                (prefix / "finished").touch()
    for folder in (prefix / "conda-meta", *_site_packages(prefix)):
        note("listing", folder)  # its names hold the versions
    return prefix


def versions_in(prefix: Path) -> dict[str, str]:
    of_pip = metadata.distributions(path=list(map(str, _site_packages(prefix))))
    of_conda = (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json"))
    return {one.name.lower(): one.version for one in of_pip} | {
        one["name"]: one["version"] for one in of_conda
    }


@cache
def variables_in(prefix: Path) -> dict[str, str]:
    """As activating it sets them. That takes too long to do for each graph."""
    lines = _conda("run", "--prefix", str(prefix), "env", "-0").split("\0")
    return dict(line.split("=", 1) for line in lines if "=" in line) | ISOLATED


def command_in(prefix: Path, entry: Entry) -> str:
    """With the program's whole path, so that it is the environment's which is judged and run."""
    if entry.function != COMMAND_RUNNER:
        home, _, name = entry.function.rpartition(":")
        if (local := Path(home.partition(".")[0])).is_dir() and not home.endswith(".py"):
            watched(local)
        home = f"{home}.py" if Path(f"{home}.py").is_file() else home
        return shlex.join([str(prefix / "bin" / "python"), str(watched(CALLER)), home, name])
    program, *words = shlex.split(entry.options["command"])
    return shlex.join([shutil.which(program, path=variables_in(prefix)["PATH"]) or program, *words])


def call_function(
    frame: pd.DataFrame, seed: int, command: str, options: Any, variables: dict[str, str]
) -> Any:
    """The table and the result travel as JSON, which no version of pandas reads otherwise."""
    columns = [[name, str(frame[name].dtype), _cells(frame[name])] for name in frame]
    kinds = frame.select_dtypes("category")
    levels = [[n, kinds[n].cat.categories.tolist(), kinds[n].cat.ordered] for n in kinds]
    with tempfile.TemporaryDirectory() as folder:
        asked, answer = Path(folder, "asked.json"), Path(folder, "answer.json")
        asked.write_text(json.dumps([columns, levels, seed, dict(options)]))
        run_program([*shlex.split(command), str(asked), str(answer)], answer, variables)
        result = json.loads(answer.read_bytes())
    return pd.DataFrame(**result) if isinstance(result, dict) else result


def _cells(column: pd.Series) -> list[Any]:
    return column.astype(object).where(column.notna(), None).tolist()


def _site_packages(prefix: Path) -> list[Path]:
    return sorted({path.resolve() for path in prefix.glob("lib/python*/site-packages")})


def _conda(*arguments: str) -> str:
    programs = (os.environ.get("CONDA_EXE"), *map(shutil.which, ("conda", "mamba", "micromamba")))
    if not (program := next(filter(None, programs), None)):
        raise LearnerError("not-installed", "its `conda:` needs conda, mamba or micromamba")
    done = subprocess.run([program, *arguments], capture_output=True, text=True)
    if done.returncode:
        said = " ".join((done.stderr or done.stdout).split())[-500:]
        raise LearnerError("not-installed", f"its conda environment failed: {said}")
    return done.stdout
