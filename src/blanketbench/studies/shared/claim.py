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


class UntestedError(Exception):
    """The run lacks what a claim is about. The message says what."""


def judge(claims: dict[str, Callable[[Any], Finding]], run: Any) -> dict[str, Finding]:
    findings = {}
    for claim, test in claims.items():
        try:
            findings[claim] = test(run)
        except UntestedError as lack:
            findings[claim] = Finding(Verdict.UNTESTED, str(lack))
    return findings


def by_count(holding: Iterable[bool]) -> Verdict:
    holding = list(holding)
    return Verdict.HOLDS if all(holding) else Verdict.PARTLY if any(holding) else Verdict.FAILS


def signed(value: float, low: float, high: float) -> str:
    return f"{value:+.3f} ({low:+.3f} to {high:+.3f})"
