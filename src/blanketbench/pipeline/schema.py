"""Turn declared options into a pydantic type, and pydantic's complaints into one line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

import pydantic
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, TypeAdapter
from typing_extensions import TypedDict

from blanketbench.core.errors import InputError, suggest
from blanketbench.core.option import REQUIRED, Option, declared
from blanketbench.learners.built_in import LearnerSettings
from blanketbench.pipeline.settings import NEVER_SWEPT, SWEPT

ONE, MANY = "(one)", "(many)"  # pydantic puts a union's tags in the path of an error
UNKNOWN = "unknown key "
WORDS = {
    "greater_than_equal": "{input!r} is less than the minimum of {ge:,}",
    "less_than_equal": "{input!r} is more than the maximum of {le:,}",
    "string_pattern_mismatch": "{input!r} does not match {pattern}",
    "string_type": "it takes one name, not {input!r}",
    "list_type": "{input!r} is not a list",
    "value_error": "{error}",
    "missing": "it is missing",
}


def mapping_type(record: Any, defaults: bool = True, **further: Any) -> Any:
    """The options of `record` as a mapping, in which those not given get their `defaults`."""
    fields: dict[str, Any] = {}
    for name, (hint, option, default) in declared(record).items():
        kind, told = _type(hint, option), Field(description=option.help)
        if option.swept or (record in SWEPT and name not in NEVER_SWEPT):
            kind = _one_or_many(kind, list[kind], list)  # type: ignore[valid-type]
        if record in SWEPT or not defaults:
            fields[name] = NotRequired[Annotated[kind, told]]
        else:
            default = {} if hasattr(default, "_fields") else default
            filled = Field() if default is REQUIRED else Field(default, validate_default=True)
            fields[name] = Annotated[kind, told, filled]
    made: Any = TypedDict(record.__name__, fields | further)  # type: ignore[misc]
    if record is LearnerSettings:  # its other keys go to the user's function
        return pydantic.with_config(extra="allow")(made)
    known = BeforeValidator(lambda given: _with_known_keys(given, [*fields, *further]))
    return Annotated[pydantic.with_config(extra="forbid")(made), known]


def checked(schema: TypeAdapter, given: Any, spell: Callable[[list[str]], str]) -> Any:
    """`spell` names the place of a mistake, from the keys that lead to it."""
    try:
        return schema.validate_python(given)
    except pydantic.ValidationError as failure:
        error = failure.errors()[0]
    path = [str(key) for key in error["loc"] if key not in (ONE, MANY, "[key]")]
    words = WORDS.get(error["type"], "{input!r} will not do. {msg}")
    problem = words.format(**error, **error.get("ctx", {}))
    if problem.startswith(UNKNOWN):
        path, problem = [], UNKNOWN + ".".join([*path, problem.removeprefix(UNKNOWN)])
    raise InputError(f"{spell(path)}: {problem}")


def _with_known_keys(given: Any, known: list[str]) -> Any:
    if isinstance(given, dict) and (unknown := given.keys() - known):
        raise ValueError(f"{UNKNOWN}{min(unknown)}; {suggest(min(unknown), known)}")
    return given


def _type(hint: Any, option: Option, is_whole_value: bool = True) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        one, *other = [_type(part, option) for part in parts if part is not type(None)]
        kind = _one_or_many(one, other[0], Mapping) if other else one
        return kind | None if type(None) in parts else kind
    if origin is Mapping:
        return dict[_type(str, Option("")), _type(parts[1], option, False)]  # type: ignore[misc]
    if origin in (list, Sequence):
        checks = [Field(min_length=1), AfterValidator(_distinct)] if origin is list else [Field()]
        checks += [BeforeValidator(_as_list)] if is_whole_value else []
        return Annotated[list[_type(parts[0], option, False)], *checks]  # type: ignore[misc]
    if origin is Literal:
        return Annotated[hint, BeforeValidator(lambda given: _choice(given, parts))]
    if hint in (int, float):
        limits = Field(ge=option.least, le=option.most, gt=option.above, lt=option.below)
        return Annotated[hint, limits, BeforeValidator(_number)]
    if hint is str:
        return Annotated[str, Field(pattern=option.pattern), BeforeValidator(_text)]
    return mapping_type(hint, defaults=False) if hasattr(hint, "_fields") else hint


def _one_or_many(one: Any, many: Any, container: type) -> Any:
    choose = Discriminator(lambda given: MANY if isinstance(given, container) else ONE)
    return Annotated[Annotated[one, Tag(ONE)] | Annotated[many, Tag(MANY)], choose]


def _as_list(given: Any) -> list[Any]:
    """One name may stand for a list of one."""
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return list(given)
    return [] if given is None else [given]


def _distinct(items: list[Any]) -> list[Any]:
    if twice := [item for place, item in enumerate(items) if item in items[:place]]:
        raise ValueError(f"{twice[0]!r} is listed twice")
    return items


def _choice(given: Any, choices: tuple[str, ...]) -> str:
    if str(given).lower() not in choices:
        raise ValueError(f"unknown name {given!r}; {suggest(str(given), list(choices))}")
    return str(given).lower()


def _number(given: Any) -> Any:
    """Flags and nested `--config` give numbers as text, and so does YAML's `1e-3`."""
    for kind in (int, float) if isinstance(given, str) else ():
        with suppress(ValueError):
            return _number(kind(given))
    if isinstance(given, bool | str) or given != given:
        raise ValueError(f"{given!r} is not a number")
    return int(given) if isinstance(given, float) and given.is_integer() else given


def _text(given: Any) -> Any:
    """A column's name, or a value in it, may look like a number."""
    return given if given is None or isinstance(given, list | tuple | set | dict) else str(given)
