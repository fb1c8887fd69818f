"""Messages name the command's flags. An error that is raised in Python names keywords instead."""

import re
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from blanketbench.core.errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
PLURALS = {"tier": "tiers", "learner": "learners"}
# Quoted text is the user's own, and is matched only so that it is passed over.
_FLAG_OR_QUOTE = re.compile(r"""(?<![\w/])(?:'[^']*'|"[^"]*"|--([a-z]+(?:-[a-z]+)*))""")


def in_keywords(message: str) -> str:
    def spelt(found: re.Match) -> str:
        return f"`{PLURALS.get(found[1], found[1]).replace('-', '_')}`" if found[1] else found[0]

    return _FLAG_OR_QUOTE.sub(spelt, message)


def naming_keywords(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(function)
    def for_python(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **keywords)
        except InputError as error:
            error.args = (in_keywords(str(error)),)
            raise

    return for_python
