import numpy as np
import pandas as pd
import pytest
from asking import prepared

from blanketbench.core.errors import InputError
from blanketbench.reading.times import read_times, steps_of

MONTHS, DAYS = (
    pd.date_range("1960", periods=200, freq="MS"),
    pd.date_range("1969-12-01", periods=90),
)
QUARTERS, WORKING = MONTHS[::3], pd.bdate_range("2021-03-01", periods=60, tz="Europe/Berlin")
REGULAR = {
    "two-digit years": DAYS.strftime("%d/%m/%y"),
    "over seventy years": pd.date_range("1940", periods=70, freq="YS").strftime("%d-%b-%y"),
    "year first": DAYS.strftime("%y-%m-%d"),
    "month and year": MONTHS.strftime("%b %y"),
    "month and early year": pd.date_range("1999", periods=40, freq="MS").strftime("%b-%y"),
    "month and day": DAYS.strftime("%b %d"),
    "1960M1": [f"{month.year}M{month.month}" for month in MONTHS],
    "1960.1 to 1960.12": [f"{month.year}.{month.month}" for month in MONTHS],
    "1960.1 to 1960.4": [f"{day.year}.{day.quarter}" for day in QUARTERS],
    "tenths": [f"{1960 + step / 10:.1f}" for step in range(50)],
    "1960Q3": [f"{day.year}Q{day.quarter}" for day in QUARTERS],
    "Q3 1960": [f"Q{day.quarter} {day.year}" for day in QUARTERS],
    "1600": [f"{year}-06-01" for year in range(1600, 1700)],
    "2300": [f"{day:02}.02.2400" for day in range(1, 30)] + ["01.03.2400"],
    "working days with a zone": WORKING.astype(str),
    "working days in UTC": WORKING.tz_convert("UTC").astype(str),
    "summer time": pd.date_range("2021-10-30", periods=60, freq="h", tz="Europe/Berlin").astype(
        str
    ),
    "durations": pd.to_timedelta(range(60), "h").astype(str),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", REGULAR)
def test_a_regular_series_in_any_order_of_rows(name):
    order = np.random.default_rng(0).permutation(len(REGULAR[name]))
    text = pd.Series(np.array(REGULAR[name])[order], dtype="string")
    assert steps_of(read_times(text, "when")).tolist() == order.tolist()


def test_the_repeated_hour_is_named():
    hours = pd.date_range("2021-10-29", periods=90, freq="h", tz="Europe/Berlin")
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(90, 2)), columns=["x", "y"])
    with pytest.raises(InputError, match="end of summer time"):
        prepared(frame.assign(when=hours.strftime("%Y-%m-%d %H:%M")), time="when")
