"""The learners that a caller names: built-in ones, functions in files, and functions in memory."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from blanketbench.core.errors import InputError, suggest
from blanketbench.learners.built_in import PRESETS
from blanketbench.learners.entry import Entry

# A user's function of one of these names is called my-NAME. The list never grows: a function
# displaces any other built-in learner, so that a new one cannot rename a user's result files.
TAKEN = {
    *("consensus", "recommended", "best-fixed", "empty", "complete", "random"),
    *("k2ga-small", "k2ga-large", "k2ga-candidates", "k2", "hc-bic", "hc-bdeu", "hc-aic", "tabu"),
    *("miic", "pc", "ges", "pgmpy-hc", "chow-liu", "boss", "grasp"),
    *("guided", "guided-quick", "gaussian-pc", "gaussian-hc", "glasso"),
}


class Choice(NamedTuple):
    built_in: list[str]
    in_files: dict[str, dict[str, str]]  # entries for the config's catalogue
    in_memory: dict[str, Entry]
    users: list[str]  # the names of both, in the order given


def choose_learners(given: Iterable[Any]) -> Choice:
    given = list(given)
    names = [one.lower() for one in given if isinstance(one, str) and one.lower() in PRESETS]
    choice = Choice(list(dict.fromkeys(names)), {}, {}, [])
    for place, one in enumerate(given):
        if one in given[:place] or (isinstance(one, str) and one.lower() in PRESETS):
            continue
        if isinstance(one, str):
            function = _function_in_a_file(one)
            name = _free_name(function.rpartition(":")[2], choice)
            choice.in_files[name] = {"function": function}
        else:
            name = _free_name(getattr(one, "__name__", type(one).__name__), choice)
            # What it imports by name depends on the path.
            choice.in_memory[name] = Entry(
                name, "", pickled=_pickled(one, name), software=sys.path[:]
            )
        choice.users.append(name)
    return choice


def _function_in_a_file(text: str) -> str:
    file, _, function = text.rpartition(":")
    if not (file.endswith(".py") and function.isidentifier()):
        hint = suggest(text, list(PRESETS))
        raise InputError(f"--learner: unknown {text!r}; give FILE.py:FUNCTION or {hint}")
    if not Path(file).is_file():
        raise InputError(f"--learner: there is no file {file}")
    if function.encode() not in re.findall(rb"[\w\x80-\xff]+", Path(file).read_bytes()):
        raise InputError(f"--learner: {file} has no function {function}")
    return f"{Path(file).absolute()}:{function}"


def _pickled(learner: Any, name: str) -> bytes:
    if not callable(learner) or isinstance(learner, type):
        raise InputError(f"a learner is a name or a function of (frame, seed), not {learner!r}")
    try:
        return cloudpickle.dumps(learner)
    except Exception as error:  # whatever the object that refuses happens to raise
        raise InputError(f"learner {name} cannot be sent to a worker process: {error}") from error


def _free_name(wanted: str, choice: Choice) -> str:
    name = re.sub(r"\W", "-", wanted, flags=re.ASCII).lstrip("_-") or "learner"
    name = "lambda" if wanted == "<lambda>" else name
    while name.lower() in {*TAKEN, *choice.built_in, *map(str.lower, choice.users)}:
        name = f"my-{name}"
    return name
