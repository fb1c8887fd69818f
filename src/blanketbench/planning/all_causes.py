"""The causes of an outcome whose figures must wait, since the table's layout is in doubt."""

from collections.abc import Iterator, Sequence

from blanketbench.checks.design import could_be_weight
from blanketbench.checks.serial import WITHOUT_TIMES
from blanketbench.checks.warning import TableWarning
from blanketbench.core.case import AllRows
from blanketbench.effects.plan import Role, Unsettled
from blanketbench.effects.question import Question
from blanketbench.planning.draft import Draft
from blanketbench.planning.follow_up import settle_follow_up
from blanketbench.planning.weights import is_likely_weight


def withheld_causes(
    rows: AllRows, question: Question, warnings: Sequence[TableWarning]
) -> Iterator[TableWarning]:
    """Each one's `columns` get no figure. The `warnings` are the graph's."""
    draft, names = Draft(rows, question), rows.table.present.names
    draft.vouched |= set(rows.knowledge.earliest)
    for name in [*names, *(column.name for column in rows.aside)]:
        draft.assign(name, Role.LEFT_OUT if name == question.outcome else Role.ADJUSTED, "")
    try:
        settle_follow_up(draft)
    except Unsettled as doubt:
        yield doubt.warning._replace(columns=names)
    for warning in warnings:
        is_tie = warning.kind in ("grouped", "serial") and WITHOUT_TIMES not in warning.message
        if is_tie and question.outcome in warning.columns:
            yield warning
        if warning.kind == "design" and (name := warning.columns[0]) in {*names} - draft.vouched:
            column = rows.table.column(name)
            if name != question.outcome and could_be_weight(column) and is_likely_weight(column):
                yield warning._replace(columns=names)
