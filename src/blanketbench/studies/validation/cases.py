from functools import partial
from itertools import product

from blanketbench.compare.plan import Comparison, make_plan
from blanketbench.compare.tasks import case_seed
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.networks import random_network
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.sources import Source, from_network, source_of


def draw(
    source: str, block: range, network: dict, sizes: list[int], folds: int, probes: int, seed: int
) -> list[Comparison]:
    name = network.get("name", source)  # a sweep's variants share their seeds
    if network.get("variables"):
        shape = network["variables"], network["density"], network["strength"]
        known = random_network(*shape, derive_rng(seed, "network", name))
        sampler: Source = partial(from_network, known)
    else:
        sampler = source_of(Scenario(bif=network["bif"]) if network else Scenario(network=source))
    cases = []
    for rows, repeat in product(sizes, block):
        case = sampler(rows, derive_rng(seed, "sample", name, rows, repeat)).as_case()
        own_seed = case_seed(seed, f"validation/cases/{name}/{rows}/{repeat}")
        keys = {"network": source, "rows": rows, "repeat": repeat}
        cases.append(Comparison(case, own_seed, make_plan(case, folds, probes, own_seed), keys))
    return cases
