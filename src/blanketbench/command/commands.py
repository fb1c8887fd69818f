"""What each subcommand does with its flags. Each imports only what it needs."""

import logging
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

import blanketbench
from blanketbench.core.errors import InputError


def effect(table: str, outcome: Any = None, exposure: Any = None, **keywords: Any) -> None:
    from blanketbench.report.summary import summarise_effect

    found = blanketbench.effect(table, outcome=outcome, exposure=exposure, **keywords)
    _answer(summarise_effect(found._answers), keywords.get("out"))


def learn(table: str, **keywords: Any) -> None:
    from blanketbench.report.summary import summarise

    _answer(summarise(blanketbench.learn(table, **keywords)._findings), keywords.get("out"))


def ask(folder: str, out: str | None = None, **keywords: Any) -> None:
    from blanketbench.report.summary import summarise

    if not any(keywords.values()):
        raise InputError("there is no question: give --outcome, --set, --dag or --hidden")
    study = blanketbench.load(folder).ask(**keywords)
    study.save(out or folder)
    _answer(summarise(study._findings), out or folder)


def _answer(summary: Any, out: str | None) -> None:
    """With no report to hold the rest, the terminal gets it all."""
    print(f"{summary.brief()}\nReport: {Path(out, 'report.html')}" if out else summary)


def evaluate(table: str, **keywords: Any) -> None:
    if "out" not in keywords:
        raise InputError("--out is required: name a folder for the results")
    from blanketbench.analysis.evaluate import evaluate_announcing
    from blanketbench.report.summary import comparison_lines, summarise

    log = logging.getLogger("blanketbench")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the workers stop too
    announced = []

    def announce(findings: Any) -> None:
        print(summarise(findings).brief(), flush=True)
        log.info("Comparing the learners.")
        announced.append(findings)

    study = evaluate_announcing(announce, table, keywords)
    lines = [] if announced else [summarise(study._findings).brief()]
    lines += [*comparison_lines(study._findings), f"Report: {Path(keywords['out'], 'report.html')}"]
    print(*lines, sep="\n")


def inspect(table: str, **keywords: Any) -> None:
    """The columns as TSV, and the notes on standard error."""
    from blanketbench.analysis.keywords import settings_of
    from blanketbench.core.tsv import tsv_text
    from blanketbench.reading.options import Reading
    from blanketbench.reading.tables import read_table

    read = read_table(table, Reading(**settings_of(keywords, Reading)["reading"]))
    sys.stdout.buffer.write(tsv_text(read.columns).encode())
    sys.stdout.flush()
    warnings = [f"Warning: {warning.message}" for warning in read.warnings]
    print(*read.notes, *warnings, read.extent, sep="\n", file=sys.stderr)


def clean(folder: str, dry_run: bool) -> None:
    from blanketbench.analysis.out_folder import OutFolder
    from blanketbench.pipeline.clean import remove, unused_files
    from blanketbench.pipeline.lock import claimed

    out = OutFolder(Path(folder))
    places = {out.private: out.work, out.path: out.path}  # where each has its lock, and its results
    if not (found := {lock: work for lock, work in places.items() if (work / "results").is_dir()}):
        raise InputError(f"{folder} holds no results: name a workflow's folder, or an --out")
    for lock, work in found.items():
        with claimed(lock):
            files = unused_files(work)
            size = f"{len(files)} files of {sum(f.stat().st_size for f in files) / 1e6:.1f} MB"
            if dry_run:
                print(*sorted(files), f"It would remove {size}.", sep="\n")
            else:
                remove(files)
                shutil.rmtree(out.private / "cache", ignore_errors=True)  # that of format 3
                print(f"Removed {size}.")


def example(name: str) -> None:
    from blanketbench.command.example import write_example

    write_example(name)
