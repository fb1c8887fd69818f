"""A table as people really save it reads as the clean one does, or the cause is named."""

import numpy as np
import pandas as pd
import pytest

from blanketbench.analysis.prepare import prepare_case
from blanketbench.core.errors import InputError
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table

RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame(
    {
        "größe": RNG.normal(900, 300, 40).round(2),
        "town, or city": RNG.choice(["Köln", "Zürich", "Bad Tölz"], 40),
        "grade": RNG.integers(1, 5, 40),
        "weight": RNG.normal(0, 3, 40).round(1),
    }
)
TEXT = CLEAN.to_csv(index=False)
SEMICOLONS = CLEAN.to_csv(index=False, sep=";", decimal=",")
HEADER, *LINES = TEXT.splitlines()
SAVINGS = {
    "tabs in UTF-16": CLEAN.to_csv(index=False, sep="\t").encode("utf-16"),
    "pipes": CLEAN.to_csv(index=False, sep="|"),
    "spaces": CLEAN.to_csv(index=False, sep=" "),
    "German Excel": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "thousands": CLEAN.to_csv(index=False, float_format="{:,.2f}".format),
    "UTF-32": TEXT.encode("utf-32"),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "old Mac": TEXT.replace("\n", "\r"),
    "title": "Survey, 2024\n\n" + TEXT,
    "padded title": "Survey;;;\n;;;\n" + SEMICOLONS,
    "empty rows": TEXT.replace("\n", "\n\n,,,\n", 5),
    "footer": TEXT + "\nSource: our own counts\n",
    "wide title": "Survey,Spring 2024,Team,Sales\n\n" + TEXT,
    "double spacing": TEXT.replace("\n", "\n\n"),
    "units under the header": "\n".join([HEADER, "mm,,,kg", *LINES]),
    "survey headers": "\n".join([HEADER, "How big?,Where?,Grade?,Weight?", "q1,q2,q3,q4", *LINES]),
    "units in the cells": CLEAN.assign(weight=CLEAN["weight"].map("{} kg".format)).to_csv(
        index=False
    ),
    "total and average": TEXT + "Total (all),,99,7\nAverage,,2.5,0.2\n",
    "unlabelled sums": TEXT + "{:.2f},,{:.0f},{:.1f}\n".format(*CLEAN.sum(numeric_only=True)),
    "subtotals": "\n".join(
        [HEADER, *LINES[:9], f"9,{CLEAN.iloc[8, 1]} Total,9,9", *LINES[9:], ",Grand Total,9,9"]
    ),
    "stray spaces": "\n".join([HEADER, *(line.replace(",", " , ") for line in LINES)]),
    "one stray separator": "\n".join([HEADER, LINES[0] + ",", *LINES[1:]]),
    "trailing separators": TEXT.replace("\n", ",\n"),
    "letter case": TEXT.replace("Köln", "KÖLN", 1),
    "combining accent": TEXT.replace("Köln", "Ko\u0308ln", 1),
    "full stop": TEXT.replace("Köln", "Köln.", 1),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(str(path), Reading(**options))

    return read


def assert_is_clean(read):
    table = read.table.bins
    assert read.table.names == list(CLEAN) and read.table.rows == len(CLEAN)
    assert read.columns["kind"].tolist() == [
        "continuous",
        "categorical",
        "categorical",
        "continuous",
    ]
    assert (np.array(table.labels[1])[table.codes[1]] == CLEAN["town, or city"]).all()
    assert (table.codes[2] == CLEAN["grade"] - 1).all()
    limits = np.quantile(CLEAN["größe"], [1 / 3, 2 / 3], method="lower")
    assert (table.codes[0] == (CLEAN["größe"].to_numpy()[:, None] > limits).sum(axis=1)).all()
    assert table.labels[0][0] == f"up to {limits[0]:g}"


@pytest.mark.parametrize("content", [TEXT, *SAVINGS.values()], ids=["clean", *SAVINGS])
def test_text_savings(read, content):
    assert_is_clean(read(content))


def test_workbooks_and_parquet(tmp_path):
    with pd.ExcelWriter(tmp_path / "table.XLSX", engine="openpyxl") as book:
        pd.DataFrame({"About": ["See the next sheet"]}).to_excel(book, sheet_name="notes")
        CLEAN.to_excel(book, sheet_name="data", index=False, startrow=3, startcol=1)
        book.sheets["data"]["B1"] = "Survey"
    CLEAN.to_parquet(tmp_path / "table.parquet")
    for name in ("table.XLSX", "table.parquet"):
        assert_is_clean(read_table(str(tmp_path / name), Reading()))


def test_categories_that_differ_only_by_case_are_kept(read):
    table = read(CLEAN.assign(gene=["AA", "Aa", "aa", "Aa"] * 10).to_csv(index=False))
    assert table.table.bins.labels[-1] == ["AA", "Aa", "aa"]
    assert "'Aa' and 'AA' stay apart" in table.columns["note"].iloc[-1]


def test_an_ordinary_last_row_is_no_summary(read):
    ratings = ["good", "average"] * 20
    assert read(CLEAN.assign(größe=ratings).to_csv(index=False)).table.bins.codes.shape == (4, 40)
    assert read("a,b\n" + "0,0\n" * 20 + "1,1\n" * 2).table.bins.codes.shape == (2, 22)


@pytest.mark.parametrize(
    ("cells", "options", "kind", "states", "missing", "note"),
    [
        (["-99.0", *range(1, 40)], {"na": ["-99"]}, "continuous", 3, 1, ""),
        (["#REF!", "#NAME?", *["yes", "no"] * 19], {}, "categorical", 2, 2, ""),
        (["Junior 10", "Junior 12"] * 20, {}, "categorical", 2, 0, ""),
        (["June 10", "Sept. 12"] * 20, {}, "date", 2, 0, "--categorical"),
        (["EU", "NA", "APAC", "eu"] * 2 + ["EU"] * 32, {}, "categorical", 3, 0, "read as"),
        (["east", "NA", "west", "east"] * 10, {}, "categorical", 3, 10, "--not-na"),
        ([*[1, 2, 3] * 13, "x"], {}, "categorical", 4, 0, "'x' is a category"),
        (["", "late", "ill", *[""] * 37], {}, "empty", 2, 38, "only 2 rows"),
        (["north", ""] * 20, {}, "constant", 1, 20, "fill them in"),
        (["x", ""] * 20, {}, "categorical", 2, 0, "tick box"),
        (["about 900", *range(100, 139)], {}, "text", 40, 0, "line 2 has 'about 900'"),
        (["*", ".", *["yes", "no"] * 19], {}, "categorical", 2, 2, ""),
        (["*", ".", *[0, 1] * 19], {}, "categorical", 2, 2, ""),
        (["*", "**", "***", "**"] * 10, {}, "categorical", 3, 0, ""),
        (["KX 96440", *range(315431, 315900, 12)][:40], {}, "identifier", 40, 0, "codes such as"),
        (range(5552438673, 5552438673 + 4000, 100), {}, "identifier", 40, 0, "phone"),
        ([f"0{n}" for n in range(1000, 9000, 200)], {}, "identifier", 40, 0, "leading zeros"),
        ([-99, *np.arange(39) + 150.5], {}, "continuous", 3, 0, "--na -99"),
        (CLEAN["weight"] * 1.8 + 32, {}, "continuous", 3, 0, "a copy of 'weight'"),
        (CLEAN["weight"] + CLEAN["grade"], {}, "continuous", 3, 0, "sum of 'grade' and 'weight'"),
        (["a", "b"] * 20, {"exclude": [" EXTRA"]}, "excluded", 2, 0, "--exclude"),
    ],
)
def test_a_doubtful_column(read, cells, options, kind, states, missing, note):
    if "na" in options:
        options = options | {"continuous": ["extra"]}
    row = read(CLEAN.assign(extra=cells).to_csv(index=False), **options).columns.iloc[-1]
    assert row[["kind", "states", "missing"]].tolist() == [kind, states, missing]
    assert note in row["note"]


def test_no_header(read):
    table = read("\n".join(LINES))
    assert table.table.names[0] == "column_1" and table.table.bins.codes.shape == (4, 40)
    assert read("\n".join(LINES), header=True).table.bins.codes.shape == (4, 39)


def test_columns_are_set_aside_with_a_reason_and_can_be_kept(read):
    extras = {
        "id": np.arange(40),
        "day": pd.date_range("2024-01-01", periods=40).strftime("%d.%m.%Y"),
        "remark": [f"the bird was seen {n} times" for n in range(40)],
        "site": "north",
        "blank": "",
        "again": CLEAN["grade"] * 2,
    }
    text = CLEAN.assign(**extras).to_csv(index=False)
    columns = read(text).columns.set_index("column").loc[list(extras)]
    assert " ".join(columns["kind"]) == "identifier date text constant empty categorical"
    assert columns["note"]["again"] == "duplicate of 'grade'" and columns["note"].all()
    table = read(text, continuous=["id"], categorical=["day"], exclude=["again"])
    assert table.table.names == [*CLEAN, "id", "day"]


@pytest.mark.parametrize(
    ("gaps", "policy", "rows"),
    [(3, "auto", 37), (9, "auto", 40), (9, "drop", 31), (3, "category", 40)],
)
def test_missing_values(read, gaps, policy, rows):
    grades = ["?", "NA", ""] * (gaps // 3) + CLEAN["grade"][gaps:].tolist()
    table = read(CLEAN.assign(grade=grades).to_csv(index=False), missing=policy)
    assert table.table.bins.rows.sum() == rows and table.columns["missing"][2] == gaps
    assert ("(missing)" in table.table.bins.labels[2]) == (rows == 40)
    assert f"{gaps} of 40" in table.notes[-1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n", "only one row"),
        ("a\n1\n2\n3\n", "only one column"),
        ("a,b\nNA,?\nNA,NA\n", "every value in the table is missing"),
        (TEXT + "1,Köln,2,3,4\n", "line 42 has 5 cells"),
        (TEXT.replace(",Köln", ',"Köln', 1), "never closed"),
        (CLEAN.corr(numeric_only=True).to_csv(), "correlation matrix"),
        (CLEAN.cov(numeric_only=True).to_csv(index=False, sep=";", decimal=","), "covariance"),
        ("200\na b c\n2.0\n0.3 1.5\n-0.1 0.2 0.7\n", "covariance matrix"),
        (CLEAN.value_counts(["grade", "town, or city"]).to_csv(), "frequency table"),
        ("a,b\n32%,x\n0.32,y\n7%,x\n", "line 3: '0.32' is among percentages"),
        ("a;b\n1,234;x\n15;y\n7;x\n", "--decimal"),
        (bytes(range(256)) * 3, "binary file"),
        ("a,b\n1,2\n".encode("utf-16-le"), "give its --encoding"),
        ((",".join(["1"] * 1001) + "\n") * 3, "more than 1,000 columns"),
        ("a,b\n" + "1,2\n" * 1_000_200, "more than 1,000,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_cause_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.fixture
def study(tmp_path):
    def study(truth=None, **knowledge):
        (tmp_path / "truth.csv").write_text(truth or "", encoding="utf-8")
        path, read = truth and tmp_path / "truth.csv", read_table(CLEAN, Reading())
        return prepare_case(read, {"truth": path, "knowledge": knowledge, "rows": 40}, seed=0)

    return study


@pytest.mark.parametrize(
    "truth",
    [
        "source,target\ngrade,weight\n",
        "grade\tweight\n",
        "Known edges\n\nTo;From;Sign\nWeight; GRADE;+\n\n",
        "Known edges\n\ngrade,weight\n",
        "Node A,Node B\ngrade,weight\n",
    ],
)
def test_a_true_graph(study, truth):
    case, description, _ = study(truth)
    assert np.argwhere(case.truth.matrix).tolist() == [[2, 3]]
    assert "from 'grade' to 'weight'" in description.notes[-1].lower()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"truth": "source,target\ngrade,wieght"}, "line 2.*did you mean 'weight'"),
        ({"truth": "grade,weight\nweight,größe\ngröße,grade"}, "cycle"),
        ({"truth": "grade,weight,größe\n1,2,3"}, "must list edges"),
        ({"required": [["grade", "age"]]}, "the table has no column 'age'"),
        ({"required": [["grade", "weight"], ["weight", "grade"]]}, "cycle"),
        ({"required": [["grade", "weight"]], "tiers": [["weight"], ["grade"]]}, "earlier tier"),
        ({"tiers": [["weight"], ["weight"]]}, "two tiers"),
    ],
)
def test_impossible_edges_are_named(study, given, message):
    with pytest.raises(InputError, match=message):
        study(**given)


@pytest.mark.parametrize(
    ("cells", "options", "scale", "levels"),
    [
        (["yes", "no"], {}, "binary", ["no", "yes"]),
        (["red", "green", "blue"], {}, "nominal", ["red", "green", "blue"]),
        (["Often", "never", "Sometimes"], {}, "ordinal", ["never", "Sometimes", "Often"]),
        (
            ["Agree", "Strongly disagree", "Neutral"],
            {},
            "ordinal",
            ["Strongly disagree", "Neutral", "Agree"],
        ),
        (["high", "low", "medium"], {}, "ordinal", ["low", "medium", "high"]),
        (["b", "c", "a"], {"order": {"EXTRA": ["C", "a", "b"]}}, "ordinal", ["c", "a", "b"]),
        ([1, 2, 3, 4, 5], {}, "ordinal", []),
        ([0, 0, 0, 1, 1, 2, 3] * 5 + [0, 1, 4, 5, 9], {}, "count", []),
        ([0.5, 1.25, 7.5, 2.125], {}, "real", []),
    ],
)
def test_scales_and_orders(read, cells, options, scale, levels):
    found = read(CLEAN.assign(extra=(cells * 40)[:40]).to_csv(index=False), **options)
    assert found.columns["scale"].iloc[-1] == scale
    assert list(found.table.columns[-1].labels.values()) == levels


def test_an_order_that_lacks_a_level_names_it(read):
    with pytest.raises(InputError, match="also holds 'Zürich'"):
        read(TEXT, order={"town, or city": ["Köln", "Bad Tölz"]})


def test_a_data_frames_own_types_count():
    sizes = pd.Categorical(["S", "XL", "M", "S"] * 10, ["S", "M", "L", "XL"], ordered=True)
    frame = CLEAN.assign(size=sizes, ward=pd.Categorical([7, 3, 12, 3] * 10))
    size, ward = read_table(frame, Reading()).table.columns[-2:]
    assert size.scale == "ordinal" and list(size.labels.values()) == ["S", "M", "XL"]
    assert ward.scale == "nominal"
    assert_is_clean(read_table(CLEAN, Reading()))


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("CO₂,site", "utf-8"),
        ("Växjö,Åre", "cp1252"),
        ("возраст,город", "cp1251"),
        ("płeć,dochód", "cp1250"),
    ],
)
def test_short_texts_keep_their_letters(read, names, encoding):
    assert read(f"{names}\n1,a\n2,b\n1,b\n".encode(encoding)).table.names == names.split(",")


@pytest.mark.parametrize("index_label", ["", False])
@pytest.mark.parametrize("rows", [8, 40])
def test_rs_row_names_in_any_order(read, index_label, rows):
    text = CLEAN.set_axis(RNG.permutation(400)[:40])[:rows].to_csv(index_label=index_label)
    assert read(text).table.names == list(CLEAN)


def test_a_row_of_state_counts_is_skipped(read):
    states = pd.DataFrame(RNG.integers([2, 3, 2], size=(30, 3)), columns=list("abc"))
    found = read(states.to_csv(index=False).replace("\n", "\n2,3,2\n", 1))
    assert found.table.rows == 30 and found.columns["states"].tolist() == [2, 3, 2]


def test_a_surveys_two_headers_name_the_columns_together(read):
    found = read("\n".join(["Height,Where?,Rate us,", ",Response,Food,Staff", *LINES]))
    assert found.table.names == ["Height", "Where?", "Rate us: Food", "Rate us: Staff"]


def test_a_cell_of_many_lines(read):
    comments = ["fine", "a line, and another\n" * 150, *["fine", "poor"] * 19]
    assert read(CLEAN.assign(comment=comments).to_csv(index=False)).table.rows == 40


def test_a_spoilt_column_gets_a_warning_and_an_error_if_it_is_asked_for(read):
    text = TEXT + "about 900,Köln,2,3\n"
    assert [own[:2] for own in read(text).warnings] == [("unreadable", ["größe"])]
    with pytest.raises(InputError, match="line 42 has 'about 900'"):
        read(text, continuous=["größe"])


@pytest.mark.parametrize("line", [",-,", "---,---,---", "=,=,="])
def test_a_line_of_dashes_under_the_header_is_no_row(tmp_path, line):
    rows = [f"{'ab'[n % 2]},{n * 1.5},{n % 7 + 0.25}" for n in range(30)]
    (tmp_path / "t.csv").write_text("\n".join(["kind,size,mass", line, *rows]))
    table = read_table(str(tmp_path / "t.csv"), Reading()).table
    assert table.rows == 30
    assert not any(column.gaps.any() for column in table.columns)


@pytest.mark.parametrize("digits", ["０１２３４５６７８９", "٠١٢٣٤٥٦٧٨٩"])
def test_other_scripts_digits_are_numbers(read, digits):
    grades = CLEAN["grade"].astype(str).str.translate(str.maketrans("0123456789", digits))
    table = read(CLEAN.assign(grade=grades).to_csv(index=False)).table
    assert table.column("grade").values.tolist() == CLEAN["grade"].tolist()
