"""The config that says what `blanketbench evaluate` was asked."""

import argparse
import re
from pathlib import Path
from typing import Any

from blanketbench.command.arguments import reading_of
from blanketbench.command.budget import BUDGETS, plan_study
from blanketbench.data.knowledge import Knowledge
from blanketbench.data.reading.names import column_named
from blanketbench.data.reading.options import Reading
from blanketbench.data.reading.sources import uci_id
from blanketbench.data.reading.study import check_knowledge, read_study
from blanketbench.data.reading.table import Table
from blanketbench.errors import InputError
from blanketbench.pipeline.config import resolve_config, suggest

RESERVED = ("consensus", "recommended", "best-fixed")


def study_config(options: argparse.Namespace) -> tuple[dict[str, Any], Table]:
    """Every mistake that can be found before any job starts is found here."""
    named, own = _learners(options.learner)
    reading = reading_of(options)
    table, _ = read_study(options.table, Reading(**reading), options.truth, {})
    knowledge = _knowledge(options, table)
    study = {
        "table": options.table if uci_id(options.table) else str(Path(options.table).absolute()),
        "truth": options.truth and str(Path(options.truth).absolute()),
        "reading": reading,
        "knowledge": knowledge,
        **plan_study(options.budget, len(table.names), table.values is not None, named),
    }
    study["learners"] = list(dict.fromkeys([*study["learners"], *own, "empty"]))
    config = {"timeout": BUDGETS[options.budget].timeout, "learners": own, "evaluate": study}
    resolve_config(config)
    return config, table


def _knowledge(options: argparse.Namespace, table: Table) -> dict[str, list[list[str]]]:
    columns = table.columns["column"].tolist()
    knowledge = {
        key: [[column_named(name, columns, flag) for name in group] for group in groups]
        for key, flag in zip(Knowledge._fields, ("--require", "--forbid", "--tier"), strict=True)
        if (groups := getattr(options, key))
    }
    check_knowledge(Knowledge(**knowledge), table.names)
    return knowledge


def _learners(given: list[str]) -> tuple[list[str], dict[str, dict[str, str]]]:
    """The names of built-in learners, and catalogue entries for the user's own."""
    known = list(resolve_config({})["learners"])
    named: list[str] = []
    own: dict[str, dict[str, str]] = {}
    for text in dict.fromkeys(given):
        file, _, function = text.rpartition(":")
        if text.lower() in known:
            named.append(text.lower())
        elif not (file.endswith(".py") and function.isidentifier()):
            hint = suggest(text, known)
            raise InputError(f"--learner: unknown {text!r}; give FILE.py:FUNCTION or {hint}")
        elif not Path(file).is_file():
            raise InputError(f"--learner: there is no file {file}")
        elif function.encode() not in re.findall(rb"[\w\x80-\xff]+", Path(file).read_bytes()):
            raise InputError(f"--learner: {file} has no function {function}")
        else:
            name = re.sub(r"\W", "-", function, flags=re.ASCII).lstrip("_-") or "learner"
            while name.lower() in map(str.lower, [*known, *own, *RESERVED]):
                name = f"my-{name}"
            own[name] = {"function": f"{Path(file).absolute()}:{function}"}
    return named, own
