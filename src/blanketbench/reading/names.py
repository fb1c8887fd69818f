"""Match a name that the user typed to a column."""

from collections.abc import Sequence
from difflib import get_close_matches

from blanketbench.errors import InputError


def column_named(given: str, names: Sequence[str], where: str) -> str:
    """Spacing never matters, and letter case only where two columns differ by nothing else."""
    tidy = " ".join(given.split())
    alike = [tidy] if tidy in names else [n for n in names if n.casefold() == tidy.casefold()]
    if len(alike) != 1:
        close = alike or get_close_matches(tidy, names, 1)
        hint = f"did you mean {close[0]!r}?" if close else "`blanketbench inspect` lists them"
        raise InputError(f"{where}: the table has no column {given!r}; {hint}")
    return alike[0]
