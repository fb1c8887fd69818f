"""Each used column's scale, and the order of its levels."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.table import Column, Scale

# Answers that come in an order, lowest first. Spellings of one step share it, between bars.
_DEGREES = (
    "strongly {no}|completely {no}|totally {no}|extremely {no}|{no} strongly",
    "very {no}",
    "{no}|mostly {no}|moderately {no}",
    "somewhat {no}|slightly {no}|fairly {no}|rather {no}|tend to {no}|a little {no}",
    "neutral|neither|undecided|neither {yes} nor {no}|neither {no} nor {yes}|neither {yes} or {no}",
    "somewhat {yes}|slightly {yes}|fairly {yes}|rather {yes}|tend to {yes}|a little {yes}",
    "{yes}|mostly {yes}|moderately {yes}",
    "very {yes}",
    "strongly {yes}|completely {yes}|totally {yes}|extremely {yes}|{yes} strongly",
)
_OPPOSITES = [
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unhappy", "happy"),
    ("unimportant", "important"),
    ("difficult", "easy"),
    ("disapprove", "approve"),
    ("oppose", "support"),
]
_LADDERS = [
    *(", ".join(_DEGREES).format(no=no, yes=yes) for no, yes in _OPPOSITES),
    "never, almost never|very rarely|hardly ever, rarely|seldom, occasionally, sometimes, "
    "often|frequently, very often|very frequently, usually|most of the time, almost always, always",
    "never, yearly, monthly, weekly, daily",
    "none, very low, low, medium|moderate|middle|mid|average|normal|intermediate, high, very high",
    "none|absent, minimal, mild|slight, moderate, severe, very severe|extreme|critical",
    "very poor|very bad|terrible, poor|bad, fair|average|ok|okay|neutral, good, very good, "
    "excellent",
    "not at all, slightly|a little, somewhat, moderately, quite a bit|quite, very|very much|a lot, "
    "extremely",
    "very small|tiny, small, medium, large|big, very large|extra large|huge",
    "much worse, worse, same|the same|about the same|no change, better, much better",
    "none, primary, secondary|high school, college|tertiary|university|bachelor, "
    "master|postgrad|postgraduate, phd",
]
_STEPS = [
    {word: step for step, words in enumerate(ladder.split(", ")) for word in words.split("|")}
    for ladder in _LADDERS
]
NEGATIONS = {"no", "n", "false", "negative", "absent", "none", "off", "control", "nein", "non"}
NEGATIONS |= {"not ticked", "placebo", "untreated"}
RARE_TOP = 0.03  # a count's largest value is rare, and a rating's is not
LARGEST_LEAST_COUNT = 5
LARGEST_EVEN_COUNT = 31  # such as days in a month; a wider even spread is likelier a score


def with_scale(
    name: str, values: pd.Series, kind: str, order: Sequence[str] | None, is_real: bool
) -> Column:
    """`values` are numbers or words. `order` is the user's, and `is_real` their --continuous."""
    if values.dtype.kind == "f":
        numbers = values.to_numpy(float)
        scale = Scale.REAL if is_real else _scale_of_numbers(numbers[~np.isnan(numbers)], kind)
        return Column(name, scale, numbers)
    words = values.dropna().unique().tolist()  # by first appearance, so spelling changes nothing
    ordered = _in_given_order(name, words, order) if order else _in_known_order(words)
    if len(words) == 2:
        scale = Scale.BINARY
        ordered = ordered or sorted(words, key=lambda w: (_plain(w) not in NEGATIONS, _plain(w), w))
    else:
        scale = Scale.ORDINAL if ordered else Scale.NOMINAL
    levels = ordered or words
    places = pd.Index(levels).get_indexer(values)
    return Column(name, scale, np.where(places < 0, np.nan, places), dict(enumerate(levels)))


def _scale_of_numbers(known: np.ndarray, kind: str) -> Scale:
    least, most = known.min(), known.max()
    if np.isin(known, [least, most]).all():
        return Scale.BINARY
    leans_low = np.median(known) < (least + most) / 2
    is_small = kind != "categorical" and least == 0 and most <= LARGEST_EVEN_COUNT
    is_tally = (known % 1 == 0).all() and least >= 0 and (leans_low or is_small)
    if kind == "categorical":
        thins_out = least == 0 and np.mean(known == most) < RARE_TOP
        return Scale.COUNT if is_tally and thins_out else Scale.ORDINAL
    return Scale.COUNT if is_tally and least <= LARGEST_LEAST_COUNT else Scale.REAL


def _in_known_order(words: list[str]) -> list[str] | None:
    for steps in _STEPS:
        places = [steps.get(_plain(word)) for word in words]
        if None not in places and len(set(places)) == len(words):
            return [word for _, word in sorted(zip(places, words, strict=True))]
    # As survey tools write them: "1 - Never", "2 - Hardly ever".
    numbers = [re.match(r"(\d+)\s*[-–=:.)]\s*[^\W\d]", word) for word in words]
    by_number = {int(found[1]): word for found, word in zip(numbers, words, strict=True) if found}
    return [by_number[n] for n in sorted(by_number)] if len(by_number) == len(words) else None


def _in_given_order(name: str, words: list[str], order: Sequence[str]) -> list[str]:
    places = {_plain(level): place for place, level in enumerate(order)}
    places |= {level: place for place, level in enumerate(order)}
    found = {word: places.get(word, places.get(_plain(word), -1)) for word in words}
    if lacking := [word for word in words if found[word] < 0]:
        raise InputError(
            f"--order: column {name!r} also holds {lacking[0]!r}; list it, or mark it missing "
            "with --na"
        )
    return sorted(words, key=found.__getitem__)


def _plain(word: str) -> str:
    return " ".join(re.sub(r"[-_.,]", " ", word).casefold().split())
