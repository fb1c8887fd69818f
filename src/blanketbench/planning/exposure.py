"""Answer a question about one exposure: a figure, or no figure and what would settle it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import pandas as pd

from blanketbench.checks.warning import TableWarning, flag
from blanketbench.core.case import AllRows
from blanketbench.core.words import some
from blanketbench.effects.fit import contrasts_in
from blanketbench.effects.intervals import Estimate, spanning
from blanketbench.effects.named import Estimation
from blanketbench.effects.plan import Line, Method, Plan, Role
from blanketbench.effects.question import Question
from blanketbench.effects.results import COLUMNS, Case, Caveat, Doubt, NamedEffect, result_table
from blanketbench.planning.make import make_plan
from blanketbench.planning.shifts import APART, differ, extremes, shifts_of

MOST_NAMED = 3
CAVEATS = {"order": Caveat.CASES, "outliers": Caveat.CASES, "reference": Caveat.CASES}
CAVEATS |= {"overlap": Caveat.OVERLAP, "hidden": Caveat.HIDDEN}


class Order(NamedTuple):
    later: list[str]  # all other columns of unknown order came first
    estimates: Sequence[Estimate]
    further: str = ""  # flags that this order would need as well


def answer_exposure(
    rows: AllRows, question: Question, seed: int, dags: Sequence[nx.DiGraph] = ()
) -> NamedEffect:
    """`dags` are the posterior's draws, with the columns' names for nodes."""
    plan = make_plan(rows, question, seed, dags)
    if plan.unsettled:
        return _without_figure(plan, Doubt(plan.unsettled))
    estimation, lines = Estimation(plan, seed), dict(plan.lines)
    plan = plan._replace(lines=lines)
    orders, is_chance = _orders(rows, estimation, seed, lines)
    if len(orders) > 1 and not is_chance:
        return _without_figure(plan, _ask_the_order(plan, orders))
    if doubt := estimation.doubt:
        return _without_figure(plan, doubt)._replace(**estimation.diagnostics())
    found = estimation.result()._replace(plan=_plan_table(plan))
    if len(orders) > 1:
        spans = [spanning(each) for each in zip(*(one.estimates for one in orders), strict=True)]
        is_now = found.effects["lag"] == 0
        found.effects.loc[is_now, ["low", "high"]] = [span[1:3] for span in spans]
        found.effects.loc[is_now, "note"] += (
            " The interval is the union of the 95% intervals under every order of the other "
            "columns."
        )
    return found


def _orders(
    rows: AllRows, leading: Estimation, seed: int, lines: dict[str, Line]
) -> tuple[list[Order], bool]:
    """Those whose answers differ, each as its flags would give it; and whether only by chance."""
    plan = leading.plan
    absorbed = [name for name in plan.doubtful if lines[name].role == Role.FIXED]
    others = [plan.place(name) for name in plan.doubtful if name not in absorbed]
    shifts, is_unrelated = shifts_of(leading.fit, others) if others else ({}, True)
    for name, shift in shifts.items():
        size = (
            f"{abs(shift):.1f} standard errors" if abs(shift) > APART / 2 else "little on its own"
        )
        lines[name] = Line(lines[name].role, f"{lines[name].reason}; it moves the answer by {size}")
    unused = [name for name in plan.doubtful if lines[name].role == Role.LEFT_OUT]
    tried = [unused, [], *extremes(shifts), *([name] for name in absorbed)]
    tried = list(map(list, dict.fromkeys(map(tuple, tried))))
    if len(tried) < 2 or (not absorbed and sum(map(abs, shifts.values())) < APART / 2):
        return [], True
    estimated = cache(lambda later: _in_order(rows, plan, list(later), seed))
    orders = _distinct(estimated(tuple(sorted(later))) for later in tried)
    moving = sorted({*absorbed, *(name for name, shift in shifts.items() if abs(shift) > APART)})
    if len(orders) > 1 and len(moving) <= MOST_NAMED:  # then one of these is the true order
        every = (later for size in range(len(moving) + 1) for later in combinations(moving, size))
        found = list(filter(None, map(estimated, every)))
        orders = found if len(_distinct(found)) > 1 else orders
    return orders, is_unrelated and not absorbed


def _distinct(orders: Iterable[Order | None]) -> list[Order]:
    kept: list[Order] = []
    for order in filter(None, orders):
        kept += [order] * all(differ(order.estimates, other.estimates) for other in kept)
    return kept


def _in_order(rows: AllRows, plan: Plan, later: list[str], seed: int) -> Order | None:
    bans = [(name, plan.question.exposure or "") for name in (*later, *plan.later)]
    known = rows.knowledge._replace(forbidden=[*rows.knowledge.forbidden, *bans])
    settled = make_plan(
        rows._replace(knowledge=known), plan.question._replace(adjust_all=True), seed
    )
    if settled.unsettled:
        return None
    estimation = Estimation(settled, seed)
    if (poor := estimation.overlap) and not poor.is_mild:
        return next((Order(later, case.estimates, case.settle_with) for case in poor.cases), None)
    return Order(later, estimation.fit.estimates)


def _ask_the_order(plan: Plan, orders: list[Order]) -> Doubt:
    exposure, cases = plan.question.exposure or "", []
    contested = list(dict.fromkeys(name for order in orders for name in order.later))
    for later, estimates, further in orders:
        first = [name for name in contested if name not in later]
        words = [f"{some(first, MOST_NAMED)} came first"] if first else []
        words += [f"{some(later, MOST_NAMED)} came after {exposure}"] if later else []
        later = [*later, *plan.later]
        bans = [flag("forbid", name, exposure) for name in later]
        if len(later) > MOST_NAMED and not plan.rows.knowledge.names:
            bans = [flag("tier", exposure), flag("tier", *later)]
        flags = " ".join(filter(None, ["--adjust-all", *bans, further]))
        cases.append(Case("if " + ", and ".join(words), flags, estimates))
    message = (
        f"The answer depends on whether {some(list(map(repr, contested)))} came before "
        f"{exposure!r}, which the rows cannot say. Give {cases[0].settle_with} "
        f"{cases[0].condition}, or {cases[-1].settle_with} {cases[-1].condition}."
    )
    return Doubt(TableWarning("order", contested, message), cases)


def _without_figure(plan: Plan, doubt: Doubt) -> NamedEffect:
    name, contrasts = plan.question.exposure or "", contrasts_in(plan).words
    row = {"cause": name, "lag": 0, "adjust_for": "", "note": doubt.warning.message}
    row |= {"caveat": CAVEATS.get(doubt.warning.kind, Caveat.DESIGN), "method": ""}
    if doubt.warning.kind == "hidden":
        row["method"] = str(Method.NONE)
    lines = dict(plan.lines)
    for column in doubt.warning.columns if doubt.warning.kind == "order" else ():
        lines[column] = Line(Role.OPEN, lines[column].reason.rpartition("; ")[2])
    lines[name] = Line(Role.EXPOSURE, f"it gets no estimate. {doubt.warning.message[:-1]}")
    tables = {table: result_table(table) for table in COLUMNS} | {
        "effects": result_table("effects", [row | {"contrast": words} for words in contrasts]),
        "cases": result_table("cases", list(_case_rows(name, contrasts, doubt.cases))),
        "plan": _plan_table(plan._replace(lines=lines)),
    }
    return NamedEffect(**tables, warnings=[doubt.warning])


def _case_rows(cause: str, contrasts: list[str], cases: Sequence[Case]) -> Iterator[dict]:
    for place, contrast in enumerate(contrasts):
        for condition, flags, estimates in cases:
            labels = {"cause": cause, "assumption": condition, "settle_with": flags}
            yield labels | {"contrast": contrast} | estimates[place]._asdict()


def _plan_table(plan: Plan) -> pd.DataFrame:
    lines = sorted(plan.lines.items(), key=lambda item: list(Role).index(item[1].role))
    return result_table(
        "plan",
        [{"column": name, "role": str(role), "reason": why} for name, (role, why) in lines if name],
    )
