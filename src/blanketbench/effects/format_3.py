"""Format 3 stored a named effect's roles in place of its plan."""

from typing import Any

from blanketbench.effects.plan import TOLD_BEFORE, Role
from blanketbench.effects.results import ESTIMANDS, NamedEffect, result_table

LINES = {
    "told_before": (Role.ADJUSTED, TOLD_BEFORE),
    "taken_before": (Role.ADJUSTED, "its order is not known"),
    "told_after": (Role.LEFT_OUT, "by your word it does not cause the exposure"),
    "taken_after": (Role.LEFT_OUT, "it was taken to come after the exposure"),
}


def with_plan(roles: dict, imputations: int, is_clustered: bool, **tables: Any) -> NamedEffect:
    row, errors = tables["effects"].iloc[0], "clustered" if is_clustered else "robust"
    how = f"its effect is {ESTIMANDS[row['estimand']]}, by {row['method']}, with {errors} errors"
    how += f"; gaps are imputed {imputations} times" * (imputations > 1)
    lines = [(row["cause"], Role.EXPOSURE, how)]
    lines += [(name, *line) for kind, line in LINES.items() for name in roles[kind]]
    plan = [{"column": name, "role": str(role), "reason": why} for name, role, why in lines]
    return NamedEffect(**tables, plan=result_table("plan", plan))
