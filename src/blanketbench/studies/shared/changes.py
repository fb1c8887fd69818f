"""Where a run's config differs from the standard run's."""

import json
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from blanketbench.pipeline.settings import CATALOGUES

NO_MEASURE_OF_SIZE = ("seed", "resamples", "timeout", "batch", "uci", "download", "bins")
MOVES_NO_RESULT = ("batch", "download", "watch", "sha256")
UNSET: tuple = (None, [], {})


class Change(NamedTuple):
    path: tuple[str, ...]
    value: Any
    standard: Any

    def bears_on(self, names: Collection[str]) -> bool:
        """On a claim about these entries of the catalogues. Running others too does not."""
        if self.path[-1] in MOVES_NO_RESULT or self.path[-1] in CATALOGUES:
            return False
        return self.path[1] in names if self.path[0] in CATALOGUES else True

    def __str__(self) -> str:
        ours, theirs = (json.dumps(v, ensure_ascii=False).replace('"', "") for v in self[1:])
        return f"{'.'.join(self.path)} is {ours}" + (
            "" if self.standard in UNSET else f", not {theirs}"
        )


def changes(used: Any, standard: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    """An entry that the run does not use is no change: its study's list shows that."""
    if isinstance(used, dict) and isinstance(standard or {}, dict):
        dropped = (standard or {}).keys() if len(path) > 1 else ()
        for name in sorted({*used, *dropped}):
            yield from changes(used.get(name), (standard or {}).get(name), (*path, name))
    elif used != standard and not (used in UNSET and standard in UNSET):
        yield Change(path, used, standard)


def shortfalls(used: Any, full: Any) -> Iterator[str]:
    """Where a config asks for less than the full one: a lower number, or a shorter list."""
    for path, value, standard in changes(used, full):
        key, most = (
            ".".join(path),
            max(standard.values()) if isinstance(standard, dict) else standard,
        )
        if isinstance(value, list) and isinstance(standard, list):
            if lacking := [str(item) for item in standard if item not in value]:
                yield f"{key} lacks {', '.join(lacking)}"
        elif (
            type(value) is type(most) is int and value < most and path[-1] not in NO_MEASURE_OF_SIZE
        ):
            yield f"{key} is {value}, not {most}"
