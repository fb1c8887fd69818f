"""The config's learners, resolved to what a job needs."""

import re
import shlex
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import Any

from blanketbench.core.errors import InputError
from blanketbench.learners.availability import program_version
from blanketbench.learners.built_in import METHODS, PRESETS
from blanketbench.learners.entry import COMMAND_RUNNER, Entry
from blanketbench.learners.method import View

KINDS = ("method", "function", "command")
CONSENSUS = Entry(
    "consensus",
    "blanketbench.analysis.consensus_learner:consensus",
    view=View.AS_IS,
    is_compiled=True,
    takes_case=True,
)


def built_in_learners() -> dict[str, dict[str, Any]]:
    """The catalogue that every config starts from."""
    return {name: {"method": m.name, **preset.options} for name, (m, preset) in PRESETS.items()}


def ranker_settings(config: dict[str, Any], name: str) -> dict[str, Any]:
    ranker = config["rankers"][name]
    return ranker | {"impact": ranker["impact"] or config["impact"]}


class Catalogue:
    """Every learner of a config, with sweeps spelt out."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.sweeps = {
            name: [
                _entry(variant_name, given_options, config)
                for variant_name, given_options in sweep(name, given).items()
            ]
            for name, given in config["learners"].items()
        }
        self.sweeps[CONSENSUS.name] = [CONSENSUS]
        self.entries = {entry.name: entry for swept in self.sweeps.values() for entry in swept}

    def __getitem__(self, name: str) -> Entry:
        if name not in self.entries:
            raise InputError(f"unknown learner {name!r}; choose from {', '.join(self.entries)}")
        entry = self.entries[name]
        if entry.needs and entry.needs.program:  # asking takes a moment, so only when it is used
            return entry._replace(software=[program_version(entry.needs)])
        return entry

    def select(self, names: Iterable[str]) -> list[Entry]:
        return [self[name] for name in self.names(names)]

    def names(self, selected: Iterable[str]) -> list[str]:
        return [entry.name for name in selected for entry in self.sweeps[name]]

    def check_files(self, selected: Iterable[str]) -> None:
        for entry in map(self.entries.__getitem__, self.names(selected)):
            home = entry.function.rpartition(":")[0]
            if home.endswith(".py") and not Path(home).is_file():
                raise InputError(f"learner {entry.name}: there is no file {home}")
            if entry.conda and not (
                Path(entry.conda).is_file() or Path(entry.conda, "conda-meta").is_dir()
            ):
                raise InputError(
                    f"learner {entry.name}: {entry.conda} is no conda environment or file"
                )


def sweep(name: str, given: dict[str, Any], where: str = "learners") -> dict[str, dict[str, Any]]:
    """One named set of settings for each combination of the lists in `given`."""
    swept = sorted(
        key for key, value in given.items() if isinstance(value, list) and key != "watch"
    )
    combinations = list(product(*(given[key] for key in swept)))
    variants = {}
    for values in combinations:
        chosen = dict(zip(swept, values, strict=True))
        suffix = "".join(f"_{key}-{value}" for key, value in chosen.items())
        variants[name + re.sub(r"[^\w.-]", "-", suffix)] = given | chosen
    if len(variants) != max(len(combinations), 1):
        place = f"{where}.{name}".lstrip(".")
        raise InputError(f"config: {place}: a sweep needs a list of distinct values")
    return variants


def _entry(name: str, options: dict[str, Any], config: dict[str, Any]) -> Entry:
    if sum(kind in options for kind in KINDS) != 1:
        raise InputError(f"config: learners.{name}: give one of method, function and command")
    return _built_in(name, options, config) if "method" in options else _users(name, options)


def _users(name: str, options: dict[str, Any]) -> Entry:
    continuous, watch = options.pop("continuous", False), options.pop("watch", ())
    conda = options.pop("conda", "")
    view = View.NUMBERS if continuous else View.BINS
    if options.pop("as-is", False):
        view = View.AS_IS
    if "command" in options:
        _check_options(name, options, ("command",))
        try:
            shlex.split(options["command"])[0]
        except (ValueError, IndexError) as error:
            raise InputError(f"config: learners.{name}.command: {error}") from None
    function = options.pop("function", COMMAND_RUNNER)
    return Entry(
        name, function, options, view, needs_measurements=continuous, watch=watch, conda=conda
    )


def _built_in(name: str, options: dict[str, Any], config: dict[str, Any]) -> Entry:
    chosen = options.pop("method")
    if chosen not in METHODS:
        known = ", ".join(METHODS)
        raise InputError(f"config: learners.{name}.method: unknown {chosen!r}; choose from {known}")
    method = METHODS[chosen]
    _check_options(name, options, method.options)
    if "ranker" in method.options:
        ranker = options.get("ranker", "tuned")
        if ranker not in config["rankers"]:
            known = ", ".join(config["rankers"])
            raise InputError(
                f"config: learners.{name}.ranker: unknown {ranker!r}; choose from {known}"
            )
        options["ranker"] = ranker_settings(config, ranker)
    return Entry(
        name,
        f"blanketbench.learners.{method.function}",
        options,
        view=method.view,
        honours_knowledge=method.honours_knowledge,
        needs_measurements=method.needs_measurements,
        is_control=method.is_control,
        is_compiled=method.is_compiled,
        needs=method.needs,
        needs_time=method.needs_time,
        takes_case=method.takes_case,
        takes_seed=method.takes_seed,
    )


def _check_options(name: str, options: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in options:
        if key not in known:
            takes = ", ".join(known) or "no options"
            raise InputError(f"config: unknown key learners.{name}.{key}; it takes {takes}")
