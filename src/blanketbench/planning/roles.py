"""Each column's role by the user's words and the graphs, before its values are looked at."""

from collections.abc import Sequence

import networkx as nx

from blanketbench.checks.warning import flag
from blanketbench.core.table import Column, Scale
from blanketbench.effects.plan import TOLD_BEFORE, Role, Unsettled
from blanketbench.effects.roles import is_valid_adjustment, measured_adjustment
from blanketbench.models.constants import SURE
from blanketbench.planning.draft import Draft
from blanketbench.planning.order import descent_in, place_columns
from blanketbench.posterior.users_graph import users_network

OF_THE_DESIGN = {
    "weights": (Role.WEIGHT, "it holds the sampling weights"),
    "event": (Role.EVENT, ""),
    "time": (Role.TIME, "it puts the rows in order"),
    "group": (Role.CLUSTER, "you named it as the groups"),
    "cluster": (Role.CLUSTER, "you named it as the clusters"),
    "intervened": (Role.LEFT_OUT, "it says which rows an experiment set"),
    "excluded": (Role.LEFT_OUT, "you excluded it"),
    "identifier": (Role.LEFT_OUT, "it only identifies the rows"),
    "date": (Role.LEFT_OUT, "it is a date"),
}


def give_roles(draft: Draft, dags: Sequence[nx.DiGraph]) -> None:
    """`dags` are the posterior's draws, with the columns' names for nodes."""
    rows, question = draft.rows, draft.question
    names, placement = rows.table.present.names, place_columns(rows.table, rows.knowledge, question)
    draft.assign(draft.outcome, Role.OUTCOME, "")
    draft.assign(draft.exposure, Role.EXPOSURE, "")
    if question.instrument:
        draft.assign(question.instrument, Role.INSTRUMENT, "it acts only through the exposure")
    for place in (place for place in placement.before if place < len(names)):
        draft.assign(names[place], Role.ADJUSTED, TOLD_BEFORE)
    for place in placement.after:
        draft.assign(names[place], Role.LEFT_OUT, "you said that it does not cause the exposure")
    draft.vouched |= set(rows.knowledge.earliest)
    if not question.adjust_all:
        draft.vouched |= {column.name for column in draft.having(Role.ADJUSTED)}
    follows = descent_in(dags, placement, question, names)
    for place in placement.unplaced:
        name, is_sure = names[place], bool(dags) and not 1 - SURE < follows[place] < SURE
        if follows[place] < SURE:
            reason = "the graphs put it first" if is_sure else "its order is not known"
            draft.assign(name, Role.ADJUSTED, reason)
        else:
            reason = "the graphs put it after the exposure" if is_sure else "you did not list it"
            draft.assign(name, Role.LEFT_OUT, reason)
            draft.later += [name] * is_sure
        draft.doubtful += [name] * (not is_sure)
    if question.dag:
        _by_graph(draft, users_network(question.dag, names), placement.unplaced)
    for name, kind, note, *_ in rows.aside:
        if name not in names:
            draft.assign(name, *OF_THE_DESIGN.get(kind, (Role.LEFT_OUT, note)))


def _by_graph(draft: Draft, users: nx.DiGraph, unplaced: list[int]) -> None:
    names = draft.rows.table.present.names
    cause, outcome = names.index(draft.exposure), names.index(draft.outcome)
    if not nx.has_path(users, outcome, cause):
        users.add_edge(cause, outcome)
    measured = {*users} & {*range(len(names))}
    held = measured - nx.descendants(users, cause) - {cause, outcome}
    if not is_valid_adjustment(users, cause, outcome, held):
        valid = measured_adjustment(users, cause, outcome, measured)
        held = held if valid is None else set(valid)
    for place in measured.intersection(unplaced):
        name, role = names[place], Role.ADJUSTED if place in held else Role.LEFT_OUT
        draft.assign(name, role, "your graph says so")
        draft.doubtful = [other for other in draft.doubtful if other != name]
        draft.later = [other for other in draft.later if other != name] + [name] * (
            place not in held
        )


def take_in_asides(draft: Draft) -> None:
    """Nothing that was to be adjusted for is lost because a graph has no use for it."""
    question = draft.question
    for name, kind, note, values, _ in draft.aside("unreadable", "date"):
        if kind == "unreadable" and (question.adjust_all or not question.adjust):
            message = f"{name!r} cannot be adjusted for: {note}. Or give {flag('exclude', name)}."
            raise Unsettled([name], message, "unreadable")
        if values is not None and (question.adjust_all or name in question.adjust):
            draft.put(Column(name, Scale.REAL, values))
            draft.assign(name, Role.ADJUSTED, TOLD_BEFORE)
