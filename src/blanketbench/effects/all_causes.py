"""Each column's total effect on an outcome, over the posterior's graphs.

Each graph says whether a path leads to the outcome, and what to adjust for. The interval is that of
the mixture, so it holds the doubt about the graph (after Pensar et al., 2020). A graph without the
path does not show that the effect is 0, so the interval also holds what the rows would allow.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import ndtri

from blanketbench.checks.warning import flag
from blanketbench.core.case import AllRows
from blanketbench.core.seeds import derive_rng
from blanketbench.core.table import Origin
from blanketbench.effects import roles
from blanketbench.effects.confounded import under_graph
from blanketbench.effects.fit import Fit, Target
from blanketbench.effects.intervals import Estimate, spanning
from blanketbench.effects.question import Question
from blanketbench.effects.results import Caveat, result_table
from blanketbench.effects.sample import Sample, contrasts_of
from blanketbench.models.coding import unordered_columns
from blanketbench.models.constants import SUREST
from blanketbench.posterior.conditioning import plausible_dags
from blanketbench.posterior.posterior import Posterior

MOST_SETS = 12  # the commonest adjustment sets stand for the rest
IMPUTATIONS = 3  # for each of the many regressions
OPEN = 0.1, 0.9  # between these, a note says what the answer hangs on
NORMAL_POINTS = ndtri((np.arange(1000) + 0.5) / 1000)
APART = 2.5  # standard errors between two answers
CONSULTED = 10  # graphs without a path, for what a bound adjusts for
CONFOUNDED = "By your graph, a hidden cause confounds this figure."
Adjustment = tuple[int, ...]
Edge = tuple[int, int]


class Cause(NamedTuple):
    column: int  # one of the user's
    lag: int
    place: int  # in the table, which has a column for each lag


class AllCauses:
    def __init__(self, posterior: Posterior, rows: AllRows, question: Question, seed: int) -> None:
        """`rows` have the posterior's columns."""
        self.posterior, self.table = posterior, rows.table
        self.dags = plausible_dags(posterior, derive_rng(seed, "doubt")).networks()
        self.names, self.permitted = self.table.names, posterior.case.constraints[0]
        self.outcome = self.names.index(question.outcome or "")
        self.sample = Sample(rows, [self.outcome], seed, question.horizon)
        self.places = {origin: place for place, origin in enumerate(self.table.origins)}
        self.above_outcome = [self._above_outcome(dag) for dag in self.dags]
        self.unordered = unordered_columns(self.table.columns)
        self.fit = cache(self._fit)
        self.causes = [
            Cause(self.names.index(name), lag, place)
            for place, (name, lag) in enumerate(self.table.origins)
            if name and place != self.outcome
        ]

    def tabulate(self, exposure: str | None, users: nx.DiGraph | None) -> pd.DataFrame:
        """Every cause but the exposure, the sure ones with the plainest effects first."""
        others = (cause for cause in self.causes if self.names[cause.column] != exposure)
        table = result_table(
            "effects", [row for cause in others for row in self._rows(cause, users)]
        )
        plainness = (table["effect"].abs() / (table["high"] - table["low"] + 1e-300)).astype(float)
        merits = {
            "is_cause": table["is_cause"].astype(float).clip(upper=OPEN[1]).round(6),
            "plainness": plainness.groupby([table["cause"], table["lag"]]).transform("max"),
        }
        order = pd.DataFrame(merits).sort_values(list(merits), ascending=False).index
        return table.loc[order].reset_index(drop=True)

    def chances(self, name: str, lag: int) -> dict[str, float]:
        """Of a directed path to the outcome, and of an edge."""
        if (place := self.places.get(Origin(name, lag))) is None:  # the graph cannot hold it
            return {}
        share = np.mean([place in above for above in self.above_outcome])
        direct = self.posterior.consensus.direction[place, self.outcome]
        return {"is_cause": SUREST * share, "is_direct": direct}

    def _fit(self, cause: Cause, adjusted: Adjustment) -> Fit:
        contrasts = contrasts_of(self.table.columns[cause.column], cause.column in self.unordered)
        target = Target(cause.column, contrasts, ahead=cause.lag)
        return Fit(self.sample, target, adjusted, IMPUTATIONS)

    def _above_outcome(self, dag: nx.DiGraph) -> nx.DiGraph:
        """The outcome's ancestors. In a series, each edge holds at the earlier steps too."""
        whole, origins = dag.copy() if self.table.lags else dag, self.table.origins
        for source, target in dag.edges if self.table.lags else ():
            for shift in range(1, self.table.lags + 1):
                ends = [
                    Origin(origins[end].name, origins[end].lag + shift) for end in (source, target)
                ]
                if all(end in self.places for end in ends):
                    whole.add_edge(*(self.places[end] for end in ends))
        return nx.DiGraph(whole.in_edges(nx.ancestors(whole, self.outcome) | {self.outcome}))

    def _adjustments(self, cause: Cause) -> Iterator[Adjustment | None]:
        """For each draw; None where no path leads to the outcome."""
        for dag, above in zip(self.dags, self.above_outcome, strict=True):
            if cause.place not in above:
                yield None
            elif cause.lag:  # the outcome's other causes may lie after it, or beyond the last lag
                yield tuple(sorted(dag.pred[cause.column]))
            else:  # a parent of the cause may be a confounder whose other edge was too weak to find
                best = roles.best_adjustment(above, cause.place, nx.descendants(above, cause.place))
                yield tuple(sorted({*best, *dag.pred[cause.place]}))

    def _bounding_set(self, cause: Cause, pathless: Sequence[nx.DiGraph]) -> Adjustment:
        """What to adjust for, were there an edge to the outcome after all."""
        ends, sets = [cause.column] if cause.lag else [cause.column, self.outcome], []
        for dag in pathless:
            later = set(ends).union(*(nx.descendants(dag, end) for end in ends))
            sets.append(tuple(sorted({parent for end in ends for parent in dag.pred[end]} - later)))
        return Counter(sets).most_common(1)[0][0]

    def _rows(self, cause: Cause, users: nx.DiGraph | None) -> Iterator[dict[str, Any]]:
        self.fit.cache_clear()  # each fit holds its own copy of the rows
        sets = list(self._adjustments(cause))
        counts = Counter(adjusted for adjusted in sets if adjusted is not None)
        share, common = counts.total() / len(sets), dict(counts.most_common(MOST_SETS))
        weights = np.array(list(common.values())) / max(sum(common.values()), 1)
        pathless = [dag for dag, adjusted in zip(self.dags, sets, strict=True) if adjusted is None]
        consulted = pathless[:: len(pathless) // CONSULTED + 1]
        is_bounded = share < OPEN[1] and self.permitted[cause.place, self.outcome]
        bounding = self._bounding_set(cause, consulted) if is_bounded else ()
        typical = self.fit(cause, next(iter(common), bounding))
        follows = share < OPEN[0] and is_bounded and self._follows(cause, consulted)
        under = users and under_graph(users, self.sample, typical.target, partial(self.fit, cause))
        for index, contrast in enumerate(typical.target.contrasts.words):
            parts = {adjusted: self.fit(cause, adjusted).estimates[index] for adjusted in common}
            estimate = _mixture(list(parts.values()), share * weights)
            notes, caveat = [self._why_either(cause, sets, parts)], Caveat.NONE
            if is_bounded:
                bound = self.fit(cause, bounding).estimates[index]
                estimate = spanning([estimate, bound])
            if OPEN[0] <= share < OPEN[1]:
                size = "an effect" if notes[0] else str(typical.estimates[index])
                notes.insert(0, f"No effect, or {size} if {self._why_a_path(cause, pathless)}.")
            if any(notes):
                caveat = Caveat.CASES
            elif follows and bound.low * bound.high > 0:
                notes, caveat = [self._follows_note(bound)], Caveat.FOLLOWS
            notes.append(typical.turning_note() if share >= OPEN[0] else "")
            if_cause = weights @ [part.effect for part in parts.values()] if common else np.nan
            row = {
                "cause": self.names[cause.column],
                "contrast": contrast,
                "lag": cause.lag,
                **self.chances(self.names[cause.column], cause.lag),
                **estimate._asdict(),
                "adjust_for": typical.adjusted_names,
                "effect_if_cause": if_cause,
                **self.fit(cause, ()).estimates[index].as_columns("unadjusted"),
                "note": " ".join(filter(None, notes)),
                "estimand": "ate" if len(typical.target.contrasts.levels) else "slope",
                "method": f"{typical.method}, over graphs",
                "rows": int(typical.rows.sum()),
                "caveat": caveat,
            }
            if under:
                row |= under.columns(index)
            if under and under.is_confounded:
                row |= {"caveat": Caveat.HIDDEN, "note": f"{CONFOUNDED} {row['note']}".strip()}
            yield row

    def _follows(self, cause: Cause, dags: Sequence[nx.DiGraph]) -> bool:
        return 2 * sum(dag.has_edge(self.outcome, cause.place) for dag in dags) > len(dags)

    def _follows_note(self, bound: Estimate) -> str:
        outcome = self.names[self.outcome]
        return (
            f"The graphs draw it as an effect of {outcome}. If it came first, its effect is "
            f"{bound}; {flag('last', outcome)} says so."
        )

    def _why_a_path(self, cause: Cause, pathless: Sequence[nx.DiGraph]) -> str:
        on_paths = [
            list(above.edges(nx.descendants(above, cause.place) | {cause.place}))
            for above in self.above_outcome
            if cause.place in above
        ]
        return self._telling_order(on_paths, pathless) or "its weak path to the outcome is real"

    def _why_either(
        self, cause: Cause, sets: list[Adjustment | None], parts: dict[Adjustment, Estimate]
    ) -> str:
        """Nothing, unless a fair share of the draws give another answer than the commonest set."""
        usual = next(iter(parts.values()), Estimate())
        apart = [
            adjusted
            for adjusted, part in parts.items()
            if abs(part.effect - usual.effect) > APART * max(part.error, usual.error)
        ]
        draws = list(zip(self.dags, sets, strict=True))
        others = [dag for dag, adjusted in draws if adjusted in apart]
        if len(others) < OPEN[0] * len(sets):
            return ""
        near = {cause.place, self.outcome}.union(*parts)
        chosen = [
            [edge for edge in dag.edges if near.issuperset(edge)]
            for dag, adjusted in draws
            if adjusted in parts and adjusted not in apart
        ]
        condition = self._telling_order(chosen, others) or "the commonest graph holds"
        return f"The graphs disagree: {usual} if {condition}. Otherwise {parts[apart[0]]}."

    def _telling_order(self, chosen: Sequence[list[Edge]], others: Sequence[nx.DiGraph]) -> str:
        """The order of two columns that best tells the chosen draws from the others, if any does.

        Only an order is worth asking for. To require a link would be to assume the answer.
        """
        among_chosen = Counter(edge for edges in chosen for edge in edges)
        among_others = Counter(edge for dag in others for edge in dag.edges)
        leads = {
            edge: count / len(chosen) - among_others[edge] / len(others)
            for edge, count in among_chosen.items()
        }
        edge = max(leads, key=leads.__getitem__, default=None)
        if edge is None or 2 * among_others[edge[::-1]] < len(others) - among_others[edge]:
            return ""
        source, target = (self.names[end] for end in edge)
        if target in self.posterior.case.knowledge.earliest:
            return ""
        return f"{source} comes before {target}; {flag('forbid', target, source)} says so"


def _mixture(parts: list[Estimate], weights: np.ndarray) -> Estimate:
    """Normal `parts`, and no effect with the weight that is left."""
    spreads = ((part.high - part.low) / (2 * 1.96) * NORMAL_POINTS for part in parts)
    points = np.concatenate(
        [[0], *(p.effect + spread for p, spread in zip(parts, spreads, strict=True))]
    )
    masses = np.r_[
        max(1 - weights.sum(), 0), np.repeat(weights / len(NORMAL_POINTS), len(NORMAL_POINTS))
    ]
    low, high = np.quantile(points, [0.025, 0.975], weights=masses, method="inverted_cdf")
    mean = float(masses @ points)
    return Estimate(mean, min(low, mean), max(high, mean))
