from blanketbench.compare.plan import Comparison
from blanketbench.compare.tasks import case_seed
from blanketbench.core.locations import bundled_networks
from blanketbench.core.seeds import derive_rng
from blanketbench.scenarios.scenario import Scenario
from blanketbench.scenarios.sources import Sample, source_of
from blanketbench.studies.ranking.system import generate

SYSTEM_CASE = "guided/cases/{system}/d{variables}/noise{noise}/{instance}"


def draw(
    source: str, block: range, noise: list[float], rows: int, bins: int, seed: int
) -> list[Comparison]:
    """`source` is a family and a size, or one of pgmpy's Gaussian networks."""
    cases = []
    if source not in bundled_networks(".json"):
        for keys, system in generate("guided", source, block, noise, rows, seed):
            case = Sample.of_numbers(system.values, system.graph).as_case(bins)
            cases.append(Comparison(case, case_seed(seed, SYSTEM_CASE.format(**keys)), keys=keys))
        return cases
    network = source_of(Scenario(network=source))
    for instance in block:
        rng = derive_rng(seed, "gaussian sample", source, instance)
        case = network(rows, rng).as_case(bins)
        own_seed = case_seed(seed, f"guided/cases/networks/{source}/{instance}")
        keys = {"system": source, "variables": len(case.table.names), "noise": None}
        cases.append(Comparison(case, own_seed, keys=keys | {"instance": instance}))
    return cases
