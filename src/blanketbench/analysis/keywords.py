"""The keywords of `evaluate`, `effect` and `ask`, which are also the command's flags."""

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import TypeAdapter

from blanketbench.compare.budget import Effort
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.option import Option, count, declared
from blanketbench.effects.question import Question
from blanketbench.pipeline.schema import checked, mapping_type
from blanketbench.reading.options import UCI_ID, Keys, Reading

Function = TypeVar("Function", bound=Callable[..., Any])
PathLike = str | os.PathLike[str]
WHO = "NAME|FILE.py:FUNCTION"
NESTED = {"reading": Reading, "knowledge": Knowledge}  # each under its own key in the config


class Seeding:
    """Random draws."""

    random_state: Annotated[int, Option("The random seed", least=0)] = 0


class Saving:
    """Where it goes."""

    out: Annotated[str | None, Option("The folder for the report and the tables", "DIR")] = None


class Running:
    """What runs, and where."""

    learners: Annotated[
        Sequence[Any],
        Option(
            "A learner to compare. Built-in names replace the default set; your functions are "
            "added to it",
            WHO,
            nargs=1,
            flag="learner",
        ),
    ] = ()
    cores: Annotated[
        int | None, count("The number of worker processes; by default one for each core", most=4096)
    ] = None
    profile: Annotated[str | None, Option("A Snakemake profile, for a cluster", "DIR")] = None


class OfEffect:
    includes = (Saving, Question, Knowledge, Keys, Seeding, Reading)


class OfEvaluate:
    includes = (Saving, Running, Effort, *OfEffect.includes[1:])


def settings_of(keywords: Mapping[str, Any], taken: Any) -> dict[str, Any]:
    """Those that are given, checked and placed as in the config's `evaluate` section."""
    names = {option.keyword or name: name for name, (_, option, _) in declared(taken).items()}
    if unknown := keywords.keys() - names.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    given = {names[keyword]: value for keyword, value in keywords.items() if value is not None}
    graphs = {key: given.pop(key) for key in ("dag", "truth") if key in given}  # of any type
    settings = checked(_schema(taken), given, lambda path: flag_of(path[0], taken)) | graphs
    for key, record in NESTED.items():
        settings[key] = {name: settings.pop(name) for name in declared(record) if name in settings}
    return settings


def flag_of(name: str, record: Any) -> str:
    return f"--{declared(record)[name].option.flag or name.replace('_', '-')}"


@cache
def _schema(taken: Any) -> TypeAdapter:
    return TypeAdapter(mapping_type(taken, defaults=False))


def taking(taken: Any) -> Callable[[Function], Function]:
    """Show a function's `**keywords` one by one, in its signature and its help."""

    def described(function: Any) -> Any:
        signature, lines = inspect.signature(function), []
        *parameters, _ = signature.parameters.values()
        for name, (_, option, default) in declared(taken).items():
            keyword = option.keyword or name
            lines.append(f"{keyword} : {option.help}.\n")
            if keyword not in signature.parameters:
                kind = inspect.Parameter.KEYWORD_ONLY
                parameters.append(inspect.Parameter(keyword, kind, default=default))
        function.__signature__ = signature.replace(parameters=parameters)
        listed = f"Parameters\n----------\n{''.join(lines)}\nExamples\n"
        function.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("Examples\n", listed)
        return function

    return described


def place_of(source: Any) -> str | None:
    """What names an input in the config. One that lives in memory has no name."""
    if not isinstance(source, str | int | os.PathLike):
        return None
    return str(source) if re.fullmatch(UCI_ID, str(source)) else str(Path(str(source)).absolute())
