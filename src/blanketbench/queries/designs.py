"""The designs whose rows a plain regression would misread."""

from collections.abc import Collection

from blanketbench.core.case import Case
from blanketbench.core.errors import InputError
from blanketbench.reading.description import Description

WHY = {
    "time": "a row depends on its past",
    "group": "it holds only differences within groups",
    "event": "its times are censored",
}


def designs_of(case: Case, is_censored: bool) -> list[str]:
    has = case.table.lags, case.dependence.groups is not None, is_censored
    return [flag for flag, is_so in zip(WHY, has, strict=True) if is_so]


def refuse_designs(
    what: str, case: Case, description: Description, allowed: Collection[str] = ()
) -> None:
    for flag in designs_of(case, bool(description.follow_up)):
        if flag not in allowed:
            raise InputError(f"{what} is not supported in a study with --{flag}, since {WHY[flag]}")
