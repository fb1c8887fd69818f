"""A methods paragraph for a paper, from what really ran."""

import re
from collections import Counter
from collections.abc import Iterator

from blanketbench.compare.findings import Findings
from blanketbench.table import Scale
from blanketbench.versions import installed_versions
from blanketbench.words import counted, listed

SCALE_WORDS = {
    Scale.REAL: "continuous",
    Scale.COUNT: "count",
    Scale.ORDINAL: "ordinal",
    Scale.BINARY: "binary",
    Scale.NOMINAL: "nominal",
}
REFERENCES = {
    "Friedman and Koller, 2003": "Friedman N, Koller D (2003). Being Bayesian about network "
    "structure. Machine Learning 50.",
    "Goudie and Mukherjee, 2016": "Goudie RJB, Mukherjee S (2016). A Gibbs sampler for learning "
    "DAGs. Journal of Machine Learning Research 17.",
    "van Buuren, 2007": "van Buuren S (2007). Multiple imputation of discrete and continuous data "
    "by fully conditional specification. Statistical Methods in Medical Research 16.",
    "Ogarrio et al., 2016": "Ogarrio JM, Spirtes P, Ramsey J (2016). A hybrid causal search "
    "algorithm for latent variable models. Probabilistic Graphical Models.",
    "Henckel et al., 2022": "Henckel L, Perković E, Maathuis MH (2022). Graphical criteria for "
    "efficient total effect estimation via adjustment in causal linear models. Journal of the "
    "Royal Statistical Society B 84.",
    "Shah and Peters, 2020": "Shah RD, Peters J (2020). The hardness of conditional independence "
    "testing and the generalised covariance measure. Annals of Statistics 48.",
}
TIES = {"serial": "serially dependent", "grouped": "clustered", "duplicates": "duplicated"}


def methods_text(findings: Findings) -> str:
    paragraph = re.sub(r"([\\`*_\[\]<>&|$~])", r"\\\1", methods_paragraph(findings))
    cited = "\n".join(f"- {own}" for own in references(findings))
    return f"# Methods\n\n{paragraph}\n\n## References\n\n{cited}\n"


def methods_paragraph(findings: Findings) -> str:
    parts = _data(findings), _graph(findings), _answers(findings), _assumptions(findings)
    return " ".join(sentence for part in parts for sentence in part)


def references(findings: Findings) -> list[str]:
    paragraph = methods_paragraph(findings)
    return sorted((own for cited, own in REFERENCES.items() if cited in paragraph), key=str.lower)


def _data(findings: Findings) -> Iterator[str]:
    whole, settings = findings.case.table, findings.settings
    table, counts = whole.present, Counter(own.scale for own in whole.present.columns)
    kinds = listed(
        f"{counts[scale]} {words}" for scale, words in SCALE_WORDS.items() if counts[scale]
    )
    sampled = ", a subset of those available," if table.rows == settings["rows"] else ""
    variables = f"{len(table.columns)} variables ({kinds})"
    yield f"We analysed {table.rows:,} observations{sampled} of {variables}."
    policy, gaps = settings["reading"].get("missing"), sum(own.gaps.sum() for own in table.columns)
    if policy == "drop":
        yield "Incomplete observations were excluded."
    elif policy == "category":
        yield "Missing values were treated as a category."
    if gaps:
        yield (
            f"Missing values ({gaps / table.rows / len(table.columns):.1%} of cells) were assumed "
            "missing at random and imputed by chained equations (van Buuren, 2007)."
        )
    if findings.case.dependence.groups is not None:
        yield f"Each level of {settings['group']} had a fixed effect."
    if whole.given:
        lags = counted(max(own.lag for own in whole.given), "step")
        yield f"We ordered them by {settings['time']}, with a trend and lags of up to {lags}."
    if ties := [TIES[own.kind] for own in findings.description.warnings if own.kind in TIES]:
        yield f"Observations appeared {listed(ties)}, and the evidence was discounted accordingly."


def _graph(findings: Findings) -> Iterator[str]:
    versions, known = installed_versions(), findings.case.knowledge
    yield (
        f"With Blanketbench {versions['blanketbench']} (Python {versions['python']}, seed "
        f"{findings.config['seed']}), we ran {counted(len(findings.voters), 'structure learner')} "
        f"({', '.join(findings.voters)}), and from their graphs drew "
        f"{findings.advice.consensus.draw_count} directed acyclic graphs by Markov chain Monte "
        "Carlo (Friedman and Koller, 2003; Goudie and Mukherjee, 2016)."
    )
    is_within = findings.case.dependence.groups is not None
    categories = "linear probability models" if is_within else "logistic regressions or full tables"
    yield (
        "Each variable was modelled given its parents, by regressions with optional curves and "
        f"interactions for numbers, and by {categories} for categories. An edge's confidence is "
        "its share of the draws, and we report the edges that are more likely than not."
    )
    assumed = [f"{a} causes {b}" for a, b in known.required]
    assumed += [f"{a} does not directly cause {b}" for a, b in known.forbidden]
    if known.tiers:
        tiers = [f"({', '.join(tier)})" for tier in known.tiers] + ["the others"] * (
            len(known.tiers) == 1
        )
        assumed.append(f"variables come in the order {', then '.join(tiers)}")
    if known.first:
        assumed.append(f"no other variable causes {listed(known.first)}")
    if known.last:
        assumed.append(f"no other variable is caused by {listed(known.last)}")
    if assumed:
        yield f"We assumed that {'; that '.join(assumed)}."


def _answers(findings: Findings) -> Iterator[str]:
    answers, table = findings.answers, findings.case.table
    if answers.pag:
        yield (
            "To allow for unmeasured causes, that graph was refined into a partial ancestral graph "
            "by tests of conditional independence (after Ogarrio et al., 2016)."
        )
    if outcome := answers.question.outcome:
        models = {Scale.BINARY: "logistic", Scale.COUNT: "Poisson"}
        model = models.get(table.columns[table.names.index(outcome)].scale, "linear")
        model = model if findings.case.dependence.groups is None else "fixed-effects linear"
        yield (
            f"Total effects on {answers.scale} were estimated in each drawn graph by {model} "
            "regression on its adjustment set (Henckel et al., 2022), standardised over the "
            "sample, with robust errors. The 95% intervals are those of the mixture over graphs."
        )
    if answers.check is not None:
        yield (
            "The independences that our prior graph implies were tested by the covariance of "
            "residuals (Shah and Peters, 2020) and by Bayes factors, with Bonferroni's correction."
        )


def _assumptions(findings: Findings) -> Iterator[str]:
    assumed = ["no feedback", "no selection bias", "that dependences do not cancel exactly"]
    if not findings.answers.pag or findings.answers.question.outcome:
        assumed.insert(0, "no unmeasured common cause")
    yield f"A causal reading assumes {listed(assumed)}."
