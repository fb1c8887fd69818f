"""R's data frames, from .rds and .RData files."""

import warnings
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading
from blanketbench.reading.sources.grid import Grid, as_input_error, typed_grid
from blanketbench.reading.sources.labels import with_labels

Attributes = Mapping[str, Any]


class Labelled(NamedTuple):
    codes: Any
    labels: dict[Any, str]


class Frame(NamedTuple):
    table: pd.DataFrame
    notes: list[str]


def read_r(path: Path, reading: Reading) -> Grid:
    with as_input_error(path, "R"), warnings.catch_warnings(action="ignore"):
        frames = {name: found for name, found in _lists(path, reading) if isinstance(found, Frame)}
    if not frames:
        raise InputError(f"{path.name} holds no data frame: save one, with as.data.frame()")
    if reading.sheet not in (None, *frames):
        choices = ", ".join(frames)
        raise InputError(f"there is no data frame {reading.sheet!r}; choose from {choices}")
    name = reading.sheet or max(frames, key=lambda frame_name: frames[frame_name].table.size)
    among = f", the largest of {len(frames)} (--sheet overrules)" if len(frames) > 1 else ""
    table, notes = frames[name]
    return typed_grid(table, f"Read R's data frame {name!r}{among}.", *notes)


def _lists(path: Path, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Only lists are converted: the library fails on a function, and on much else."""
    import rdata

    classes: dict[Any, Any] = {
        "data.frame": partial(_frame, reading=reading),
        "factor": _factor,
        "ordered": partial(_factor, is_ordered=True),
        "Date": _dates,
        "POSIXct": _moments,
        "haven_labelled": _labelled,
        "integer64": _large_integers,
    }
    convert = partial(
        rdata.conversion.convert,
        constructor_dict=classes,
        default_encoding=reading.encoding or "utf-8",
    )
    is_single, kinds = path.suffix.lower() == ".rds", rdata.parser.RObjectType
    stored = rdata.parser.parse_file(path, extension=".rds" if is_single else ".rda").object
    if is_single:
        found = convert(stored)
        yield from found.items() if isinstance(found, dict) else [(path.stem, found)]
    while not is_single and stored.info.type == kinds.LIST:
        name, (value, stored) = stored.tag, stored.value
        if name and value.info.type == kinds.VEC and _is_frame(value, convert):
            yield str(convert(name)), convert(value)


def _is_frame(value: Any, convert: Any) -> bool:
    attribute = value.attributes
    while attribute and attribute.tag:
        if convert(attribute.tag) == "class":
            return "data.frame" in convert(attribute.value[0])
        attribute = attribute.value[1]
    return False


def _frame(stored: Mapping[str, Any], _: Attributes, reading: Reading) -> Frame:
    columns, notes = {}, []
    for name, cells in ((str(name), cells) for name, cells in stored.items()):
        if isinstance(cells, Labelled):
            columns[name], said = with_labels(
                _plain(cells.codes).rename(name), cells.labels, False, reading
            )
            notes += said
        elif getattr(cells, "ndim", 1) == 2:  # as scale() and poly() leave it
            parts = enumerate(np.ma.asarray(cells).T, 1)
            columns |= {name + f".{n}" * (cells.shape[1] > 1): _plain(part) for n, part in parts}
        else:
            columns[name] = _plain(cells)
    return Frame(pd.DataFrame(columns), notes)


def _plain(cells: Any) -> pd.Series:
    if np.ma.is_masked(cells):  # whole numbers, or truths, with gaps
        return pd.Series(cells.data).convert_dtypes().mask(cells.mask)
    return pd.Series(np.asarray(cells) if hasattr(cells, "coords") else cells)


def _numbers(cells: Any) -> np.ndarray:
    return np.ma.filled(np.ma.asarray(cells).astype(float), np.nan)


def _factor(codes: np.ndarray, attributes: Attributes, is_ordered: bool = False) -> Any:
    """Python's writer stores a gap as code 0, which its reader would take for the last level."""
    levels = pd.Series(attributes["levels"], index=range(1, len(attributes["levels"]) + 1))
    words = levels.reindex(np.ma.filled(codes, 0)).to_numpy()
    return pd.Categorical(words, levels.dropna().unique(), is_ordered)


def _dates(days: Any, _: Attributes) -> np.ndarray:
    return _numbers(days).astype("datetime64[D]").astype("datetime64[s]")


def _moments(seconds: Any, attributes: Attributes) -> pd.Series:
    moments = pd.Series((1000 * _numbers(seconds)).round().astype("datetime64[ms]"))
    return moments.dt.tz_localize("UTC").dt.tz_convert(
        str(attributes.get("tzone", [""])[0]) or "UTC"
    )


def _labelled(codes: Any, attributes: Attributes) -> Any:
    labels: Any = attributes.get("labels")
    if not hasattr(labels, "coords"):  # it has no names
        return codes
    words = map(str, labels.coords[labels.dims[0]].values)
    return Labelled(codes, dict(zip(labels.values.tolist(), words, strict=True)))


def _large_integers(bits: np.ndarray, _: Attributes) -> np.ndarray:
    """data.table keeps them in the bits of a double."""
    return np.ma.masked_equal(bits.view(np.int64), np.iinfo(np.int64).min)
