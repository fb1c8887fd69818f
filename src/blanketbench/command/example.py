"""`blanketbench example`: an invented cohort with a first guess at its graph, or a real study."""

from pathlib import Path

import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.core.locations import STUDIES
from blanketbench.core.words import listed
from blanketbench.scenarios.cohort import GUESS, cohort

COMMANDS = {
    "heart": "evaluate heart.csv --out study --budget quick \\\n"
    "  --outcome disease --first age sex --last disease --dag heart.dagitty",
    "plant": "learn plant.csv --out plant --outcome power",
    "nhefs": "effect nhefs.csv --out quitting --outcome wt82_71 --exposure qsmk --adjust-all",
}


def write_example(example: str) -> None:
    if example == "heart":
        files = {"heart.csv": cohort().to_csv(index=False), "heart.dagitty": GUESS}
    else:
        frame = pd.read_csv(STUDIES / f"{example}.csv.gz", dtype=str)
        files = {f"{example}.csv": frame.to_csv(index=False)}
    for name, text in files.items():
        if Path(name).exists() and Path(name).read_bytes() != text.encode():
            raise InputError(f"{name} is already here: move it, or use another folder")
    for name, text in files.items():
        Path(name).write_bytes(text.encode())
    print(f"Wrote {listed(files)}. Try:\n")
    print(f"blanketbench {COMMANDS[example]}")
