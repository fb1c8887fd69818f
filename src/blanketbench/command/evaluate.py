"""`blanketbench evaluate`: write a config, run the workflow on it, and publish the results."""

import argparse
import sys
from pathlib import Path
from typing import Any

import yaml

from blanketbench.command.out_folder import OutFolder
from blanketbench.command.progress_bar import run_quietly
from blanketbench.command.study_config import study_config
from blanketbench.data.reading.table import Table
from blanketbench.pipeline.lock import claim

HEADING = """\
# To repeat this study: blanketbench run evaluate --cores all --configfile THIS_FILE
# That writes to results/evaluate/. To update the files beside this one, run `evaluate` again.
"""


def main(options: argparse.Namespace) -> None:
    out = OutFolder(options.out)
    config, table = study_config(options)
    names = _result_names(config["evaluate"])
    out.check_free([*names, "config.yaml"])
    work = out.private / "work"
    work.mkdir(parents=True, exist_ok=True)
    claim(out.private)
    print(*_reading_summary(table), sep="\n", file=sys.stderr)
    del table  # a job reads it again, and it can be large
    settings = (HEADING + yaml.safe_dump(config, sort_keys=False)).encode()
    (work / "config.yaml").write_bytes(settings)
    arguments = ["evaluate", "--configfile", "config.yaml"]
    if options.cores or not options.profile:
        arguments += ["--cores", str(options.cores or "all")]
    if options.profile:
        profile = Path(options.profile)
        arguments += ["--profile", str(profile.absolute() if profile.exists() else profile)]
    run_quietly(arguments, work, out.private / "snakemake.log")
    results = work / "results" / "evaluate"
    out.publish({name: (results / name).read_bytes() for name in names} | {"config.yaml": settings})
    print((results / "verdict.txt").read_text(encoding="utf-8"))
    print(f"Report: {out.path / 'report.html'}")


def _result_names(study: dict[str, Any]) -> list[str]:
    graphs = [f"{name}.tsv" for name in [*study["learners"], "consensus"]]
    graphs += ["consensus.graphml", "consensus.dot"]
    names = ["report.html", "scores.tsv", "network.bif", "network-names.tsv"]
    names += ["rankers.tsv", "interactions.tsv"] * bool(study["rankers"])
    return names + [f"graphs/{name}" for name in graphs]


def _reading_summary(table: Table) -> list[str]:
    aside = table.columns[~table.columns["column"].isin(table.names)]
    lines = [f"Set aside {row.column!r} ({row.kind})." for row in aside.head(10).itertuples()]
    return [*table.notes, *lines, table.extent]
