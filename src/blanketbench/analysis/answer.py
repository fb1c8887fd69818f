"""Put a user's question to the posterior, and to all the rows."""

from itertools import product

import networkx as nx
import numpy as np
import pandas as pd

from blanketbench.core.case import AllRows, Case
from blanketbench.core.seeds import derive_rng
from blanketbench.effects.all_causes import AllCauses
from blanketbench.effects.hidden import doubt_about
from blanketbench.effects.results import Caveat, result_table
from blanketbench.planning.exposure import answer_exposure
from blanketbench.planning.order import implied_knowledge
from blanketbench.planning.settled import estimate_settled
from blanketbench.posterior.conditioning import given
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.users_graph import omitted_columns, users_network
from blanketbench.queries.associations import CURVE_COLUMNS, curve_table, ranking_table
from blanketbench.queries.blanket import blanket_table
from blanketbench.queries.designs import designs_of
from blanketbench.queries.fitted import Fitted
from blanketbench.queries.simulate import OpenDirectionError
from blanketbench.queries.what_if import COLUMNS, what_if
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
    fitted = Fitted(posterior)
    if question.set:
        answers = _with_what_if(fitted, answers, seed)
    if not question.outcome:
        return answers

    assert rows
    if not question.exposure:
        answers = _with_associations(fitted, answers, rows, seed)
    sample = _for_all_causes(rows, case)
    causes = AllCauses(posterior, sample, question, seed)
    dags = [nx.relabel_nodes(dag, dict(enumerate(causes.names))) for dag in causes.dags]
    effects = causes.tabulate(question.exposure, users).to_dict("records")
    for row, doubt in product(effects, asked.withheld):
        if row["cause"] in doubt.columns:
            row |= {key: np.nan for key in row if key.startswith(FIGURES)}
            row |= {"note": doubt.message, "caveat": Caveat.DESIGN}
    if not case.table.lags:
        sample = sample if case.dependence.groups is None else rows
        estimate_settled(effects, sample, question, seed, dags)
    if question.exposure:
        named = answer_exposure(rows, question, seed, dags * (question.exposure in causes.names))
        exposures = named.effects.to_dict("records")
        effects[:0] = [row | causes.chances(row["cause"], row["lag"]) for row in exposures]
        answers = answers._replace(named=named)
    for row in (row for row in effects if not row["lag"] and row["cause"] in causes.names):
        place = causes.names.index(row["cause"])
        if answers.pag and (doubt := doubt_about(answers.pag, place, causes.outcome)):
            row |= {"note": f"{doubt} {row['note']}".strip(), "caveat": Caveat.HIDDEN}
    return answers._replace(effects=result_table("effects", effects))


def _with_associations(fitted: Fitted, answers: Answers, rows: AllRows, seed: int) -> Answers:
    """A design that they cannot allow for leaves these tables empty."""
    designs = designs_of(fitted.posterior.case, rows.design.times is not None)
    target, rng = fitted.names.index(answers.question.outcome or ""), derive_rng(seed, "ranking")
    blanket = blanket_table(fitted.posterior, target)
    if designs:
        ranking = pd.DataFrame(columns=["column", "relevance", "rank"]).astype({"relevance": float})
        curves, blanket = (
            pd.DataFrame(columns=CURVE_COLUMNS),
            blanket[: 0 if "time" in designs else None],
        )
    else:
        ranking, curves = ranking_table(fitted, target, rng), curve_table(fitted, target, rng)
    return answers._replace(blanket=blanket, ranking=ranking, associations=curves)


def _with_what_if(fitted: Fitted, answers: Answers, seed: int) -> Answers:
    question, rng = answers.question, derive_rng(seed, "what if")
    settings = {fitted.names.index(name): value for name, value in question.set.items()}
    outcome = fitted.names.index(question.outcome) if question.outcome else None
    try:
        means, outcomes = what_if(fitted, settings, outcome, rng)
    except OpenDirectionError as error:
        return answers._replace(what_if=pd.DataFrame(columns=COLUMNS), open_question=str(error))
    return answers._replace(what_if=means, outcomes=outcomes)


def _for_all_causes(rows: AllRows, case: Case) -> AllRows:
    """As many rows as the graph had, since there are many regressions; and the graph's columns."""
    if case.dependence.groups is None and not case.table.lags:
        return rows.take(np.arange(case.table.rows))  # they are in random order
    unknown = np.zeros(case.table.rows, int)
    return AllRows(case.table, case.dependence, unknown, unknown)
