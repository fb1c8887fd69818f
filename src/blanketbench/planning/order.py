"""Which columns came before the exposure, by the user's word and by the graphs'."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from blanketbench.core.errors import InputError
from blanketbench.core.graph import reachable
from blanketbench.core.knowledge import Knowledge
from blanketbench.core.table import Table
from blanketbench.effects.question import Question

if TYPE_CHECKING:
    import networkx


class Placement(NamedTuple):
    """Every column but the exposure and the outcome is in one of these."""

    before: list[int]
    after: list[int]  # or it is known not to cause the exposure
    unplaced: list[int]


def place_columns(table: Table, knowledge: Knowledge, question: Question) -> Placement:
    names = table.present.names
    cause, outcome = names.index(question.exposure or ""), names.index(question.outcome or "")
    permitted, required = knowledge.matrices(names)
    in_order = knowledge._replace(forbidden=()).matrices(names)[0]
    leads_to = reachable(required)
    precedes = (in_order & ~in_order.T) | leads_to
    if question.outcome in knowledge.inputs:
        raise InputError(f"--outcome: {question.outcome!r} is an input, which nothing can affect")
    if precedes[outcome, cause]:
        raise InputError(
            f"--exposure: your knowledge puts the outcome {question.outcome!r} before "
            f"{question.exposure!r}, which then cannot affect it: change one of them"
        )
    # An exposure in --first has no cause, as in a trial, and columns may yet have come before it.
    by_tier = knowledge._replace(forbidden=(), first=(), inputs=()).matrices(names)[0]
    is_later = (by_tier & ~by_tier.T)[cause] | leads_to[cause] | leads_to[outcome]
    is_named = np.isin(names, [*question.adjust, question.by or ""])
    for place in np.flatnonzero(is_named & is_later):
        flag = "--by" if names[place] == question.by else "--adjust"
        raise InputError(f"{flag}: your knowledge puts {names[place]!r} after the exposure")

    # An input's effect holds the other inputs fixed.
    is_before = is_named | precedes[:, cause] | (np.isin(names, knowledge.inputs) & ~is_later)
    if question.adjust_all:
        is_before |= ~is_later & (permitted[:, cause] | ~in_order[:, cause])
    is_after = ~is_before & (is_later | ~permitted[:, cause])
    in_question = (question.exposure, question.outcome, question.instrument)
    is_other = np.array([name not in in_question for name in names])
    before, after, unplaced = (
        np.flatnonzero(chosen & is_other).tolist()
        for chosen in (is_before, is_after, ~is_before & ~is_after)
    )
    return Placement([*before, *range(len(names), len(table.columns))], after, unplaced)


def implied_knowledge(table: Table, knowledge: Knowledge, question: Question) -> Knowledge:
    """The user's knowledge, and the edges that naming an exposure rules out."""
    if not question.outcome or not question.exposure or question.exposure not in table.names:
        return knowledge
    names = table.present.names
    before = [names[c] for c in place_columns(table, knowledge, question).before if c < len(names)]
    before += [name for name in names if name == question.instrument]
    ruled_out = [(question.outcome, name) for name in [question.exposure, *before]]
    ruled_out += [(question.exposure, name) for name in before]
    return knowledge._replace(forbidden=[*knowledge.forbidden, *ruled_out])


def descent_in(
    dags: Sequence["networkx.DiGraph"], placement: Placement, question: Question, names: list[str]
) -> dict[int, float]:
    """For each unplaced column, its share of the graphs in which it follows the exposure or the
    outcome. `dags` have the columns' names for nodes."""
    import networkx as nx  # slow to load, and a run with no question needs none of it

    before, _, unplaced = placement
    if not dags or not unplaced:  # a list of what came first is likelier to be whole than not
        return dict.fromkeys(unplaced, 1.0 if question.adjust else 0.5)
    cause, outcome = question.exposure, question.outcome
    earlier = {name for place, name in enumerate(names) if place in before}
    later = [dag.subgraph({*dag} - earlier).copy() for dag in dags]
    # The knowledge bars single edges, so a longer path may still lead back to the exposure.
    possible = [dag for dag in later if not nx.has_path(dag, outcome, cause)] or later
    follows = Counter[str]()
    for dag in possible:
        follows.update(nx.descendants(dag, cause) | nx.descendants(dag, outcome))
    return {place: follows[names[place]] / len(possible) for place in unplaced}
