"""A methods paragraph for a paper, from what really ran."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from blanketbench.core.table import Scale
from blanketbench.core.versions import installed_versions
from blanketbench.core.words import counted, listed
from blanketbench.effects.question import Question
from blanketbench.effects.results import Caveat, NamedEffect
from blanketbench.posterior.convergence import CHAINS
from blanketbench.report.exposure_words import plan_lines
from blanketbench.report.findings import Answers, Findings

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
    "Miller and Dunson, 2019": "Miller JW, Dunson DB (2019). Robust Bayesian inference via "
    "coarsening. Journal of the American Statistical Association 114.",
    "Chernozhukov et al., 2018": "Chernozhukov V, Chetverikov D, Demirer M, Duflo E, Hansen C, "
    "Newey W, Robins J (2018). Double/debiased machine learning for treatment and structural "
    "parameters. The Econometrics Journal 21.",
    "Kennedy et al., 2017": "Kennedy EH, Ma Z, McHugh MD, Small DS (2017). Non-parametric methods "
    "for doubly robust estimation of continuous treatment effects. Journal of the Royal "
    "Statistical Society B 79.",
    "VanderWeele and Ding, 2017": "VanderWeele TJ, Ding P (2017). Sensitivity analysis in "
    "observational research: introducing the E-value. Annals of Internal Medicine 167.",
    "Anderson and Rubin, 1949": "Anderson TW, Rubin H (1949). Estimation of the parameters of a "
    "single equation in a complete system of stochastic equations. Annals of Mathematical "
    "Statistics 20.",
    "Borusyak et al., 2024": "Borusyak K, Jaravel X, Spiess J (2024). Revisiting event-study "
    "designs: robust and efficient estimation. Review of Economic Studies 91.",
    "Pearl, 1995": "Pearl J (1995). Causal diagrams for empirical research. Biometrika 82.",
    "Rubin and van der Laan, 2007": "Rubin D, van der Laan MJ (2007). A doubly robust censoring "
    "unbiased transformation. International Journal of Biostatistics 3.",
    "Mooij et al., 2020": "Mooij JM, Magliacane S, Claassen T (2020). Joint causal inference from "
    "multiple contexts. Journal of Machine Learning Research 21.",
    "Cinelli and Hazlett, 2020": "Cinelli C, Hazlett C (2020). Making sense of sensitivity: "
    "extending omitted variable bias. Journal of the Royal Statistical Society B 82.",
}
CROSS_FITTED = (
    "The outcome and the exposure were each modelled by a blend of ridge, lasso and LightGBM, "
    "cross-fitted in five folds (Chernozhukov et al., 2018)."
)
ESTIMATORS = {
    "AIPW": CROSS_FITTED,
    "partialling out": CROSS_FITTED,
    "regression": "Each lag's effect was a local projection.",
    "imputation from the unexposed": "That is the estimator of Borusyak et al., 2024.",
    "instrument": "Its interval allows for a weak instrument (Anderson and Rubin, 1949).",
    "front door": "It assumed linear relations (Pearl, 1995).",
}
DESIGNS = {
    "weights": "Observations were weighted by {}; the graph used a sample drawn by weight.",
    "cluster": "They were clustered by {}, and the graph's evidence counted the effective ones.",
    "event": "The outcome was a time, censored as {} says; the graph used its cumulative hazard.",
    "intervened": "A variable that {} marks as set was cut from its causes (Mooij et al., 2020).",
    "context": "We took {} as context, which no variable causes.",
}
NOTABLE_TEMPERATURE = 1.05
TIES = {"serial": "serially dependent", "grouped": "clustered", "duplicates": "duplicated"}


def methods_text(paragraph: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]<>&|$~])", r"\\\1", paragraph)
    cited = "\n".join(f"- {reference}" for reference in references(paragraph))
    return f"# Methods\n\n{escaped}\n\n## References\n\n{cited}\n"


def methods_paragraph(findings: Findings) -> str:
    parts = _data(findings), _graph(findings), _answers(findings), _assumptions(findings)
    return " ".join(sentence for part in parts for sentence in part)


def effect_paragraph(answers: Answers, seed: int) -> str:
    """Of an effect with no graph."""
    assert answers.named
    opening = f"We used Blanketbench {installed_versions()['blanketbench']}, with seed {seed}."
    is_assumed = not answers.named.allows_for_a_hidden_cause
    closing = ["A causal reading assumes no unmeasured common cause."] * is_assumed
    return " ".join([opening, *_exposure(answers.named, answers.question, answers.scale), *closing])


def references(paragraph: str) -> list[str]:
    return sorted(
        (reference for cited, reference in REFERENCES.items() if cited in paragraph), key=str.lower
    )


def _data(findings: Findings) -> Iterator[str]:
    whole, settings = findings.case.table, findings.settings
    table, counts = whole.present, Counter(column.scale for column in whole.present.columns)
    kinds = listed(
        f"{counts[scale]} {words}" for scale, words in SCALE_WORDS.items() if counts[scale]
    )
    variables = f"{len(table.columns)} variables ({kinds})"
    yield f"We analysed {findings.available_rows:,} observations of {variables}."
    if findings.posterior.state.pooled:
        yield (
            f"Non-linear and interaction terms were chosen on a random {table.rows:,} of them, "
            "and the evidence for each edge was from all."
        )
    elif table.rows < findings.available_rows:
        which = "the latest" if whole.lags else "a random"
        yield f"The graph was learnt from {which} {table.rows:,} of them."
    policy, gaps = (
        settings["reading"].get("missing"),
        sum(column.gaps.sum() for column in table.columns),
    )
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
    elif settings.get("group"):
        yield f"They were clustered by {settings['group']}."
    if findings.case.dependence.periods is not None:
        yield "So had each period."
    for key, sentence in DESIGNS.items():
        is_unweighted = key == "weights" and (settings.get("group") or settings.get("time"))
        if (given := settings.get(key)) and not is_unweighted:
            columns = given if isinstance(given, str) else listed(given)
            yield sentence.format(columns)
    if whole.lags:
        lags = counted(whole.lags, "step")
        yield f"We ordered them by {settings['time']}, with a trend and lags of up to {lags}."
    if ties := [TIES[warning.kind] for warning in findings.warnings if warning.kind in TIES]:
        yield f"Observations appeared {listed(ties)}, and each edge's variance allowed for that."
    if findings.case.row_filter:
        yield "Edges were judged after filtering the rows, as in generalised least squares."


def _graph(findings: Findings) -> Iterator[str]:
    versions, known, posterior = installed_versions(), findings.case.knowledge, findings.posterior
    yield (
        f"With Blanketbench {versions['blanketbench']} (Python {versions['python']}, seed "
        f"{findings.config['seed']}), we sampled {posterior.draws.size} directed acyclic graphs by "
        "Markov chain Monte Carlo (Friedman and Koller, 2003; Goudie and Mukherjee, 2016), "
        f"starting from a score-based search over variable orders. The {CHAINS} "
        f"chains agreed on {posterior.convergence.agreement:.0%} of the edges."
    )
    if findings.voters:
        yield f"For comparison we ran the learners {listed(findings.voters)}."
    if (temperature := np.median(posterior.state.temperature)) >= NOTABLE_TEMPERATURE:
        yield (
            "To allow for misspecification, missing values and dependent observations, the "
            f"likelihood was tempered, with an exponent of 1/{temperature:.1f} for a typical edge "
            "(Miller and Dunson, 2019)."
        )
    is_within = findings.case.dependence.groups is not None
    categories = "linear probability models" if is_within else "logistic regressions or full tables"
    yield (
        "Each variable was modelled given its parents, by regressions with optional non-linear "
        f"and interaction terms for numbers, and by {categories} for categories. An edge's "
        "posterior probability is its share of the samples, and we report the edges that are more "
        "likely than not."
    )
    if posterior.doubt.trust < 1:
        yield (
            "To allow for misspecification, directions were shrunk toward 0.5 (the model kept a "
            f"weight of {posterior.doubt.trust:.2f}). The reported probabilities of edges that a "
            "latent or mismeasured variable could explain were discounted; those of Markov "
            "blankets were not."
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
    if known.inputs:
        assumed.append(f"{listed(known.inputs)} were set from outside")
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
    if answers.named:
        yield from _exposure(answers.named, answers.question, answers.scale)
    if answers.blanket is not None and not answers.blanket.empty:
        yield (
            f"The Markov blanket of {answers.question.outcome} was read from the sampled DAGs. "
            "Relevances and curves are associations, from a penalised regression with non-linear "
            "terms and pairwise interactions."
        )
    if answers.effects is not None:
        how = "regression" if table.lags else "cross-fitted AIPW or partialling out"
        yield (
            f"{'Other total' if answers.named else 'Total'} effects on {answers.scale} were "
            f"estimated by {how}, and only where at least 90% of the sampled DAGs had a directed "
            "path, and their adjustment sets (Henckel et al., 2022) gave concordant estimates."
        )
    if answers.what_if is not None and not answers.what_if.empty:
        yield "The settings were simulated through each sampled DAG, with redrawn parameters."
    if answers.check is not None:
        yield (
            "The independences that our prior graph implies were tested by the covariance of "
            "residuals (Shah and Peters, 2020) and by Bayes factors, with Bonferroni's correction."
        )


def _exposure(named: NamedEffect, question: Question, scale: str) -> Iterator[str]:
    row = named.effects.iloc[0]
    if np.isnan(row["effect"]):
        yield f"The effect of {question.exposure} on {scale} was not estimated. {row['note']}"
        return
    yield f"The effect of {question.exposure} on {scale} was estimated by this plan."
    yield from plan_lines(named, most=len(named.plan))
    if row["method"] in ESTIMATORS:
        yield ESTIMATORS[row["method"]]
    if row["caveat"] == Caveat.OVERLAP or any(own.kind == "overlap" for own in named.warnings):
        yield (
            "The overlap (positivity) check failed: some observations have no counterpart at "
            "another level of the exposure, so the estimate extrapolates."
        )
    if len(named.cases):  # format 3 gave a figure beside them
        yield f"The interval spans the estimates {'; '.join(named.cases['assumption'].unique())}."
    if named.plan["reason"].str.contains("are imputed").any():
        yield (
            "Imputation was by predictive mean matching, and the estimates were pooled by Rubin's "
            "rules (van Buuren, 2007)."
        )
    if np.isfinite(row.get("reference", np.nan)):
        yield f"It was compared with {row['reference_model']}."
    if question.horizon is not None:
        yield (
            "Censoring was assumed independent given the covariates (Rubin and van der Laan, 2007)."
        )
        is_cox = question.estimand == "ate"
        kind = "a Cox model with Efron's ties" if is_cox else "the cumulative hazards by then"
        yield f"The hazard ratio is that of {kind}."
    if len(named.curve) and named.levels.empty:
        yield "The dose curve is doubly robust (after Kennedy et al., 2017)."
    if np.isfinite(row["e_value"]):
        yield "Sensitivity is given as the E-value (VanderWeele and Ding, 2017)."
    elif np.isfinite(row["robustness_value"]):
        yield "Sensitivity is given as the robustness value (Cinelli and Hazlett, 2020)."


def _assumptions(findings: Findings) -> Iterator[str]:
    assumed = ["acyclicity", "no selection bias", "faithfulness"]
    named = findings.answers.named
    allows_for_one = named and named.allows_for_a_hidden_cause
    if not allows_for_one and (not findings.answers.pag or findings.answers.question.outcome):
        assumed.insert(0, "no unmeasured common cause")
    yield f"A causal reading assumes {listed(assumed)}."
