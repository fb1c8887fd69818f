from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from blanketbench.core.seeds import derive_seed
from blanketbench.learners.built_in import PRESETS
from blanketbench.learners.catalogue import Catalogue
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.scenarios.probes import make_folds, make_probes, paper_design
from blanketbench.studies.mbr.dataset import binned_table
from blanketbench.studies.mbr.learn import packed_graphs, unpacked

SEARCHES, FOLDS = ("k2ga-small", "k2ga-large"), 5  # as in the paper


def record(
    source: Path,
    dataset: str,
    reading: str,
    settings: dict[str, Any],
    chosen: dict[str, Any],
    parents: list[int],
    queries: int,
    seed: int,
) -> pd.DataFrame:
    """One graph for each probe. The folds take the probes in turn."""
    table, parts = binned_table(source, settings, chosen["bins"]), []
    trains = make_folds(table.rows, FOLDS, seed)
    for name, size in product(SEARCHES, parents):
        options = {**PRESETS[name][1].options, "max_parents": chosen["max_parents"]}
        options["generations"] = round(options["generations"] * chosen["effort"])
        entry = Catalogue({"learners": {name: {"method": "k2ga", **options}}})[name]
        own_seed = derive_seed(seed, name) if chosen["probes"] == "fresh" else seed
        design, disjoint = paper_design(queries), chosen["domain"] == "disjoint"
        probes, records = make_probes(table.bins.codes, *design, size, own_seed, disjoint), []
        for fold in range(FOLDS):
            block = range(fold, len(probes.alpha), FOLDS)
            packed = packed_graphs(entry, table, probes, block, trains[[fold]], 1, seed)
            graphs = unpacked(packed, len(table.names) + 1)[:, None]
            records += [retrieve(one, probes, n) for n, one in zip(block, graphs, strict=True)]
        keys = {"reading": reading, "dataset": dataset, "learner": name, "parents": size}
        parts.append(tabulate_records(records).sort_values("probe").assign(**keys))
    return pd.concat(parts)
