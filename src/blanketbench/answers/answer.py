"""Answer a question from a table and its consensus."""

from blanketbench.answers.answers import Answers, Question
from blanketbench.answers.check import check_graph, users_network
from blanketbench.answers.effects import Effects, drawn_networks
from blanketbench.answers.hidden import learn_pag
from blanketbench.answers.roles import omitted_confounders, roles_between
from blanketbench.case import Case
from blanketbench.compare.advice import Consensus
from blanketbench.compare.consensus import model_of
from blanketbench.seeds import derive_rng


def answer(case: Case, consensus: Consensus, question: Question, seed: int) -> Answers:
    rng = derive_rng(seed, "consensus")  # so that the model is the consensus's own
    model, answers, users = model_of(case, rng), Answers(question), None
    if question.hidden:
        answers = answers._replace(pag=learn_pag(case, model, consensus.dag, rng))
    if question.dag:
        users = users_network(question.dag, case.table.names)
        check, names = check_graph(case, model, consensus, users), case.table.names
        omitted: dict[str, list[str]] = {name: [] for n, name in enumerate(names) if n not in users}
        if omitted:
            omitted |= omitted_confounders(drawn_networks(consensus), set(users), names)
        answers = answers._replace(check=check, omitted=omitted)
    if question.outcome:
        effects = Effects(case, model, consensus, question.outcome)
        table = effects.tabulate(question.exposure, answers.pag, users)
        answers = answers._replace(effects=table, scale=effects.estimator.scale)
    if question.outcome and question.exposure:
        cause = case.table.names.index(question.exposure)
        roles = roles_between(
            effects.dags_of_exposure(question.exposure), cause, effects.outcome, case.table.names
        )
        answers = answers._replace(roles=roles)
    return answers
