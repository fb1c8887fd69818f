"""Mistakes that the user can mend."""

from numbers import Integral


class InputError(ValueError):
    """Bad data or settings. The message is one line that names the cause and the remedy."""


def require_whole(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
