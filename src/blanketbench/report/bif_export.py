"""A fitted network as BIF, in the narrow dialect that pgmpy and pyAgrum both read."""

from itertools import product

import numpy as np
import pandas as pd

from blanketbench.core.table import Table
from blanketbench.reading.names import identifiers
from blanketbench.report.findings import Findings

MOST_CELLS = 200_000  # in one variable's table
SMOOTHING = 2  # pseudo-counts in each of its rows, spread like the variable's own frequencies


def consensus_bif(findings: Findings) -> str:
    table = findings.case.table
    codes = table.bins.codes[:, table.bins.rows]
    return to_bif(fitted_dag(findings), codes, table.names, table.bins.labels)


def fitted_dag(findings: Findings) -> np.ndarray:
    consensus, labels = findings.posterior.consensus, findings.case.table.bins.labels
    return within_table_limit(consensus.dag, list(map(len, labels)), consensus.confidence)


def within_table_limit(dag: np.ndarray, states: list[int], confidence: np.ndarray) -> np.ndarray:
    """`dag` less the least certain parents of any variable whose table would be too large."""
    dag = dag.copy()
    for child, parents in enumerate(dag.T):
        while (
            parents.any()
            and np.prod(states, where=parents, dtype=float) * states[child] > MOST_CELLS
        ):
            parents[np.where(parents, confidence[:, child], np.inf).argmin()] = False
    return dag


def to_bif(dag: np.ndarray, codes: np.ndarray, names: list[str], labels: list[list[str]]) -> str:
    variables, states = identifiers(names), [identifiers(names) for names in labels]
    lines = ["network consensus {", "}"]
    for name, node_states in zip(variables, states, strict=True):
        lines += [
            f"variable {name} {{",
            f"  type discrete [ {len(node_states)} ] {{ {', '.join(node_states)} }};",
            "}",
        ]
    for child, column in enumerate(dag.T):
        parents = np.flatnonzero(column).tolist()
        shape = [len(states[variable]) for variable in (*parents, child)]
        cells = np.ravel_multi_index(tuple(codes[[*parents, child]]), shape)
        table = fit_table(np.bincount(cells, minlength=np.prod(shape)).reshape(-1, shape[-1]))
        given = " | " + ", ".join(variables[parent] for parent in parents) if parents else ""
        lines.append(f"probability ( {variables[child]}{given} ) {{")
        for setting, row in zip(product(*(states[p] for p in parents)), table, strict=True):
            start = f"({', '.join(setting)})" if parents else "table"
            lines.append(f"  {start} {', '.join(f'{chance:.10f}' for chance in row)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def fit_table(counts: np.ndarray) -> np.ndarray:
    """Probabilities from `counts[configuration, state]`."""
    overall = counts.sum(axis=0) + 0.5
    padded = counts + SMOOTHING * overall / overall.sum()
    return padded / padded.sum(axis=1, keepdims=True)


def name_key(table: Table) -> pd.DataFrame:
    names, labels = table.names, table.bins.labels
    rows = [
        (name, state, variable, plain)
        for name, variable, node_states in zip(names, identifiers(names), labels, strict=True)
        for state, plain in zip(node_states, identifiers(node_states), strict=True)
    ]
    return pd.DataFrame(rows, columns=["column", "state", "bif_variable", "bif_state"])
