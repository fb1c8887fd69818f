"""Formats that name and type their columns: Parquet, SPSS, Stata, SAS, R and ARFF."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.binning import MOST_NUMBERED_CATEGORIES
from blanketbench.core.errors import InputError
from blanketbench.reading.options import MOST_ROWS, Reading
from blanketbench.reading.sources.grid import MARGIN, Grid, check_size, typed_grid
from blanketbench.reading.sources.text import decode

_ARFF_DATE = re.compile(r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", re.I | re.M)


@contextmanager
def _as_input_error(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ModuleNotFoundError as error:
        raise InputError(
            f"reading {kind} files needs {error.name}: pip install {error.name}"
        ) from None
    except Exception as error:  # each parser raises whatever its first stumble happens to be
        raise InputError(f"{path.name} is not a readable {kind} file: {error}") from None


def read_parquet(path: Path, reading: Reading) -> Grid:
    from pyarrow import parquet

    with _as_input_error(path, "Parquet"):
        stored = parquet.ParquetFile(path)
        check_size(stored.metadata.num_rows, len(stored.schema_arrow), MARGIN)
        return typed_grid(stored.read().to_pandas(), "Read as Parquet.")


def read_labelled(path: Path, reading: Reading, kind: str, function: str) -> Grid:
    """The codes that a file declares missing are gaps. SAS keeps its labels in a file beside it."""
    with _as_input_error(path, kind):
        import pyreadstat

        read = partial(getattr(pyreadstat, function), str(path))
        if reading.encoding and function != "read_por":
            read = partial(read, encoding=reading.encoding)
        facts = read(metadataonly=True)[1]
        check_size(facts.number_rows or 0, facts.number_columns)
        table, facts = read(row_limit=MOST_ROWS + 1)
        labels = facts.variable_value_labels
        catalogues = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        if kind == "SAS" and (catalogue := next(filter(Path.is_file, catalogues), None)):
            formats = pyreadstat.read_sas7bcat(str(catalogue))[1].value_labels
            labels = {
                name: formats[label_set]
                for name, label_set in facts.variable_to_label.items()
                if label_set in formats
            }
    for name, words in labels.items():
        table[name] = _with_labels(
            table[name], words, facts.variable_measure.get(name) == "ordinal"
        )
    return typed_grid(table, f"Read as {kind}.")


def _with_labels(codes: pd.Series, labels: dict[Any, str], is_ordinal: bool) -> Any:
    """A number with a label at a few of its values, such as its two ends, stays a number."""
    present = sorted(codes.replace("", None).dropna().unique())
    labelled = sum(code in labels for code in present)
    is_scale = (
        len(present) > MOST_NUMBERED_CATEGORIES
        or is_ordinal
        or labelled <= max(3, len(present) / 2)
    )
    if codes.dtype.kind == "f" and labelled < len(present) and is_scale:
        return codes
    words = [labels.get(code, str(code).removesuffix(".0")) for code in present]
    levels = list(dict.fromkeys(words))  # codes that share a label are one level
    return pd.Categorical(codes.map(dict(zip(present, words, strict=True))), levels, is_ordinal)


def read_r(path: Path, reading: Reading) -> Grid:
    with _as_input_error(path, "R"), warnings.catch_warnings(action="ignore"):
        import rdata

        classes = dict(rdata.conversion.DEFAULT_CLASS_MAP)
        classes["factor"], classes["ordered"] = _factor, partial(_factor, is_ordered=True)
        classes["Date"] = lambda days, _: pd.to_datetime(np.asarray(days, float), unit="D")
        classes["POSIXct"] = lambda seconds, _: pd.to_datetime(np.asarray(seconds, float), unit="s")
        parsed = rdata.parser.parse_file(
            path, extension=".rds" if path.suffix.lower() == ".rds" else ".rda"
        )
        found = rdata.conversion.convert(
            parsed, classes, default_encoding=reading.encoding or "utf-8"
        )
    objects = found if isinstance(found, dict) else {path.stem: found}
    frames = {
        str(name): frame for name, frame in objects.items() if isinstance(frame, pd.DataFrame)
    }
    if not frames:
        raise InputError(f"{path.name} holds no data frame: save one, with as.data.frame()")
    if reading.sheet not in (None, *frames):
        raise InputError(
            f"there is no data frame {reading.sheet!r}; choose from {', '.join(frames)}"
        )
    name = reading.sheet or max(frames, key=lambda frame_name: frames[frame_name].size)
    among = f", the largest of {len(frames)} (--sheet overrules)" if len(frames) > 1 else ""
    return typed_grid(frames[name], f"Read R's data frame {name!r}{among}.")


def _factor(codes: np.ndarray, attributes: Mapping[str, Any], is_ordered: bool = False) -> Any:
    """Python's writer stores a gap as code 0, which its reader would take for the last level."""
    levels = pd.Series(attributes["levels"], index=range(1, len(attributes["levels"]) + 1))
    words = levels.reindex(np.ma.filled(codes, 0)).to_numpy()
    return pd.Categorical(words, levels.dropna().unique(), is_ordered)


def read_arff(path: Path, reading: Reading) -> Grid:
    text = decode(path, reading.encoding)[0]
    check_size(len(re.findall(r"(?m)^[^%@\s]", text)), len(re.findall(r"(?mi)^@attribute", text)))
    with _as_input_error(path, "ARFF"):
        import arff

        stored = arff.loads(_ARFF_DATE.sub(r"\1string", text))  # it knows no dates
    table = pd.DataFrame(stored["data"], columns=[name for name, _ in stored["attributes"]])
    for name, levels in stored["attributes"]:
        if isinstance(levels, list):
            table[name] = pd.Categorical(table[name], list(dict.fromkeys(levels)))
    return typed_grid(table, "Read as ARFF.")


READERS: dict[str, Callable[[Path, Reading], Grid]] = {
    **dict.fromkeys([".parquet", ".pq"], read_parquet),
    **dict.fromkeys([".sav", ".zsav"], partial(read_labelled, kind="SPSS", function="read_sav")),
    ".por": partial(read_labelled, kind="SPSS", function="read_por"),
    ".dta": partial(read_labelled, kind="Stata", function="read_dta"),
    ".sas7bdat": partial(read_labelled, kind="SAS", function="read_sas7bdat"),
    ".xpt": partial(read_labelled, kind="SAS", function="read_xport"),
    **dict.fromkeys([".rda", ".rdata", ".rds"], read_r),
    ".arff": read_arff,
}
