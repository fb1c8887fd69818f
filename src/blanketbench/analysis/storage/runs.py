"""A learner's runs as an .npz file. `graphs` has the whole table's, and then each fold's."""

from pathlib import Path

import numpy as np

from blanketbench.compare.runs import Runs


def write_runs(runs: Runs, path: Path) -> None:
    folds, probes = sorted(runs.folds), sorted(runs.probed)
    whole = [] if runs.whole is None else [runs.whole]
    np.savez_compressed(
        path,
        status=runs.status,
        detail=runs.detail,
        seconds=runs.seconds,
        graphs=np.array(whole + [runs.folds[fold] for fold in folds]),
        probed=np.array([runs.probed[probe] for probe in probes]),
        folds=np.array(folds, int),
        probes=np.array(probes, int),
        twins=np.array(runs.twins),
    )


def read_runs(path: Path) -> Runs:
    stored = np.load(path)
    graphs, probed = list(stored["graphs"]), stored["probed"]
    # Format 1 always holds every run, and does not number them.
    folds = stored["folds"].tolist() if "folds" in stored else range(len(graphs) - 1)
    probes = stored["probes"].tolist() if "probes" in stored else range(len(probed))
    return Runs(
        status=str(stored["status"]),
        detail=str(stored["detail"]),
        seconds=float(stored["seconds"]),
        whole=graphs.pop(0) if len(graphs) > len(folds) else None,
        folds=dict(zip(folds, graphs, strict=True)),
        probed=dict(zip(probes, probed, strict=True)),
        twins=list(stored.get("twins", ())),
    )
