from itertools import product
from typing import Any

from blanketbench.compare.plan import Comparison
from blanketbench.core.seeds import derive_seed
from blanketbench.scenarios.generate import generate
from blanketbench.scenarios.sources import source_of
from blanketbench.studies.benchmark import variants


def draw(
    source: str, block: range, scenario: dict[str, Any], sizes: list[int], seed: int
) -> list[Comparison]:
    """A sweep's variants share their seeds, so that they differ by their settings alone."""
    cases = {}  # a table that is too short gives the same case at each larger size
    for name, variant in variants(source, scenario):
        sampler = source_of(variant)
        for rows, repeat in product(sizes, block):
            case = generate(variant, rows, derive_seed(seed, "scenario", source, repeat), sampler)
            keys = {"scenario": name, "variables": len(case.table.present.columns)}
            keys |= {"rows": case.table.rows, "repeat": repeat}
            cases[*keys.values()] = Comparison(case, derive_seed(seed, *keys.values()), keys=keys)
    return list(cases.values())
