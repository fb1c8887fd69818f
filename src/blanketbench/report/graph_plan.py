"""What became of each column in the graph, for a study that names no exposure."""

import pandas as pd

from blanketbench.effects.plan import Role
from blanketbench.report.findings import Findings

IN_GRAPH = "in the graph"


def graph_plan(findings: Findings) -> pd.DataFrame:
    case, settings = findings.case, findings.settings
    lines = {
        row.column: (IN_GRAPH, f"its scale is {row.scale}")
        if row.column in case.table.names
        else (Role.LEFT_OUT, row.note.removeprefix("set aside: ") or row.kind)
        for row in findings.description.columns.itertuples()
    }
    for key, role in (
        ("time", Role.TIME),
        ("group", Role.FIXED if case.dependence.groups is not None else Role.CLUSTER),
        ("cluster", Role.CLUSTER),
        ("weights", Role.WEIGHT),
        ("event", Role.EVENT),
    ):
        if settings.get(key) in lines:
            lines[settings[key]] = role, f"by --{key}"
    for name in (case.table.names[part] for parts in case.wholes for part in parts):
        lines[name] = IN_GRAPH, "it is a share of a whole, and gets no edge to the other shares"
    for warning in findings.description.warnings:
        if warning.kind == "grouped":
            lines[warning.columns[0]] = Role.CLUSTER, warning.message
        elif warning.kind == "serial":
            lines["(the order of the rows)"] = Role.TIME, warning.message
    rows = [(name, str(role), reason) for name, (role, reason) in lines.items()]
    return pd.DataFrame(rows, columns=["column", "role", "reason"])
