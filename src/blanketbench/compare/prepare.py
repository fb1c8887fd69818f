"""From a table as it was read, and the config's `evaluate` section, to the case to compare on."""

from typing import Any

from blanketbench.case import Case
from blanketbench.compare.findings import Description
from blanketbench.reading.case import read_knowledge, read_truth, shuffled_sample
from blanketbench.reading.tables import ReadTable


def prepare_case(
    read: ReadTable, title: str, truth: Any, knowledge: dict[str, Any], rows: int, seed: int
) -> tuple[Case, Description]:
    notes, true_graph = list(read.notes), None
    table = shuffled_sample(read.table, rows, seed)
    known = read_knowledge(knowledge, read)
    if truth is not None:
        true_graph, truth_notes = read_truth(truth, read)
        notes += truth_notes
    if table.rows < read.table.rows:
        notes.append(f"A random {table.rows:,} of the {read.table.rows:,} rows were used.")
    return Case(table, true_graph, known), Description(title, notes, read.columns)
