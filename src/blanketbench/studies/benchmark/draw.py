from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.seeds import derive_seed
from blanketbench.core.tsv import write_tsv
from blanketbench.measures.sortability import giveaways
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.sources import source_of
from blanketbench.studies.benchmark.batch_file import Keys, write_batch


def draw(
    tables: Path,
    sortability: Path,
    name: str,
    variants: list[dict[str, Any]],
    sizes: list[int],
    repeats: list[int],
    seed: int,
) -> None:
    """A sweep's variants share their seeds, so that they differ by their settings alone."""
    cases = {}
    for variant in variants:
        scenario = Scenario(**variant["settings"])
        source = source_of(scenario)
        for rows, repeat in product(sizes, repeats):
            case = generate(scenario, rows, derive_seed(seed, "scenario", name, repeat), source)
            cases[
                Keys(variant["name"], len(case.table.present.columns), case.table.rows, repeat)
            ] = case
    write_batch(cases, tables)
    measured = [
        keys._asdict()
        | giveaways(case.table.numbers()[: len(case.truth.names)].T, case.truth.matrix)
        for keys, case in cases.items()
        if case.truth
    ]
    write_tsv(pd.DataFrame(measured), sortability)
