"""Match a name that the user typed to a column."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from blanketbench.core.errors import InputError

# pgmpy looks for these even inside a longer name, and in lower case only.
BIF_KEYWORDS = re.compile("network|variable|probability|property|table|default|discrete|type")


class Names(NamedTuple):
    columns: list[str]  # all that the file has
    used: list[str]


def matching(given: str, names: Sequence[str]) -> list[str]:
    """Spacing never matters, and letter case only where two columns differ by nothing else."""
    tidy = " ".join(given.split())
    return [tidy] if tidy in names else [n for n in names if n.casefold() == tidy.casefold()]


def column_named(given: str, names: Sequence[str], where: str) -> str:
    alike = matching(given, names)
    if len(alike) != 1:
        close = alike or get_close_matches(" ".join(given.split()), names, 1)
        hint = f"did you mean {close[0]!r}?" if close else "`blanketbench inspect` lists them"
        raise InputError(f"{where}: the table has no column {given!r}; {hint}")
    return alike[0]


def identifiers(texts: Sequence[str]) -> list[str]:
    """Names that BIF allows. They are distinct even without letter case, which pgmpy ignores."""
    made: dict[str, str] = {}
    for text in texts:
        plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        plain = re.sub(r"\W+", "_", re.sub(r"(^|\s)-(?=\d)", r"\1minus ", plain)).strip("_")
        plain = BIF_KEYWORDS.sub(lambda word: word[0].title(), plain)
        name = base = plain if plain[:1].isalpha() else f"x{plain}"
        copy = 1
        while name.lower() in made:
            copy += 1
            name = f"{base}_{copy}"
        made[name.lower()] = name
    return list(made.values())
