"""Columns as R, Stata and Weka store them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from blanketbench.reading.options import Keys, Reading
from blanketbench.reading.tables import read_table

NOISE = np.random.default_rng(0).normal(size=120).round(3)


def read(source, **keys):
    return read_table(
        source if isinstance(source, pd.DataFrame) else str(source), Reading(), Keys(**keys)
    )


def test_a_partly_labelled_integer_is_a_count(tmp_path):
    visits = np.r_[np.arange(112) % 15, [99] * 8]
    labels = {"visits": {0: "none", 99: "refused"}}
    frame = pd.DataFrame({"visits": visits, "x": NOISE})
    pyreadstat.write_dta(frame, str(tmp_path / "t.dta"), variable_value_labels=labels)
    found = read(tmp_path / "t.dta")
    assert found.table.columns[0].scale == "count" and "'refused'" in found.notes[1]
    np.testing.assert_array_equal(
        found.table.columns[0].values, np.where(visits < 99, visits, np.nan)
    )


def test_rs_kinds_of_column_beside_a_function():
    """kinds.R wrote the file."""
    found = read(Path(__file__).with_name("kinds.RData"))
    squares = np.arange(1, 41) ** 2 / 7
    np.testing.assert_allclose(found.table.column("series").values, squares)
    scaled = (squares - squares.mean()) / squares.std(ddof=1)
    np.testing.assert_allclose(found.table.column("scaled").values, scaled)
    rating = found.table.column("rating")
    assert [rating.label(value) for value in rating.values[:3]] == ["low", "medium", "high"]
    assert found.aside["day"].isna().sum() == 1 and found.aside["day"].iloc[1].startswith(
        "2019-04-15"
    )
    assert found.aside["moment"].iloc[0] == "2021-03-02 00:00:00+01:00"


@pytest.mark.parametrize(
    ("kind", "mark"), [("integer", ","), ("INTEGER [0, 50]", "\t"), ("real", ", ")]
)
def test_arff_as_weka_reads_it(tmp_path, kind, mark):
    rows = "\n".join(f"{value}{mark}'{'ab'[n % 2]} c'" for n, value in enumerate(NOISE))
    header = f"@relation r\n@attribute\tx\t{kind}\n@attribute y {{'a c','b c'}}\n@data\n"
    (tmp_path / "t.arff").write_text(header + rows)
    np.testing.assert_array_equal(read(tmp_path / "t.arff").table.columns[0].values, NOISE)


@pytest.mark.parametrize("writer", ["to_parquet", "to_csv"])
def test_a_duration_is_a_number_with_its_unit(tmp_path, writer):
    seconds, path = np.abs(NOISE * 9000).round(), tmp_path / f"t.{writer[3:]}"
    getattr(pd.DataFrame({"wait": pd.to_timedelta(seconds, "s"), "x": NOISE}), writer)(
        path, index=False
    )
    found = read(path)
    assert found.table.column("wait").values.tolist() == seconds.tolist()
    assert "in seconds" in found.columns["note"][0]


def test_an_inf_costs_one_cell_and_ascii_is_called_so(tmp_path):
    pd.DataFrame({"x": ["Inf", "-Inf", *NOISE[2:]], "y": NOISE[::-1]}).to_csv(
        tmp_path / "t.csv", index=False
    )
    found = read(tmp_path / "t.csv")
    assert found.table.column("x").gaps.sum() == 2 and found.notes[0].startswith("Read as ASCII")
    assert not found.columns["note"].str.contains("binned").any()


def test_a_99_below_the_other_values_is_a_value_unless_far_below():
    low = np.r_[[99] * 4, 125 + np.arange(116) % 20]
    found = read(
        pd.DataFrame({"pressure": low, "born": np.where(low > 99, low + 1830, 99), "x": NOISE})
    )
    assert [column.gaps.sum() for column in found.table.columns] == [0, 4, 0]
