"""Read the columns that describe a study's design: weights, clusters, events and experiments."""

import re
from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from blanketbench.core.case import Design
from blanketbench.core.errors import InputError
from blanketbench.core.words import some
from blanketbench.reading.columns import Facts, classify_columns
from blanketbench.reading.names import column_named, matching
from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.scales import NEGATIONS

NOT_TOGETHER = [
    *[("event", other) for other in ("time", "group", "weights")],
    *[("weights", other) for other in ("time", "group", "intervened")],
    *[("intervened", other) for other in ("time", "group")],
]
YES = {"yes", "y", "true", "on", "event", "dead", "died", "death", "failed", "relapse", "ja"}
NO = NEGATIONS | {"censored", "alive", "survived"}
NOTHING_SET = NO | {"-", "0", "obs", "observed", "observational"}


def spelt_keys(keys: Keys, names: list[str]) -> Keys:
    def spelt(key: str, name: object) -> str:
        return column_named(str(name), names, f"--{key}")

    single = [
        key for key in Keys._fields if key != "lags" and isinstance(getattr(keys, key), str | int)
    ]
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
        design = design._replace(
            events=_yes_or_no(cells[keys.event], keys.event, "--event", reading)
        )
    return design


def read_groups(text: pd.Series, name: str, flag: str) -> np.ndarray:
    if text.isna().any():
        raise InputError(
            f"{flag}: column {name!r} is empty on line {text.index[text.isna()].min()}: fill it "
            "in, or remove the row"
        )
    return pd.factorize(text.str.lower())[0]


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


def _yes_or_no(text: pd.Series, name: str, flag: str, reading: Reading) -> np.ndarray:
    """1, 0, or NaN in a gap. Of two numbers the higher is yes, and so is the last in --order."""
    words = text.str.lower().str.removesuffix(".0")
    levels = sorted(words.dropna().unique())
    if not 1 <= len(levels) <= 2:
        raise InputError(
            f"{flag}: column {name!r} must hold two values, such as 0 and 1, and not "
            f"{len(levels)} ({some(list(map(repr, levels))) if levels else 'it is empty'})"
        )
    if name in reading.order:
        yes = [str(reading.order[name][-1]).lower()]
    elif all(level.isdecimal() for level in levels):
        yes = [level for level in [max(levels, key=int)] if int(level)]
    elif YES.intersection(levels) or NO.intersection(levels):
        yes = list(YES.intersection(levels) or set(levels) - NO)
    else:
        yes = levels
    if len(yes) > 1:
        raise InputError(
            f"{flag}: which of {some(list(map(repr, levels)))} in {name!r} means yes? List them "
            "with --order, the yes last"
        )
    return np.where(words.isna(), np.nan, words.isin(yes))
