"""Put a user's question to the posterior, and to all the rows."""

from itertools import product

import networkx as nx
import numpy as np

from blanketbench.core.case import AllRows, Case
from blanketbench.core.seeds import derive_rng
from blanketbench.effects.all_causes import AllCauses
from blanketbench.effects.hidden import doubt_about
from blanketbench.effects.results import Caveat, result_table
from blanketbench.planning.exposure import answer_exposure
from blanketbench.planning.order import implied_knowledge
from blanketbench.posterior.conditioning import given
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.users_graph import omitted_columns, users_network
from blanketbench.report.findings import Answers

FIGURES = ("effect", "low", "high", "unadjusted", "dag_effect")  # columns that begin so


def answer(posterior: Posterior, rows: AllRows | None, asked: Answers, seed: int) -> Answers:
    """`asked` has the question alone. Only an outcome needs the `rows`."""
    question, answers, case = asked.question, asked, posterior.case
    users = question.dag and users_network(question.dag, case.table.names)
    if question.exposure:
        knowledge = implied_knowledge(case.table, case.knowledge, question)
        posterior = given(posterior, knowledge, derive_rng(seed, "order"))
        answers = answers._replace(posterior=posterior)
    # These two need the compiled kernels, which take longer to load than an effect takes.
    if question.hidden:
        from blanketbench.posterior.pag import learn_pag

        answers = answers._replace(pag=learn_pag(posterior))
    if users:
        from blanketbench.posterior.check import check_graph

        check, omitted = check_graph(posterior, users), omitted_columns(posterior, users)
        answers = answers._replace(check=check, omitted=omitted)
    if not question.outcome:
        return answers

    assert rows
    causes = AllCauses(posterior, _for_all_causes(rows, case), question, seed)
    effects = causes.tabulate(question.exposure, users).to_dict("records")
    for row, doubt in product(effects, asked.withheld):
        if row["cause"] in doubt.columns:
            row |= {key: np.nan for key in row if key.startswith(FIGURES)}
            row |= {"note": doubt.message, "caveat": Caveat.DESIGN}
    if question.exposure:
        names, is_drawn = dict(enumerate(causes.names)), question.exposure in causes.names
        dags = [nx.relabel_nodes(dag, names) for dag in causes.dags if is_drawn]
        named = answer_exposure(rows, question, seed, dags)
        exposures = named.effects.to_dict("records")
        effects[:0] = [row | causes.chances(row["cause"], row["lag"]) for row in exposures]
        answers = answers._replace(named=named)
    for row in (row for row in effects if not row["lag"] and row["cause"] in causes.names):
        place = causes.names.index(row["cause"])
        if answers.pag and (doubt := doubt_about(answers.pag, place, causes.outcome)):
            row |= {"note": f"{doubt} {row['note']}".strip(), "caveat": Caveat.HIDDEN}
    return answers._replace(effects=result_table("effects", effects))


def _for_all_causes(rows: AllRows, case: Case) -> AllRows:
    """As many rows as the graph had, since there are many regressions; and the graph's columns."""
    if case.dependence.groups is None and not case.table.lags:
        return rows.take(np.arange(case.table.rows))  # they are in random order
    unknown = np.zeros(case.table.rows, int)
    return AllRows(case.table, case.dependence, unknown, unknown)
