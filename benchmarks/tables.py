"""Generated tables as a user would bring them, for the other benchmarks."""

import pandas as pd

from blanketbench.core.case import Case
from blanketbench.core.table import Scale
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.scenario import Scenario

WORDS = dict(enumerate(["oak", "elm", "ash", "fir", "yew", "box"]))


def draw(rows: int, seed: int, **settings: object) -> tuple[pd.DataFrame, Case]:
    source = {} if "network" in settings else {"graph": "erdos-renyi"}
    case = generate(Scenario(**source | settings), rows, seed)
    frame = pd.DataFrame({own.name: own.values.round(4) for own in case.table.present.columns})
    for column in case.table.present.columns:
        if column.scale == Scale.NOMINAL:
            frame[column.name] = frame[column.name].map(WORDS)
    return frame, case
