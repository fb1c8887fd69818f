"""Read the columns that describe a study's design: weights, clusters, events and experiments."""

import re
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.case import Design
from blanketbench.core.errors import InputError
from blanketbench.core.words import some
from blanketbench.reading.columns import Facts, classify_columns
from blanketbench.reading.identifiers import numbered_ids
from blanketbench.reading.names import column_named, matching
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.scales import NEGATIONS

NOT_TOGETHER = [
    *[("event", other) for other in ("time", "group", "weights")],
    *[("intervened", other) for other in ("time", "group", "weights")],
]
OF_AN_EVENT = {"event", "dead", "died", "death", "deceased", "failed", "relapse"}
OF_NO_EVENT = {"censored", "alive", "living", "survived"}
YES, NO = {"yes", "y", "true", "on", "ja"} | OF_AN_EVENT, NEGATIONS | OF_NO_EVENT
SAME_VALUES = {"1": "true", "true": "1", "0": "false", "false": "0"}
NOTHING_SET = NO | {"-", "0", "obs", "observed", "observational"}


def spelt_keys(keys: Keys, names: list[str]) -> Keys:
    def spelt(key: str, name: object) -> str:
        return column_named(str(name), names, f"--{key}")

    named = [key for key in Keys._fields if key not in ("lags", "event_value")]
    single = [key for key in named if isinstance(getattr(keys, key), str | int)]
    keys = keys._replace(**{key: spelt(key, getattr(keys, key)) for key in single})  # type: ignore[arg-type]
    keys = keys._replace(context=[spelt("context", name) for name in keys.context])
    if isinstance(keys.intervened, Mapping):
        pairs = [
            (spelt("intervened", flag), spelt("intervened", target))
            for flag, target in keys.intervened.items()
        ]
        keys = keys._replace(intervened=dict(pairs))
    if keys.lags is not None and not keys.time:
        raise InputError("--lags needs --time")
    if keys.event_value is not None and not keys.event:
        raise InputError("--event-value needs --event")
    for one, other in combinations(single, 2):
        if getattr(keys, one) == getattr(keys, other) and {one, other} != {"group", "cluster"}:
            raise InputError(f"{getattr(keys, one)!r} cannot be both the {one} and the {other}")
    for name in set(keys.context).intersection(keys.set_aside):
        raise InputError(f"--context: {name!r} is already given as --{keys.set_aside[name]}")
    for one, other in NOT_TOGETHER:
        if getattr(keys, one) and getattr(keys, other):
            cure = "; --cluster allows for repeated rows" if other == "group" else ""
            raise InputError(f"--{one} cannot go with --{other}{cure}")
    return keys


def read_design(
    cells: Mapping[str, pd.Series], keys: Keys, reading: Reading, facts: Facts
) -> Design:
    """`cells` are the columns that are set aside, as text by line."""
    design = Design()
    if keys.weights:
        design = design._replace(
            weights=_weights(cells[keys.weights], keys.weights, reading, facts)
        )
    if keys.cluster:
        clusters = read_groups(cells[keys.cluster], keys.cluster, "--cluster")
        if clusters.max() < 1:
            raise InputError(f"--cluster: {keys.cluster!r} names only one cluster")
        design = design._replace(clusters=clusters)
    if keys.event:
        text = cells[keys.event]
        censored = event_values(text, keys, reading)[0]
        events = _plain(text) != censored if censored else True
        design = design._replace(events=np.where(text.isna(), np.nan, events))
    return design


def event_values(text: pd.Series, keys: Keys, reading: Reading) -> list[str]:
    """The one that means censoring comes first, and is empty if no row was censored."""
    name, levels = keys.event or "", sorted(_plain(text).dropna().unique())
    if keys.event_value is not None:
        (given,) = _plain(pd.Series([keys.event_value]))
        event = given if given in levels else SAME_VALUES.get(given, given)
        if event not in levels:
            held = some(list(map(repr, levels))) if levels else "nothing"
            raise InputError(f"--event-value: {name!r} holds {held}, and no {keys.event_value!r}")
    if 2 < len(levels) <= MOST_NUMBERED_CATEGORIES:  # for the graph, any of them ends the time
        return sorted(levels, key=lambda level: level not in NO)
    if keys.event_value is None or len(levels) > 2:
        if len(levels) == 2 and not (yes := _yes(levels, name, reading))[1:]:
            return sorted(levels, key=yes.__contains__)
        if len(levels) == 2:  # the plan asks which it is
            return levels
        return ["", *levels] if np.nansum(_yes_or_no(text, name, "--event", reading)) else levels
    return [next((level for level in levels if level != event), ""), event]


def is_event_stated(levels: list[str], keys: Keys, reading: Reading) -> bool:
    """By the user, or by words such as dead and alive."""
    is_told = keys.event_value is not None or keys.event in reading.order
    return is_told or not (OF_AN_EVENT | OF_NO_EVENT).isdisjoint(levels)


def read_groups(text: pd.Series, name: str, flag: str) -> np.ndarray:
    if text.isna().any():
        raise InputError(
            f"{flag}: column {name!r} is empty on line {text.index[text.isna()].min()}: fill it "
            "in, or remove the row"
        )
    return numbered_ids(text)


def read_experiments(
    cells: Mapping[str, pd.Series], keys: Keys, used: list[str], reading: Reading
) -> dict[str, np.ndarray]:
    """For each column that was set, the rows in which it was."""
    if isinstance(keys.intervened, str):
        text = cells[keys.intervened].fillna("")
        listings = {
            cell: _targets(cell, line, used) for line, cell in text.drop_duplicates().items()
        }
        flags = [(name, text == cell) for cell, names in listings.items() for name in names]
    else:
        flags = [
            (target, _yes_or_no(cells[flag], flag, "--intervened", reading) == 1)
            for flag, target in (keys.intervened or {}).items()
        ]
    was_set: dict[str, np.ndarray] = {}
    for target, rows in flags:
        if target not in used:
            raise InputError(f"--intervened: its target {target!r} is not a column in use")
        was_set[target] = was_set.get(target, False) | np.asarray(rows, bool)
        if was_set[target].all():
            raise InputError(f"--intervened: {target!r} was set in every row: give it as --first")
    if keys.intervened and not any(rows.any() for rows in was_set.values()):
        raise InputError("--intervened: no row has a column that was set")
    return {name: was_set[name] for name in used if name in was_set and was_set[name].any()}


def _targets(cell: str, line: int, used: list[str]) -> list[str]:
    if matching(cell, used) or cell.lower() not in NOTHING_SET:
        parts = [cell] if matching(cell, used) else re.split(r"[,;|+]", cell)
        words = (w for part in parts for w in ([part] if matching(part, used) else part.split()))
        return [column_named(word, used, f"--intervened, line {line}") for word in words]
    return []


def _weights(text: pd.Series, name: str, reading: Reading, facts: Facts) -> np.ndarray:
    as_numbers = reading._replace(continuous=[name], categorical=(), exclude=())
    weights = classify_columns(text.fillna("").to_frame(name), as_numbers, facts)[0].values
    weights = weights.to_numpy(float, na_value=np.nan)
    if not (is_fit := weights >= 0).all():
        line = text.index[~is_fit][0]
        raise InputError(
            f"--weights: column {name!r}, line {line}: {text.fillna('')[line]!r} is negative or "
            "missing; every row needs a weight of 0 or more"
        )
    if np.count_nonzero(weights) < 2:
        raise InputError(f"--weights: {name!r} is 0 in nearly every row")
    return weights / weights.mean()


def _plain(text: pd.Series) -> pd.Series:
    return text.str.lower().str.removesuffix(".0")


def _yes_or_no(text: pd.Series, name: str, flag: str, reading: Reading) -> np.ndarray:
    """1, 0, or NaN in a gap."""
    words = _plain(text)
    levels = sorted(words.dropna().unique())
    if not 1 <= len(levels) <= 2:
        raise InputError(
            f"{flag}: column {name!r} must hold two values, such as 0 and 1, and not "
            f"{len(levels)} ({some(list(map(repr, levels))) if levels else 'it is empty'})"
        )
    if len(yes := _yes(levels, name, reading)) > 1:
        raise InputError(
            f"{flag}: which of {some(list(map(repr, levels)))} in {name!r} means yes? List them "
            "with --order, the yes last"
        )
    return np.where(words.isna(), np.nan, words.isin(yes))


def _yes(levels: list[str], name: str, reading: Reading) -> list[str]:
    """Those that may mean yes: the higher of two numbers, or the last in --order."""
    if name in reading.order:
        return [str(reading.order[name][-1]).lower()]
    if all(level.removeprefix("-").isdecimal() for level in levels):
        return [level for level in [max(levels, key=int)] if int(level)]
    return sorted(YES.intersection(levels) or set(levels) - NO)
