"""Run the real workflow in a scratch folder."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).resolve().parents[1]
BLANKETBENCH = str(Path(sys.executable).with_name("blanketbench"))
QUICK = ["--configfile", "config/quick.yaml"]
TIMED = ("summary.md", "summary.tex", "tables.tex")  # they print the seconds of summary.tsv

# The least that still has a choice of everything.
TINY = {
    "resamples": 20,
    "learners": {
        "k2ga-small": {"generations": 2, "population": 3},
        "k2ga-large": {"generations": 4, "population": 5},
    },
    "mbr": {"datasets": ["zoo", "sonar"], "parents": [1], "queries": 2, "folds": 1, "seeds": 1},
    "ranking": {"systems": ["linear"], "variables": [6], "noise": [0.1], "instances": 1}
    | {"rows": 30, "rankers": ["lr", "additive"]},
}


def blanketbench(folder, *arguments, program=BLANKETBENCH, status=0, **environment):
    done = subprocess.run(
        [program, *map(str, arguments)],
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=1500,
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done


def with_config(folder, config):
    (folder / "given.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return ["--configfile", "given.yaml"]


def planned_jobs(output):
    """Each job of a dry run, by its log's path, which spells its rule and wildcards."""
    return set(re.findall(r"^ +log: logs/(.+)\.log$", output, re.MULTILINE))


def result_tables(folder):
    paths = [
        path for path in (folder / "results").rglob("*") if path.suffix in (".tsv", ".md", ".tex")
    ]
    timed = [folder / "results/benchmark" / name for name in TIMED]
    paths = [path for path in paths if path not in timed]
    return {str(path.relative_to(folder)): _without_timings(path.read_bytes()) for path in paths}


def _without_timings(content):
    """Some tables are there to report seconds."""
    header, *rows = content.split(b"\n")
    lines = [header, *(row for row in rows if b"\tseconds\t" not in row)]
    kept = [n for n, name in enumerate(lines[0].split(b"\t")) if b"seconds" not in name]
    if b"seconds" not in header:
        return b"\n".join(lines)
    return [[line.split(b"\t")[n] for n in kept] for line in lines if line]
