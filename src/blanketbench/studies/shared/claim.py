"""A paper's claim, and what a run says of it."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import Any, NamedTuple


class Verdict(StrEnum):
    HOLDS = "Holds"
    PARTLY = "Partly"
    FAILS = "Does not hold"
    UNTESTED = "Untested"


class Finding(NamedTuple):
    verdict: Verdict | None  # an open question has none
    evidence: str
    rests_on: tuple[str, ...] = ()  # the tables and methods whose settings bear on it


class UntestedError(Exception):
    """The run lacks what a claim is about. The message says what."""


def judge(
    claims: dict[str, tuple[Callable[[Any], Finding], tuple[str, ...]]], run: Any
) -> dict[str, Finding]:
    findings = {}
    for claim, (test, rests_on) in claims.items():
        try:
            findings[claim] = test(run)._replace(rests_on=rests_on)
        except UntestedError as lack:
            findings[claim] = Finding(Verdict.UNTESTED, str(lack))
    return findings


def by_count(holding: Iterable[bool]) -> Verdict:
    holding = list(holding)
    return Verdict.HOLDS if all(holding) else Verdict.PARTLY if any(holding) else Verdict.FAILS


def signed(value: float, low: float, high: float) -> str:
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})"
