"""Messages as they may be shared. A quoted text stays only if it is known to be harmless."""

import re
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from blanketbench.core.case import AllRows
from blanketbench.core.rare import FEWEST, common_values
from blanketbench.core.table import Column
from blanketbench.reading.cells import missing_words
from blanketbench.reading.options import Reading

RARE, FEW = "(a rare value)", f"fewer than {FEWEST}"
NUMBER = r"-?\d[\d.]*(?:e[-+]\d+)?"
# In the order that they are tried at each place of a message.
PRIVATE = {
    rf"is {NUMBER} in row \d+(?: \(line \d+\))?": "has an extreme value",
    r"--na (?:'[^']*'|\S*[^\s.,;)])": "--na VALUE",
    r"--not-na (?!keeps)(?:'[^']*'|\S*[^\s.,;)])": "--not-na VALUE",
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)""": "'…'",
    r"\bwithout rows? \d+(?:(?:,| and) \d+(?: more)?)*": "without the extreme rows",
    r"\blines \d+ and \d+": "two lines",
    r"\bline \d+": "a line",
    rf"(?<![\w.,])[1-{FEWEST - 1}] rows?\b": f"{FEW} rows",
    rf"(?<![\w.,])[1-{FEWEST - 1}](?= of (?:them|[\d,]+ rows)| without it)": FEW,
    r"(?<![\w.)])/(?:[^/'\"\n:,]*[^\s/'\"]/)+": "",  # a path's folders
}


def rare_labels(column: Column) -> list[str]:
    """A measurement's values are no levels: no message names one but as a flag's value."""
    rare = np.setdiff1d(column.levels, common_values(column.values))
    return [] if column.is_measurement else list(map(column.label, rare))


class Veil:
    """Called on a message, it returns what may be shared of it."""

    def __init__(
        self, columns: Sequence[Column], names: Iterable[str], rows: AllRows | None, asked: Sequence
    ) -> None:
        """`names` are all the file's. Any message may name a level of the columns `asked` about."""
        self.rare, self.asked = {column.name: rare_labels(column) for column in columns}, asked
        values = {own.label(value) for own in columns for value in common_values(own.values)}
        self.codes: set[str] = set()  # rare numbers that were taken for missing values
        for aside in rows.aside if rows else ():
            if aside.kind == "code" and aside.values is not None:
                codes, common = np.unique(aside.values), common_values(aside.values)
                values |= {f"{code:.10g}" for code in common}
                rare = [f"{code:.10g}" for code in np.setdiff1d(codes[~np.isnan(codes)], common)]
                self.rare[aside.name] = [*self.rare.get(aside.name, ()), *rare]
                self.codes |= {*rare}
        self.harmless = values | {w for own in missing_words(Reading()) for w in (own, own.upper())}
        self.names = {*names, *self.rare}
        quoted = {own for text in self.names | self.harmless for own in (repr(text), _quoted(text))}
        flags = {f"--{flag} {shlex.quote(v)}" for flag in ("na", "not-na") for v in self.harmless}
        self.kept = quoted | flags | {name for name in self.names if not name.isidentifier()}

    def __call__(self, text: str, about: str = "") -> str:
        named = [name for name in self.rare if name in (*self.asked, about) or name in text]
        labels = {label for name in named for label in self.rare[name]} - self.names
        # A rare level that is a small number would be taken for any other number.
        plain = {label for label in labels - self.codes if re.fullmatch(r"\d\d?", label)}
        hidden = [label for label in labels - plain if label in text]
        kept = [own for own in self.kept if own in text and own.strip("'\"") not in labels]
        patterns = [_any_of(kept), *PRIVATE, _any_of(hidden)]
        words = [None, *PRIVATE.values(), RARE]

        def replaced(found: re.Match) -> str:
            word = words[(found.lastindex or 1) - 1]
            return found[0] if word is None else word

        return re.sub("|".join(f"({pattern})" for pattern in patterns), replaced, text)


def without_folders(text: str) -> str:
    """A path under the working folder stays usable from there, and any other can match no file."""
    if (path := Path(text)).is_absolute():
        return (
            str(path.relative_to(Path.cwd()))
            if path.is_relative_to(Path.cwd())
            else f".../{path.name}"
        )
    return re.sub(r"(?<![^\s='\"])/(?:[^\s/]+/)+", "", text.replace(f"{Path.cwd()}/", ""))


def _quoted(text: str) -> str:
    return shlex.quote(text) if shlex.quote(text) != text else repr(text)


def _any_of(texts: list[str]) -> str:
    choices = "|".join(map(re.escape, sorted(texts, key=len, reverse=True))) or "(?!)"
    return rf"(?<![\w.])(?:{choices})(?!\w|\.\d)"
