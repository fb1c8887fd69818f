"""Mistakes that the user can mend."""

from difflib import get_close_matches
from numbers import Integral
from pathlib import Path


class InputError(ValueError):
    """Bad data or settings. The message is one line that names the cause and the remedy."""


def require_whole(name: str, value: object, least: int, most: float | None = None) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
    if most is not None and int(value) > most:
        raise InputError(f"{name}: {value} is more than the maximum of {most:,}")


def require_known(key: str, name: str, known: list[str]) -> None:
    if name not in known:
        raise InputError(f"config: {key}: unknown name {name!r}; {suggest(name, known)}")


def require_file(key: str, path: str | None) -> None:
    if path and not Path(path).is_file():
        raise InputError(f"config: {key}: there is no file {path}")


def suggest(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1, 0.75)
    return (f"did you mean {close[0]}? " if close else "") + f"choose from {', '.join(known)}"
