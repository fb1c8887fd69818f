"""Feed our parsers mangled tables, graphs and times. Each must give a result or a clear error.

python benchmarks/fuzzing.py [INPUTS [KIND]]
"""

import faulthandler
import random
import resource
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

import pandas as pd

from blanketbench.core.errors import InputError
from blanketbench.reading.graphs.binding import read_graph
from blanketbench.reading.names import Names
from blanketbench.reading.options import Reading
from blanketbench.reading.tables import read_table
from blanketbench.reading.times import read_times, steps_of

MOST_SECONDS, MOST_BYTES = 20, 4 * 2**30
PIECES = [
    *",;\t\n\r\"'\\|[]{}<>-.:/ 0\0é%",
    "->",
    "NA",
    "Inf",
    "1e999",
    "9" * 30,
    "-1",
    "days",
    "Q1",
]
ROWS = [(n, f"{n * 7 % 11}.{n}", "ab"[n % 2], f"2020-01-{n + 1:02}") for n in range(12)]
SAMPLES = {
    "tables": [
        "\n".join(mark.join(map(str, row)) for row in [("n", "x", "kind", "day"), *ROWS])
        for mark in ",;\t "
    ],
    "graphs": [
        "source,target\na,b\nb,c\n",
        '"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n',
        ",a,b,c\na,0,-1,0\nb,1,0,2\nc,0,2,0\n",
        'dag {\n u [latent]\n u -> {a b}\n "a" <-> c\n}',
        'digraph { 0 [label="a"]; 0 -> b [dir=both, arrowtail=none]; b -> c }',
        '[1] "[a][b|a][c|a:b]"',
        "Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a --> b\n2. b o-o c\n",
        "a -> b -> c\nc <- a\n",
        '<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/>'
        '<edge source="a" target="b" directed="false"/></graph></graphml>',
    ],
    "times": [
        "\n".join(pd.date_range("1969-11-20", periods=6, freq="13D").strftime(spelling))
        for spelling in (
            *("%d/%m/%y", "%Y-%m-%d %H:%M+01:00", "%b %d", "%YM%m", "%Y.%m", "%YQ1", "%G-W%V"),
            *("wave %j", "%d days 04:00:00", "%Y%m%d", "%A, %d %B %Y"),
        )
    ],
}


def mangled(text: str, rng: random.Random) -> str:
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        piece = rng.choice(["", rng.choice(PIECES), text[rng.randrange(len(text) + 1) :][:12]])
        text = text[:start] + piece + text[start + rng.choice([0, 1, 1, 5]) :]
    return text


def parse(kind: str, text: str, path: Path) -> None:
    path.write_text(text, encoding="utf-8")
    if kind == "tables":
        read_table(str(path), Reading())
    elif kind == "graphs":
        read_graph(path, Names([*"abc"], [*"abc"]), "--dag", allow_unmeasured=True)
    else:
        cells = pd.Series(text.split("\n"), dtype="string").str.strip().replace("", None)
        steps_of(read_times(cells, "when"))


def fuzz(kind: str, inputs: int, is_capped: bool = False) -> Counter:
    outcomes: Counter = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(inputs):
            rng = random.Random(seed)
            if is_capped:
                faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
            try:
                parse(kind, mangled(rng.choice(SAMPLES[kind]), rng), Path(folder, "input.txt"))
                outcomes["result"] += 1
            except InputError:
                outcomes["clear error"] += 1
            except Exception as error:
                ours = [f for f in traceback.extract_tb(error.__traceback__) if "blanketb" in f[0]]
                outcomes[f"{type(error).__name__} in {ours[-1].name}, line {ours[-1].lineno}"] += 1
    return outcomes


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    for kind in sys.argv[2:] or SAMPLES:
        print(
            kind, dict(fuzz(kind, int(sys.argv[1]) if sys.argv[1:] else 10_000, True)), flush=True
        )
