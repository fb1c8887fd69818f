"""The processor time and memory of `blanketbench evaluate --budget quick --cores 1`.

python benchmarks/evaluate_speed.py release   against format 1's, at 1,000 × 20
python benchmarks/evaluate_speed.py flags     each flag against a plain run of the same table
python benchmarks/evaluate_speed.py growth    as the table grows
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ROOT, Cost, blanketbench, format_1
from tables import draw

FORMAT_1_LEARNERS = [f"--learner={name}" for name in ("k2ga-large", "hc-bic", "hc-bdeu", "miic")]
ROUNDS = 3


def evaluate(table: pd.DataFrame, *flags: str, code: Path = ROOT) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "table.csv"), index=False)
        arguments = ["evaluate", "table.csv", "--out=out", "--budget=quick", "--cores=1", *flags]
        cost = blanketbench(arguments, folder, code)
        assert (pd.read_csv(Path(folder, "out/scores.tsv"), sep="\t")["status"] == "ok").all()
    return cost


def in_turns(table: pd.DataFrame, **ways: tuple[list[str], Path]) -> dict[str, float]:
    """The least of each way's times, since the first may compile. The last way is the base."""
    rounds = [
        [evaluate(table, *flags, code=code).seconds for flags, code in ways.values()]
        for _ in range(ROUNDS)
    ]
    seconds = np.min(rounds, axis=0)
    ratios = {
        f"{name} ratio": own / seconds[-1] for name, own in zip(ways, seconds[:-1], strict=False)
    }
    return dict(zip(ways, seconds, strict=True)) | ratios


def release():
    mixed, continuous = (draw(1000, 0, mechanism=kind)[0] for kind in ("mixed", "linear"))
    with format_1() as old:
        ways = {"today": ([], ROOT), "format 1": ([], old)}
        yield {"table": "mixed"} | in_turns(mixed, same_learners=(FORMAT_1_LEARNERS, ROOT), **ways)
        yield {"table": "continuous"} | in_turns(continuous, **ways)


def flags():
    series, _ = draw(1000, 0, variables=10, lags=2)
    visits, case = draw(1000, 0, variables=10, visits=10)
    for flag, table in {
        "--time=step": series.assign(step=range(len(series))),
        "--group=person": visits.assign(person=[f"p{n}" for n in case.dependence.groups]),
        "--hidden": draw(2000, 0, hidden=5)[0],
    }.items():
        yield {"flag": flag} | in_turns(table, flagged=([flag], ROOT), plain=([], ROOT))


def growth():
    for kind in ("mixed", "linear"):
        for rows, columns in [(1000, 20), (10_000, 20), (1000, 200), (1000, 1000)]:
            cost = evaluate(draw(rows, 0, variables=columns, mechanism=kind)[0])
            yield {"table": kind, "rows": rows, "columns": columns} | cost._asdict()


if __name__ == "__main__":
    rows = {"release": release, "flags": flags, "growth": growth}[sys.argv[1]]()
    print(pd.DataFrame(rows).to_markdown(index=False, floatfmt=".2f"))
