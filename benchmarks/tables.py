"""Tables as a user would bring them, for the other benchmarks."""

from importlib.util import find_spec
from pathlib import Path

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


def acic_table(instance: int) -> tuple[pd.DataFrame, float]:
    """From causallib, in the peers extra; and the true effect of z on y."""
    folder = Path(find_spec("causallib").origin).parent / "datasets/data/acic_challenge_2016"
    drawn = pd.read_csv(folder / f"zymu_{instance}.csv")
    outcome = drawn["y1"].where(drawn["z"] == 1, drawn["y0"])
    frame = pd.read_csv(folder / "x.csv").assign(z=drawn["z"], y=outcome)
    return frame, (drawn["mu1"] - drawn["mu0"]).mean()
