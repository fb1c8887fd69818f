"""A fitted network as BIF, in the narrow dialect that pgmpy and pyAgrum both read."""

from itertools import product

import numpy as np
import pandas as pd

from blanketbench.core.rare import FEWEST
from blanketbench.core.table import Bins, Table
from blanketbench.reading.names import identifiers
from blanketbench.reading.tables import MISSING_STATE
from blanketbench.report.findings import Findings
from blanketbench.report.sharing.states import shown_states, without_small_counts

MOST_CELLS = 200_000  # in one variable's table
SMOOTHING = 2  # pseudo-counts in each of its rows, spread like the variable's own frequencies


def consensus_bif(findings: Findings, shared: Bins | None = None) -> str:
    """On `shared` states it has no small count. Without them it is exact."""
    table = findings.case.table
    bins = shared or table.bins
    dag = fitted_dag(findings, bins)
    return to_bif(dag, bins.codes[:, bins.rows], table.names, bins.labels, bool(shared))


def shared_bins(table: Table) -> Bins:
    """A column's own states if all are common levels; or else pooled, or cut at round limits."""
    codes, labels = table.bins.codes.copy(), list(table.bins.labels)
    for place, column in enumerate(table.columns):
        counts = np.bincount(codes[place, table.bins.rows], minlength=len(labels[place]))
        is_cut = any(label.startswith("up to ") for label in labels[place])
        if is_cut or counts.min() < FEWEST:
            states = len(labels[place]) - (MISSING_STATE in labels[place])
            codes[place], labels[place] = shown_states(column, states, states + 1)
            if np.sum(column.gaps & table.bins.rows) >= FEWEST:
                codes[place, column.gaps] = len(labels[place])
                labels[place].append(MISSING_STATE)
    return Bins(codes, labels, table.bins.rows)


def fitted_dag(findings: Findings, bins: Bins) -> np.ndarray:
    consensus = findings.posterior.consensus
    return within_table_limit(consensus.dag, list(map(len, bins.labels)), consensus.confidence)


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


def to_bif(
    dag: np.ndarray,
    codes: np.ndarray,
    names: list[str],
    labels: list[list[str]],
    is_shared: bool = False,
) -> str:
    """A row whose code is -1 in a family does not count for it."""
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
        family = codes[[*parents, child]]
        cells = np.ravel_multi_index(tuple(family[:, family.min(axis=0) >= 0]), shape)
        counts = np.bincount(cells, minlength=np.prod(shape)).reshape(-1, shape[-1])
        table = fit_table(without_small_counts(counts) if is_shared else counts)
        given = " | " + ", ".join(variables[parent] for parent in parents) if parents else ""
        lines.append(f"probability ( {variables[child]}{given} ) {{")
        for setting, row in zip(
            product(*(states[p] for p in parents)), table.tolist(), strict=True
        ):
            start = f"({', '.join(setting)})" if parents else "table"
            lines.append(f"  {start} {', '.join(f'{chance:.10f}' for chance in row)};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def fit_table(counts: np.ndarray) -> np.ndarray:
    """Probabilities from `counts[configuration, state]`."""
    overall = counts.sum(axis=0) + 0.5
    padded = counts + SMOOTHING * overall / overall.sum()
    return padded / padded.sum(axis=1, keepdims=True)


def name_key(table: Table, bins: Bins) -> pd.DataFrame:
    names, labels = table.names, bins.labels
    rows = [
        (name, state, variable, plain)
        for name, variable, node_states in zip(names, identifiers(names), labels, strict=True)
        for state, plain in zip(node_states, identifiers(node_states), strict=True)
    ]
    return pd.DataFrame(rows, columns=["column", "state", "bif_variable", "bif_state"])
