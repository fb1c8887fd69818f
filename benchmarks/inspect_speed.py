"""`blanketbench inspect` against format 1's, on a wide, a long and a nearly empty table.

python benchmarks/inspect_speed.py
"""

import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from measuring import ROOT, blanketbench, released


def write_tables(folder: Path) -> None:
    rng = np.random.default_rng(0)
    for name, shape in {"wide": (30, 1000), "long": (1_000_000, 8)}.items():
        table = pd.DataFrame(rng.normal(size=shape).round(3)).add_prefix("v")
        table["v0"] = rng.choice(["oak", "elm", "ash"], len(table))
        table.to_csv(folder / f"{name}.csv", index=False)
    book = openpyxl.Workbook()
    for row in [list("abc"), *rng.integers(3, size=(100, 3)).tolist()]:
        book.active.append(row)
    book.active["CV200000"] = "stray"
    book.save(folder / "stray-cell.xlsx")


if __name__ == "__main__":
    rows = []
    with tempfile.TemporaryDirectory() as folder, released(1) as old:
        write_tables(Path(folder))
        for table in sorted(Path(folder).iterdir()):
            ours, theirs = (
                min(blanketbench(["inspect", table], folder, code) for _ in range(2))
                for code in (ROOT, old)
            )
            rows.append([table.name, *ours, *theirs, theirs.seconds / ours.seconds])
    columns = ["table", "seconds", "MB", "format 1's seconds", "its MB", "times faster"]
    print(pd.DataFrame(rows, columns=columns).to_markdown(index=False, floatfmt=".1f"))
