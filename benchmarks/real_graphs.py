"""Whether sure arrows and sure links hold up on real tables.

python benchmarks/real_graphs.py [cuts | changes] [FIRST_SEED]

`cuts` draws 300 rows and 7 columns of the tables whose order is known. `changes` makes a change
that means nothing to each of ten tables, and counts the sure links that then fall under a half.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.prepare import prepare_case
from blanketbench.posterior.fit import fit_posterior
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.scenarios.real_tables import real_table, tiers_of
from blanketbench.scenarios.scenario import WITH_ORDER

CUTS, SURE = 100, 0.9
CHANGED = (*WITH_ORDER[1:], "sachs", "syntren3", "dream4_1", "petshop_low")
IN_TIME = ("algerian", "petshop_low")  # their rows are not shuffled


def directions(frame: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As reported, and were the model right."""
    case = prepare_case(read_table(frame, Reading()), {"rows": 5000}, 0).case
    found, names = fit_posterior(case, np.random.default_rng(0)).consensus, case.table.names
    return tuple(
        pd.DataFrame(own, names, names) for own in (found.direction, found.model_direction)
    )


def cuts(first: int) -> pd.DataFrame:
    frames, rows = {name: real_table(name).frame for name in WITH_ORDER}, []
    for seed in range(first, first + CUTS):
        tiers = tiers_of(name := WITH_ORDER[seed % len(WITH_ORDER)])
        cut = frames[name][tiers.sample(7, random_state=seed).index]
        both = directions(cut.sample(min(300, len(cut)), random_state=seed))
        for kind, found in zip(("reported", "model"), both, strict=True):
            steps = tiers[found.index].to_numpy() - tiers[found.index].to_numpy()[:, None]
            is_sure = found.to_numpy() > SURE
            rows.append(
                (kind, is_sure.sum(), *(np.sum(is_sure & (w * steps > 0)) for w in (1, -1)))
            )
    return pd.DataFrame(rows, columns=["", "sure", "forwards", "backwards"]).groupby("").sum()


def variants(name: str, frame: pd.DataFrame, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    amounts = [column for column in frame.select_dtypes("number") if frame[column].nunique() > 10]
    fractions = (frame[amounts] % 1 > 0).sum()
    rounded = frame.copy()
    if fractions.any():  # the cell that comes nearest to changing how its column is read
        column = fractions[fractions > 0].idxmin()
        row = (frame[column] % 1 > 0).idxmax()
        rounded.loc[row, column] = round(frame.loc[row, column])
    else:
        rounded.loc[0, amounts[0]] = round(frame.loc[0, amounts[0]], -1)
    yield "cell", rounded
    yield "units", frame.assign(**{column: frame[column] * 2.54 for column in amounts})
    yield "columns", frame.sample(frac=1, axis=1, random_state=seed)
    if name not in IN_TIME:
        yield "rows", frame.sample(frac=1, random_state=seed)


def changes(seed: int) -> pd.DataFrame:
    rows = []
    for name in CHANGED:
        before = directions(frame := real_table(name).frame)[0]
        is_sure = np.triu(before + before.T > SURE)
        for change, changed in variants(name, frame, seed):
            after = directions(changed)[0].reindex_like(before).fillna(0)
            rows.append(
                (change, name, is_sure.sum(), np.sum(is_sure & (after + after.T < 0.5).values))
            )
    table = pd.DataFrame(rows, columns=["change", "table", "sure", "fell"])
    return pd.concat([table.groupby(key)[["sure", "fell"]].sum() for key in ("table", "change")])


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:2] or ("cuts", "changes"):
            print(globals()[part](int(sys.argv[2]) if sys.argv[2:] else 5000), flush=True)
