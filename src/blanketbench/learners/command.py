"""An outside program as a learner: it reads a CSV table and writes a CSV edge list."""

import csv
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.learners.failure import LearnerError

SHOWN_LINES, KEPT_BYTES = 6, 2**16  # of a program's errors: in its status, and in the log
MOST_BYTES_OF_EDGES = 10**8  # every pair of 1,000 columns, at 100 bytes each


def run_command(
    frame: pd.DataFrame, seed: int, command: str, variables: Mapping[str, str] = os.environ
) -> list[Any]:
    """`{table}`, `{edges}` and `{seed}` are filled in; no shell ever sees the command."""
    with tempfile.TemporaryDirectory() as folder:
        table, edges = Path(folder, "table.csv"), Path(folder, "edges.csv")
        frame.to_csv(table, index=False)
        values = {"table": str(table), "edges": str(edges), "seed": str(seed)}
        words = [
            re.sub(r"\{(table|edges|seed)\}", lambda match: values[match[1]], word)
            for word in shlex.split(command)
        ]
        run_program(words, edges, variables)
        with edges.open(newline="", encoding="utf-8-sig") as file:
            rows = [tuple(row) for row in csv.reader(file) if row]
    if rows and rows[0][:2] in (("source", "target"), ("from", "to")):
        del rows[0]
    return [(*row[:2], *map(_score, row[2:])) for row in rows]  # checked as any learner's are


def run_program(words: list[str], edges: Path, variables: Mapping[str, str]) -> None:
    """It must write the file `edges`."""
    if not shutil.which(words[0]):
        raise LearnerError("not-installed", f"there is no program {words[0]} to run")
    status, errors = _run(words, variables)
    if status or not edges.exists():
        print(errors, file=sys.stderr)  # for the log
        # R's last line only says that it halted.
        last_lines = errors.strip().splitlines()[-SHOWN_LINES:]
        said = " ".join(" ".join(last_lines).split())[-500:] or "it wrote no edge list"
        raise LearnerError("crashed", f"{words[0]} ended with status {status}: {said}")
    if edges.stat().st_size > MOST_BYTES_OF_EDGES:
        raise LearnerError("invalid", f"{words[0]} wrote far more edges than a graph can have")


def _score(text: str) -> float | str:
    with suppress(ValueError):
        return float(text)
    return text


def _run(words: list[str], variables: Mapping[str, str]) -> tuple[int, str]:
    """Its exit status, and the end of its standard error. It may print without limit."""
    unused, end = subprocess.DEVNULL, b""
    # Python takes its bytecode for fresh after an edit of the same size in the same second.
    variables = {**variables, "PYTHONDONTWRITEBYTECODE": "1"}
    with subprocess.Popen(
        words, stdin=unused, stdout=unused, stderr=subprocess.PIPE, env=variables
    ) as program:
        while program.stderr and (chunk := program.stderr.read(KEPT_BYTES)):
            end = (end + chunk)[-KEPT_BYTES:]
    return program.returncode, end.decode(errors="replace")
