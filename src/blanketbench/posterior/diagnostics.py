"""What the fit says against itself, as warnings."""

from collections.abc import Iterator

import numpy as np

from blanketbench.checks.warning import TableWarning, some_of
from blanketbench.core.words import counted, listed
from blanketbench.models.constants import FEWEST_ROWS, PRIOR_FIT
from blanketbench.posterior.convergence import CHAINS
from blanketbench.posterior.posterior import Ground, Posterior

LEAST_AGREEMENT, FEWEST_DISPUTED = 0.9, 4  # one path that turns round is no failure
NOTABLE, GRAVE = 1.05, 1.5  # temperatures; gaps, which users know of, count as their root
VISIBLE = 0.01  # probabilities are shown in whole per cent
SIGNS = {
    "triangles": (
        "many fully connected triples have one weak edge, a sign of latent variables or "
        "measurement error"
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
            f"One hidden factor would explain most edges among {some_of(columns)}, so those edges "
            "are uncertain. If they measure one thing, put their mean in their place."
        )
        yield TableWarning("common_factor", columns, message)
    if doubt.shows_misfit:
        found = posterior.consensus
        message = f"The graph's model is misspecified for this table{_reasons(posterior)}."
        lowered = np.triu(found.model_confidence - found.confidence >= VISIBLE)
        if count := int(np.sum(lowered & (found.model_confidence > 1 / 2))):
            message += (
                f" That lowers the probability of {counted(count, 'edge')}, but leaves Markov "
                "blankets as they are."
            )
        if (found.dag & (found.rests_on != Ground.KNOWLEDGE)).any():
            message += (
                " In benchmarks with such misfit, learned directions were no better than chance. "
                "Give them with --first, --last or --tier."
            )
        yield TableWarning("misfit", [], message)
    ties, gaps, misfit = _temperatures(posterior)
    if ties * misfit * np.sqrt(gaps) >= GRAVE:
        yield TableWarning("tempered", [], f"{discount(posterior)} Weak edges may be missing.")
    chains = posterior.convergence
    if chains.agreement < LEAST_AGREEMENT and chains.disputed >= FEWEST_DISPUTED:
        message = (
            f"The sampler did not converge: its {CHAINS} chains disagree on {chains.disputed} of "
            f"{chains.links} edges or their directions. So confidences are rough, and another "
            "--random-state may move them. Fewer columns, or an order (--tier), would help."
        )
        yield TableWarning("convergence", [], message)


def discount(posterior: Posterior) -> str:
    """How much less the rows count for, and why; or nothing."""
    factors, rows = _temperatures(posterior), posterior.case.table.rows
    if pooled := posterior.state.pooled:
        counts = f"the effective sample size is {pooled.rows:,.0f} of {pooled.read_rows:,} rows"
        why = "because of missing values, or because slight misspecification would pass for edges"
        return f"For a typical edge, {counts}, {why}." * (pooled.rows < pooled.read_rows / NOTABLE)
    if np.prod(factors) < NOTABLE:
        return ""
    uneven = "shared bursts of variance" if posterior.case.table.lags else "heteroscedasticity"
    causes = ["dependent rows or sampling weights", "missing values", uneven]
    said = [
        f"{cause} (a factor of {factor:.2f})"
        for cause, factor in zip(causes, factors, strict=True)
        if factor >= min(NOTABLE, max(factors))
    ]
    worth = max(rows / np.prod(factors), min(rows, FEWEST_ROWS))
    return (
        f"For a typical edge, the effective sample size is {worth:,.0f} of {rows:,} rows, because "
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
