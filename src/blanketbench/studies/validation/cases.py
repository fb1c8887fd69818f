from itertools import product
from typing import Any

from blanketbench.compare.plan import Comparison, make_plan
from blanketbench.compare.tasks import case_seed
from blanketbench.core.graph import Network
from blanketbench.core.locations import bundled_networks
from blanketbench.core.reads import watched
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.networks import random_network
from blanketbench.scenarios.sources import from_network


def draw(
    source: str,
    block: range,
    network: dict[str, Any],
    sizes: list[int],
    folds: int,
    probes: int,
    seed: int,
) -> list[Comparison]:
    known, cases = _network(source, network, seed), []
    for rows, repeat in product(sizes, block):
        case = from_network(known, rows, derive_rng(seed, "sample", source, rows, repeat)).as_case()
        own_seed = case_seed(seed, f"validation/cases/{source}/{rows}/{repeat}")
        keys = {"network": source, "rows": rows, "repeat": repeat}
        cases.append(Comparison(case, own_seed, make_plan(case, folds, probes, own_seed), keys))
    return cases


def _network(name: str, given: dict[str, Any], seed: int) -> Network:
    if given.get("variables"):
        shape = given["variables"], given["density"], given["strength"]
        return random_network(*shape, derive_rng(seed, "network", name))
    from blanketbench.reading.graphs.bif import read_bif  # pgmpy takes seconds to import

    return read_bif(watched(given.get("bif") or bundled_networks(".bif.gz")[name]))
