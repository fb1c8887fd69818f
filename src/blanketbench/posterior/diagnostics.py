"""What the fit says against itself, as warnings."""

from collections.abc import Iterator

import numpy as np

from blanketbench.checks.warning import TableWarning, some_of
from blanketbench.core.words import listed
from blanketbench.models.constants import FEWEST_ROWS, PRIOR_FIT
from blanketbench.posterior.convergence import CHAINS
from blanketbench.posterior.posterior import Ground, Posterior

LEAST_AGREEMENT, FEWEST_DISPUTED = 0.9, 4  # one path that turns round is no failure
NOTABLE, GRAVE = 1.05, 1.5  # temperatures; gaps, which users know of, count as their root
SIGNS = {
    "triangles": (
        "many triangles have one weak edge, as latent variables or measurement error would cause"
    ),
    "near": "columns with a common neighbour stay correlated after adjusting for it",
    "distant": "columns far apart in the graph stay correlated",
    "uneven": "the residuals are heteroscedastic",
    "order": "its arrows go against your order",
}


def fit_warnings(posterior: Posterior) -> Iterator[TableWarning]:
    names, doubt = posterior.case.table.names, posterior.doubt
    if doubt.factor_columns:
        columns = [names[place] for place in doubt.factor_columns]
        message = (
            f"One hidden factor would explain most links among {some_of(columns)}, so those links "
            "are not sure. If they measure one thing, put their mean in their place."
        )
        yield TableWarning("common_factor", columns, message)
    if doubt.shows_misfit:
        found, message = (
            posterior.consensus,
            f"The model is misspecified for this table{_reasons(posterior)}.",
        )
        if (found.dag & (found.rests_on != Ground.KNOWLEDGE)).any():
            message += (
                " On such tables its directions have been right no more often than chance, so rely "
                "on the links and not on the arrows. --first, --last and --tier give directions."
            )
        else:
            message += " The links' probabilities are discounted for that."
        yield TableWarning("misfit", [], message)
    ties, gaps, misfit = _temperatures(posterior)
    if ties * misfit * np.sqrt(gaps) >= GRAVE:
        yield TableWarning("tempered", [], f"{discount(posterior)} Weak links may be missing.")
    chains = posterior.convergence
    if chains.agreement < LEAST_AGREEMENT and chains.disputed >= FEWEST_DISPUTED:
        message = (
            f"The sampler did not converge: its {CHAINS} chains disagree on {chains.disputed} of "
            f"{chains.links} links or their directions. So confidences are rough, and another "
            "--random-state may move them. Fewer columns, or an order (--tier), would help."
        )
        yield TableWarning("convergence", [], message)


def discount(posterior: Posterior) -> str:
    """How much less the rows count for, and why; or nothing."""
    factors, rows = _temperatures(posterior), posterior.case.table.rows
    if pooled := posterior.state.pooled:
        counts = f"the effective sample size is {pooled.rows:,.0f} of {pooled.read_rows:,} rows"
        why = "because of missing values, or because slight misspecification would pass for links"
        return f"For a typical link, {counts}, {why}." * (pooled.rows < pooled.read_rows / NOTABLE)
    if np.prod(factors) < NOTABLE:
        return ""
    uneven = "shared bursts of variance" if posterior.case.table.lags else "heteroscedasticity"
    causes = ["rows that depend on each other or differ in weight", "missing values", uneven]
    said = [
        f"{cause} (a factor of {factor:.1f})"
        for cause, factor in zip(causes, factors, strict=True)
        if factor >= min(NOTABLE, max(factors))
    ]
    worth = max(rows / np.prod(factors), min(rows, FEWEST_ROWS))
    return (
        f"For a typical link, the effective sample size is {worth:,.0f} of {rows:,} rows, because "
        f"of {listed(said)}."
    )


def _temperatures(posterior: Posterior) -> tuple[float, float, float]:
    """Of a usual link: from ties between rows, from gaps, and from misfit."""
    state, ties = posterior.state, posterior.case.dependence.usual_inflation
    whole = float(np.median(state.temperature[np.triu_indices(len(state.temperature), 1)]))
    has_gaps = any(column.gaps.any() for column in posterior.case.table.columns)
    if has_gaps:
        return ties, max(whole / ties / state.misfit_temperature, 1), state.misfit_temperature
    return max(whole / state.misfit_temperature, 1), 1.0, state.misfit_temperature


def _reasons(posterior: Posterior) -> str:
    against = sorted((nats, sign) for sign, nats in posterior.doubt.evidence.items())[:2]
    reasons = [SIGNS[sign] for nats, sign in against if nats < PRIOR_FIT / 2]
    return f": {listed(reasons)}" if reasons else ""
