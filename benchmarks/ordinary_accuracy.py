"""How often an ordinary call on an ordinary table is right, or asks.

python benchmarks/ordinary_accuracy.py [PART [FIRST_SEED [SHARE_OF_THE_SEEDS]]]

The parts are in `PARTS`. The name of a kind of table runs that kind alone.
"""

import sys

import numpy as np
import pandas as pd
from ordinary_tables import ORDINARY, Ordinary, clean, combined
from scipy.special import expit

import blanketbench as bb

SHARE = float(sys.argv[3]) if __name__ == "__main__" and sys.argv[3:] else 1
MEASURED_WIDTHS = 10  # an oracle's widths hardly vary, and some take long


def judged(table: Ordinary) -> dict:
    found = bb.effect(table.frame, **{"outcome": "y", "exposure": "x"} | table.keywords)
    row, prefix = found.effects.iloc[0], "" if table.column == "effect" else f"{table.column}_"
    low, high, asked = row[f"{prefix}low"], row[f"{prefix}high"], np.isnan(row["effect"])
    return {
        "right": table.may_ask if asked else low <= table.truth <= high,
        "asked": asked,
        "width": high - low,
        "why": found.warnings["message"].iloc[0] if asked else "",
    }


def _rngs(first: int, count: int) -> list[np.random.Generator]:
    return [np.random.default_rng(first + number) for number in range(round(count * SHARE))]


def kinds(first: int, names=ORDINARY) -> pd.DataFrame:
    rows = {}
    for name in names:
        tables = list(map(ORDINARY[name], _rngs(first, 100)))
        runs = pd.DataFrame(map(judged, tables))
        oracle = [table.oracle() for table in tables[:MEASURED_WIDTHS] if table.oracle] or [np.nan]
        ratio = runs["width"].dropna().median() / np.median(oracle)
        rows[name] = {**runs[["right", "asked"]].mean(), "width over the oracle's": ratio}
    return pd.DataFrame(rows).T


def combinations(first: int) -> pd.DataFrame:
    runs = pd.DataFrame(judged(combined(rng)) for rng in _rngs(first, 300))
    print(*runs["why"][runs["asked"]], sep="\n")
    return runs.groupby("asked")["right"].agg(tables="size", covered="mean")


def questions(first: int) -> pd.DataFrame:
    runs = pd.DataFrame(judged(clean(rng)) for rng in _rngs(first, 200))
    print(*runs["why"][runs["asked"]], sep="\n")
    return runs["asked"].agg(["size", "sum"]).to_frame()


def noise(first: int) -> pd.DataFrame:
    """An exposure of 8 levels, which has no effect."""
    headlined = []
    for rng in _rngs(first, 300):
        z, y = rng.normal(size=(2, 400))
        frame = pd.DataFrame({"z": z, "x": rng.choice(list("abcdefgh"), 400), "y": y})
        headlined.append(
            "x affects y" in str(bb.effect(frame, outcome="y", exposure="x", adjust_all=True))
        )
    return pd.Series(headlined, name="headlined").agg(["size", "mean"]).to_frame()


def doses(first: int) -> pd.DataFrame:
    """How often the band holds the true dose curve, and does so at its sharpest bend."""
    rows = []
    for rng in _rngs(first, 50):
        z, e, f = rng.normal(size=(3, 1000))
        x = 0.7 * z + e
        for name, shape in {
            "line": np.copy,
            "step": lambda v: 2 * expit(4 * v),
            "fold": np.abs,
        }.items():
            frame = pd.DataFrame({"z": z, "x": x, "y": shape(x) + z + f})
            curve = bb.effect(frame, outcome="y", exposure="x", adjust_all=True).curve
            holds = curve["low"].lt(truth := shape(curve["at"].to_numpy())) & curve["high"].gt(
                truth
            )
            rows.append((name, holds.mean(), holds[curve["at"].abs().idxmin()]))
    return pd.DataFrame(rows, columns=["shape", "covered", "at 0"]).groupby("shape").mean()


PARTS = {part.__name__: part for part in (kinds, combinations, questions, noise, doses)}

if __name__ == "__main__":
    for part in sys.argv[1].split(",") if sys.argv[1:] else PARTS:
        first = int(sys.argv[2]) if sys.argv[2:] else 1000
        figures = PARTS[part](first) if part in PARTS else kinds(first, [part])
        print(f"{part}:", figures.to_markdown(floatfmt=".3g"), sep="\n", flush=True)
