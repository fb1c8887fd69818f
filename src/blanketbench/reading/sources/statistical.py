"""Formats that name and type their columns: Parquet, SPSS, Stata, SAS, R and ARFF."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from blanketbench.reading.options import MOST_ROWS, Reading
from blanketbench.reading.sources.grid import MARGIN, Grid, as_input_error, check_size, typed_grid
from blanketbench.reading.sources.labels import with_labels
from blanketbench.reading.sources.r_data import read_r
from blanketbench.reading.sources.text import decode

_ARFF_NAME = r"""(?im)^( *@attribute +(?:'[^']*'|"[^"]*"|\S+) +)"""
_ARFF_TABS = re.compile(r"""('[^'\n]*'|"[^"\n]*")|(?<=[^\s,]) *\t[ \t]*(?=[^\s,])""")


def read_parquet(path: Path, reading: Reading) -> Grid:
    from pyarrow import parquet

    with as_input_error(path, "Parquet"):
        stored = parquet.ParquetFile(path)
        check_size(stored.metadata.num_rows, len(stored.schema_arrow), MARGIN)
        return typed_grid(stored.read().to_pandas(), "Read as Parquet.")


def read_labelled(path: Path, reading: Reading, kind: str, function: str) -> Grid:
    """The codes that a file declares missing are gaps. SAS keeps its labels in a file beside it."""
    with as_input_error(path, kind):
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
    notes = []
    for name, words in labels.items():
        is_ordinal = facts.variable_measure.get(name) == "ordinal"
        table[name], said = with_labels(table[name], words, is_ordinal, reading)
        notes += said
    return typed_grid(table, f"Read as {kind}.", *notes)


def read_arff(path: Path, reading: Reading) -> Grid:
    text = decode(path, reading.encoding)[0]
    check_size(len(re.findall(r"(?m)^[^%@\s]", text)), len(re.findall(r"(?mi)^@attribute", text)))
    with as_input_error(path, "ARFF"):
        import arff

        stored = arff.loads(_as_plain_arff(text))
    table = pd.DataFrame(stored["data"], columns=[name for name, _ in stored["attributes"]])
    for name, levels in stored["attributes"]:
        if isinstance(levels, list):
            table[name] = pd.Categorical(table[name], list(dict.fromkeys(levels)))
    return typed_grid(table, "Read as ARFF.")


def _as_plain_arff(text: str) -> str:
    """Weka takes dates, ranges and tabs, and an `integer` as any number. The parser does not."""
    header, *rest = re.split(r"(?im)^([ \t]*@data\b)", text, maxsplit=1)
    header = re.sub(_ARFF_NAME + r"date\b.*", r"\1string", header.replace("\t", " "))
    header = re.sub(_ARFF_NAME + r"(integer|real|numeric)\b.*", r"\1numeric", header)
    return header + _ARFF_TABS.sub(lambda found: found[1] or ",", "".join(rest))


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
