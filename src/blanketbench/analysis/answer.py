"""Put a user's question to the posterior, and to all the rows."""

from blanketbench.core.case import AllRows
from blanketbench.core.seeds import derive_rng
from blanketbench.effects.all_causes import AllCauses
from blanketbench.effects.hidden import doubt_about
from blanketbench.effects.named import estimate_named
from blanketbench.effects.order import implied_knowledge
from blanketbench.effects.results import Caveat, result_table
from blanketbench.posterior.conditioning import given
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.users_graph import omitted_columns, users_network
from blanketbench.report.findings import Answers


def answer(posterior: Posterior, rows: AllRows | None, asked: Answers, seed: int) -> Answers:
    """`asked` has the question alone. Only a named exposure needs the `rows`."""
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

    causes = AllCauses(posterior, question.outcome, seed)
    effects = causes.tabulate(question.exposure, users).to_dict("records")
    if question.exposure:
        assert rows
        named = estimate_named(rows, case.knowledge, question, seed, causes.dags, users)
        exposures = named.effects.to_dict("records")
        effects[:0] = [row | causes.chances(row["cause"], row["lag"]) for row in exposures]
        answers = answers._replace(named=named)
    for row in (row for row in effects if not row["lag"]):
        place = causes.names.index(row["cause"])
        if answers.pag and (doubt := doubt_about(answers.pag, place, causes.outcome)):
            row |= {"note": f"{doubt} {row['note']}".strip(), "caveat": Caveat.HIDDEN}
    return answers._replace(effects=result_table("effects", effects))
