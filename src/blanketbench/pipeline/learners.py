"""The config's learners, resolved to the function and options that a job needs."""

import re
import shlex
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from blanketbench.errors import InputError
from blanketbench.pipeline.ranking import ranker_settings


class Method(NamedTuple):
    function: str  # under blanketbench.learners
    options: tuple[str, ...] = ()
    honours_knowledge: bool = False
    continuous: bool = False  # learns from the unbinned columns
    extra: str = ""  # the module that an optional extra provides


SEARCH = ("generations", "population", "max_parents")
SCORED = ("score", "max_parents")
GUIDE = ("ranker", "candidates")
METHODS = {
    "k2ga": Method("k2ga.estimator:InformedK2GA", SEARCH, honours_knowledge=True),
    "k2": Method("agrum:k2_on_random_order", ("max_parents",)),
    "hill-climbing": Method("agrum:hill_climbing", SCORED, honours_knowledge=True),
    "tabu": Method("agrum:tabu_search", SCORED, honours_knowledge=True),
    "miic": Method("agrum:miic", honours_knowledge=True),
    "pc": Method("pgmpy_learners:pc", ("alpha",)),
    "ges": Method("pgmpy_learners:ges"),
    "pgmpy-hill-climbing": Method("pgmpy_learners:hill_climbing", SCORED, honours_knowledge=True),
    "chow-liu": Method("pgmpy_learners:chow_liu"),
    "boss": Method("causal_learn:boss", extra="causallearn"),
    "grasp": Method("causal_learn:grasp", extra="causallearn"),
    "guided": Method("guided:guided", (*GUIDE, "max_parents"), True, continuous=True),
    "k2ga-candidates": Method("guided:k2ga_with_candidates", (*GUIDE, *SEARCH), True),
    "gaussian-pc": Method("gaussian:pc", ("alpha",), continuous=True),
    "gaussian-hill-climbing": Method("gaussian:hill_climbing", ("max_parents",), True, True),
    "graphical-lasso": Method("gaussian:graphical_lasso", continuous=True),
    "empty": Method("controls:empty"),
    "complete": Method("controls:complete"),
    "random": Method("controls:random"),
}


class Entry(NamedTuple):
    name: str
    function: str
    options: dict[str, Any]
    method: Method
    plugins: tuple[str, ...]
    watched: tuple[str, ...] = ()

    @property
    def settings(self) -> dict[str, Any]:
        return {"function": self.function, "options": self.options}


class Catalogue:
    """Every learner of a config, with sweeps spelt out."""

    def __init__(self, config: dict[str, Any]) -> None:
        self.sweeps = {
            name: [_with_ranker(entry, config) for entry in _sweep(name, given)]
            for name, given in config["learners"].items()
        }
        self.entries = {entry.name: entry for sweep in self.sweeps.values() for entry in sweep}

    def __getitem__(self, name: str) -> Entry:
        if name not in self.entries:
            raise InputError(f"unknown learner {name!r}; choose from {', '.join(self.entries)}")
        return self.entries[name]

    def names(self, selected: Iterable[str]) -> list[str]:
        return [entry.name for name in selected for entry in self.sweeps[name]]

    def check_available(self, selected: Iterable[str]) -> None:
        for entry in map(self.__getitem__, self.names(selected)):
            home = entry.function.rpartition(":")[0]
            if home.endswith(".py") and not Path(home).is_file():
                raise InputError(f"learner {entry.name}: there is no file {home}")
            if entry.method.extra and not find_spec(entry.method.extra):
                raise InputError(
                    f"learner {entry.name} needs causal-learn: pip install '.[causal-learn]'"
                )


def _with_ranker(entry: Entry, config: dict[str, Any]) -> Entry:
    if "ranker" not in entry.method.options:
        return entry
    name = entry.options.get("ranker", "tuned")
    if name not in config["rankers"]:
        known = ", ".join(config["rankers"])
        raise InputError(
            f"config: learners.{entry.name}.ranker: unknown {name!r}; choose from {known}"
        )
    ranker = ranker_settings(config, name)
    plugins = (*entry.plugins, ranker["regressor"])
    return entry._replace(options=entry.options | {"ranker": ranker}, plugins=plugins)


def _sweep(name: str, given: dict[str, Any]) -> list[Entry]:
    swept = sorted(key for key, value in given.items() if isinstance(value, list))
    entries = []
    for values in product(*(given[key] for key in swept)):
        chosen = dict(zip(swept, values, strict=True))
        suffix = "".join(f"_{key}-{value}" for key, value in chosen.items())
        entries.append(_entry(name + re.sub(r"[^\w.-]", "-", suffix), given | chosen))
    if len({entry.name for entry in entries}) != max(len(entries), 1):
        raise InputError(f"config: learners.{name}: a sweep needs a list of distinct values")
    return entries


def _entry(name: str, options: dict[str, Any]) -> Entry:
    if sum(kind in options for kind in ("method", "function", "command")) != 1:
        raise InputError(f"config: learners.{name}: give one of method, function and command")
    if "method" not in options:
        own = Method("", continuous=options.pop("continuous", False))
    if "function" in options:
        function = options.pop("function")
        return Entry(name, function, options, own, (function,))
    if "command" in options:
        _check_options(name, options, ("command",))
        try:
            words = shlex.split(options["command"])
        except ValueError as error:
            raise InputError(f"config: learners.{name}.command: {error}") from None
        scripts = tuple(word for word in words if Path(word).is_file())
        function = "blanketbench.learners.command:run_command"
        return Entry(name, function, options, own, (function,), scripts)
    chosen = options.pop("method")
    if chosen not in METHODS:
        known = ", ".join(METHODS)
        raise InputError(f"config: learners.{name}.method: unknown {chosen!r}; choose from {known}")
    method = METHODS[chosen]
    _check_options(name, options, method.options)
    function = f"blanketbench.learners.{method.function}"
    return Entry(name, function, options, method, (function,))


def _check_options(name: str, options: dict[str, Any], known: tuple[str, ...]) -> None:
    for key in options:
        if key not in known:
            takes = ", ".join(known) or "no options"
            raise InputError(f"config: unknown key learners.{name}.{key}; it takes {takes}")
