"""`blanketbench inspect` against pandas' plain reading, on a wide, a long and a nearly empty table.

python benchmarks/inspect_speed.py
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from measuring import blanketbench, cost_of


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
    with tempfile.TemporaryDirectory() as folder:
        write_tables(Path(folder))
        for table in sorted(Path(folder).iterdir()):
            reader = "read_csv" if table.suffix == ".csv" else "read_excel"
            plain = [sys.executable, "-c", f"import pandas; pandas.{reader}({table.name!r})"]
            ours, theirs = blanketbench(["inspect", table], folder), cost_of(plain, folder)
            rows.append([table.name, *ours, *theirs])
    columns = ["table", "seconds", "MB", "pandas' seconds", "its MB"]
    print(pd.DataFrame(rows, columns=columns).to_markdown(index=False, floatfmt=".1f"))
