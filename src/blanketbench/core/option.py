"""How an option is declared: `name: Annotated[type, Option("help", limits)] = default`.

Its flag, its keyword, its config key, its checks and its line in the manual all follow from that.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, NamedTuple, get_type_hints

NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]*$"  # it becomes a part of paths
REQUIRED: Any = ...  # in place of a default


@dataclass(frozen=True)
class Option:
    """Limits hold for each number or text in the value. A `list` is a choice of at least one
    distinct item, and a `Sequence` is any list."""

    help: str
    metavar: str | tuple[str, ...] | None = None
    least: float | None = None
    most: float | None = None
    above: float | None = None
    below: float | None = None
    pattern: str | None = None
    nargs: int | str | None = None  # the words that its flag takes each time, as in argparse
    flag: str = ""  # if that is not the option's name
    keyword: str = ""  # likewise
    key: str = ""  # likewise
    swept: bool = False  # a list of values runs each
    given_as: Any = None  # the type that users give, if the field holds another


def names(what: str) -> Option:
    return Option(what, pattern=NAME)


def count(what: str, least: int = 1, most: int = 10_000, swept: bool = False) -> Option:
    return Option(what, least=least, most=most, swept=swept)


Watch = Annotated[Sequence[str], Option("Further files, folders or patterns whose edits rerun it")]


class Declared(NamedTuple):
    type: Any
    option: Option
    default: Any


@cache
def declared(record: Any) -> dict[str, Declared]:
    """The options of a class or named tuple, after those of the classes that it `includes`."""
    found: dict[str, Declared] = {}
    for part in getattr(record, "includes", ()):
        found |= declared(part)
    for name, hint in get_type_hints(record, include_extras=True).items():
        for option in getattr(hint, "__metadata__", ()):
            defaults = getattr(record, "_field_defaults", None)
            default = defaults.get(name, REQUIRED) if defaults else getattr(record, name, REQUIRED)
            found[option.key or name] = Declared(
                option.given_as or hint.__origin__, option, default
            )
    return found


def part_of(record: Any, settings: Mapping[str, Any]) -> Any:
    """The named tuple `record`, with those of `settings` that it declares."""
    return record(**{name: settings[name] for name in declared(record) if name in settings})
