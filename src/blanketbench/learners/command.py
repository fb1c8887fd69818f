"""An outside program as a learner: it reads a CSV table and writes a CSV edge list."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from blanketbench.learners.interface import Edges, LearnerError

SHOWN_LINES = 6


def run_command(frame: pd.DataFrame, seed: int, command: str) -> Edges:
    """`{table}`, `{edges}` and `{seed}` are filled in; no shell ever sees the command."""
    with tempfile.TemporaryDirectory() as folder:
        table, edges = Path(folder, "table.csv"), Path(folder, "edges.csv")
        frame.to_csv(table, index=False)
        values = {"table": str(table), "edges": str(edges), "seed": str(seed)}
        words = [
            re.sub(r"\{(table|edges|seed)\}", lambda match: values[match[1]], word)
            for word in shlex.split(command)
        ]
        if not shutil.which(words[0]):
            raise LearnerError("not-installed", f"there is no program {words[0]} to run")
        done = subprocess.run(words, capture_output=True, text=True, errors="replace")
        if done.returncode or not edges.exists():
            print(done.stderr, file=sys.stderr)  # whole, for the log
            # R's last line only says that it halted.
            last_lines = done.stderr.strip().splitlines()[-SHOWN_LINES:]
            said = " ".join(" ".join(last_lines).split())[-500:] or "it wrote no edge list"
            raise LearnerError("crashed", f"{words[0]} ended with status {done.returncode}: {said}")
        with edges.open(newline="", encoding="utf-8-sig") as file:
            rows = [tuple(row) for row in csv.reader(file) if row]
    if rows and rows[0] in (("source", "target"), ("from", "to")):
        del rows[0]
    return rows  # type: ignore[return-value]  # their length is checked with any learner's
