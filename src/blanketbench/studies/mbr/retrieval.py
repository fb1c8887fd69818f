from pathlib import Path

import numpy as np

from blanketbench.core.tsv import write_tsv
from blanketbench.measures.retrieval import retrieve, tabulate_records
from blanketbench.scenarios.probes import Probes


def record(probes: Path, batches: list[Path], records: Path) -> None:
    planted, rows = Probes(**np.load(probes)), []
    for batch in map(np.load, batches):
        nodes = int(batch["nodes"])
        for index, packed in zip(batch["probes"], batch["graphs"], strict=True):
            fold, seed = np.indices(packed.shape[:2]).reshape(2, -1)
            graphs = np.unpackbits(packed, axis=-1, count=nodes**2).view(bool)
            found = retrieve(graphs.reshape(-1, nodes, nodes), planted, index)
            rows.append({"fold": fold, "seed": seed} | found)
    write_tsv(tabulate_records(rows), records, decimals=None)
