"""One table, saved in every format, reads the same."""

import bz2
import gzip
import lzma
import random
import zipfile

import arff
import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata
from running import ROOT

from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table

RNG = np.random.default_rng(0)
LEVELS = {"town": ["Köln", "Bern", "Graz"], "mood": ["low", "medium", "high"], "ill": ["no", "yes"]}
TABLE = pd.DataFrame(
    {name: RNG.choice(levels, 60) for name, levels in LEVELS.items()}
    | {"height": RNG.normal(170, 9, 60).round(1), "visits": RNG.geometric(0.12, 60) * 1.0}
).mask(RNG.random((60, 5)) < 0.03)
TEXT = TABLE.to_csv(index=False).encode()
LABELS = {name: dict(enumerate(levels, 1)) for name, levels in LEVELS.items()}
CODES = TABLE.assign(
    **{name: TABLE[name].map({v: k for k, v in own.items()}) for name, own in LABELS.items()}
)
FACTORS = TABLE.astype({name: pd.CategoricalDtype(levels) for name, levels in LEVELS.items()})


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("folder/table.csv", TEXT)


def write_arff(path):
    attributes = [(name, LEVELS.get(name, "NUMERIC")) for name in TABLE]
    rows = TABLE.astype(object).where(TABLE.notna(), None).to_numpy().tolist()
    stored = {"relation": "r", "description": "a note\n" * 50, "attributes": attributes}
    path.write_text(arff.dumps(stored | {"data": rows}), encoding="utf-8")


def write_spss(path):
    """Its gaps are a code that the file declares missing."""
    missing = {name: [-7.0] for name in TABLE}
    pyreadstat.write_sav(
        CODES.fillna(-7), path, variable_value_labels=LABELS, missing_ranges=missing
    )


WRITERS = {
    "csv.gz": lambda path: path.write_bytes(gzip.compress(TEXT)),
    "csv.bz2": lambda path: path.write_bytes(bz2.compress(TEXT)),
    "xz": lambda path: path.write_bytes(lzma.compress(TEXT)),
    "zip": write_zip,
    "xlsx": lambda path: TABLE.to_excel(path, index=False),
    "parquet": TABLE.to_parquet,
    "arff": write_arff,
    "sav": write_spss,
    "dta": lambda path: pyreadstat.write_dta(CODES, path, variable_value_labels=LABELS),
    "xpt": lambda path: pyreadstat.write_xport(TABLE, path),
    "rds": lambda path: rdata.write_rds(path, FACTORS),
    "RData": lambda path: rdata.write_rda(path, {"small": FACTORS[:3], "whole": FACTORS}),
}


def read(path, **options):
    return read_table(str(path), Reading(**options))


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_gives_the_same_table(tmp_path, suffix):
    (tmp_path / "plain.csv").write_bytes(TEXT)
    WRITERS[suffix](tmp_path / f"table.{suffix}")
    ours, plain = (read(tmp_path / name).table for name in (f"table.{suffix}", "plain.csv"))
    assert [own.scale for own in ours.columns] == ["nominal", "ordinal", "binary", "real", "count"]
    np.testing.assert_array_equal(ours.bins.codes, plain.bins.codes)
    for own, other in zip(ours.columns, plain.columns, strict=True):
        assert (own.name, own.labels) == (other.name, other.labels)
        np.testing.assert_allclose(own.values, other.values)


def test_a_declared_order_counts(tmp_path):
    labels, measures = {"town": LABELS["town"]}, {"town": "ordinal"}
    pyreadstat.write_sav(
        CODES, tmp_path / "t.sav", variable_value_labels=labels, variable_measure=measures
    )
    town = read(tmp_path / "t.sav").table.columns[0]
    assert town.scale == "ordinal" and list(town.labels.values()) == LEVELS["town"]


def test_an_ordered_factor_as_r_writes_it():
    """saveRDS(data.frame(town = ordered(rep(c("Köln", "Bern", "Graz"), 4), ...), n = ...))"""
    town = read(ROOT / "tests/ordered.rds").table.columns[0]
    assert town.scale == "ordinal" and list(town.labels.values()) == LEVELS["town"]


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_is_named(tmp_path, suffix):
    (tmp_path / f"table.{suffix}").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match=r"table\."):
        read(tmp_path / f"table.{suffix}")


@pytest.mark.parametrize(("content", "limit"), [(b"1,2\n", "1,000,000 rows"), (b"1,2,", "MB long")])
def test_a_compressed_file_obeys_the_limits(tmp_path, content, limit):
    (tmp_path / "bomb.csv.gz").write_bytes(gzip.compress(content * 2**22, 1) * 500)
    with pytest.raises(InputError, match=limit):
        read(tmp_path / "bomb.csv.gz")


def test_a_hidden_sheet_is_passed_over_and_a_stray_cell_is_named(tmp_path):
    TABLE.to_excel(tmp_path / "t.xlsx", index=False)
    book = openpyxl.load_workbook(tmp_path / "t.xlsx")
    hidden = book.create_sheet("scratch")
    hidden.sheet_state, hidden["A1"], hidden["Z900"] = "hidden", 1, 1
    book.save(tmp_path / "t.xlsx")
    assert read(tmp_path / "t.xlsx").table.names == list(TABLE)
    book.active["XFD3000"] = "oops"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="cell XFD3000"):
        read(tmp_path / "t.xlsx")


def test_parquets_bytes_and_lists_are_set_aside(tmp_path):
    odd = TABLE.assign(blob=b"\xff\xfe", tags=[[1, 2]] * 60).set_index("town", drop=False)
    odd.to_parquet(tmp_path / "t.parquet")
    assert read(tmp_path / "t.parquet").table.names == list(TABLE)


def mutated(content, rng):
    pieces = [*b'",;\t\n\r*.-e{}[]<>|: \\\x00\xff0']
    content = bytearray(content)
    for _ in range(rng.choice([1, 3, 20])):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice([0, 1, 1, 8, 300])
        content[start:end] = rng.choice([b"", bytes([rng.choice(pieces)]), content[start:end] * 2])
    return bytes(content)


@pytest.mark.parametrize("seed", range(150))
def test_a_fuzzed_table_gives_a_result_or_a_clear_error(tmp_path, seed):
    rng = random.Random(seed)
    (tmp_path / "t.csv").write_bytes(mutated(TEXT[: rng.choice([40, 150, 2000])], rng))
    try:
        assert len(read(tmp_path / "t.csv").table.columns) >= 2
    except InputError as error:
        assert len(str(error)) > 10
