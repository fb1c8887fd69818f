"""Each column's total effect on an outcome, over the plausible graphs.

Each graph says whether a path leads to the outcome, and what to adjust for. The interval is that of
the mixture, so it holds the doubt about the graph (after Pensar et al., 2020).
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import ndtri

from blanketbench.answers import roles
from blanketbench.answers.estimator import Estimate, Estimator
from blanketbench.answers.hidden import doubt_about
from blanketbench.answers.hinges import telling_edge
from blanketbench.case import Case
from blanketbench.compare.advice import Consensus
from blanketbench.compare.consensus import SUREST
from blanketbench.compare.series import lag_name
from blanketbench.graph import Graph
from blanketbench.models.family import FamilyModel
from blanketbench.table import Origin
from blanketbench.words import figure

MOST_SETS = 12  # the commonest adjustment sets stand for the rest
OPEN = 0.1, 0.9  # between these, a note says what the answer hangs on
NORMAL_POINTS = ndtri((np.arange(2000) + 0.5) / 2000)
Z_95 = 1.96
APART = 2.5  # standard errors between two answers
NO_SET = "(unknown: no set of measured columns blocks its back doors)"
Adjustment = tuple[int, ...]


class Cause(NamedTuple):
    column: int  # one of the user's own
    lag: int


class Part(NamedTuple):
    """One contrast's estimate, under one adjustment set."""

    effect: float
    error: float

    def differs_from(self, other: "Part") -> bool:
        return abs(self.effect - other.effect) > APART * max(self.error, other.error)

    def __str__(self) -> str:
        ends = (figure(self.effect + side * Z_95 * self.error) for side in (-1, 1))
        return "{} ({} to {})".format(figure(self.effect), *ends)


class Effects:
    def __init__(self, case: Case, model: FamilyModel, consensus: Consensus, outcome: str) -> None:
        self.table, self.consensus, self.names = case.table, consensus, case.table.names
        self.outcome = self.names.index(outcome)
        self.estimator = Estimator(case, model, self.outcome)
        self.places = {origin: place for place, origin in enumerate(case.table.origins)}
        self.dags = drawn_networks(consensus)
        self.unrolled = [self._above_outcome(dag) for dag in self.dags]

    def tabulate(
        self, exposure: str | None, pag: Graph | None, users: nx.DiGraph | None
    ) -> pd.DataFrame:
        """The exposure comes first, then the sure causes with the plainest effects."""
        rows: list[dict[str, Any]] = []
        for place, (name, lag) in enumerate(self.table.origins):
            if name and place != self.outcome:
                cause = Cause(self.names.index(name), lag)
                doubt = doubt_about(pag, place, self.outcome) if pag and not lag else ""
                rows += self._rows(cause, place, doubt, users)
        table = pd.DataFrame(rows)
        plainness = (table["effect"].abs() / (table["high"] - table["low"])).fillna(0)
        merits = {
            "is_exposure": table["cause"] == exposure,
            "is_cause": table["is_cause"].clip(upper=OPEN[1]).round(6),
            "plainness": plainness.groupby([table["cause"], table["lag"]]).transform("max"),
        }
        order = pd.DataFrame(merits).sort_values(list(merits), ascending=False).index
        return table.loc[order].reset_index(drop=True)

    def dags_of_exposure(self, exposure: str) -> list[nx.DiGraph]:
        """The draws in which it is a cause, or all if those are few. A typical one comes first."""
        sets = list(self._adjustments(Cause(self.names.index(exposure), 0)))
        counts = Counter(own for own in sets if own is not None)
        if counts.total() < OPEN[0] * len(sets):
            return [nx.DiGraph(self.consensus.dag), *self.dags]
        draws, commonest = list(zip(self.dags, sets, strict=True)), counts.most_common(1)[0][0]
        typical = max(
            (dag for dag, own in draws if own == commonest),
            key=lambda dag: sum(self.consensus.direction[e] - 0.5 for e in dag.edges),
        )
        return [typical, *(dag for dag, own in draws if own is not None)]

    def _above_outcome(self, dag: nx.DiGraph) -> nx.DiGraph:
        """The outcome's ancestors. In a series, each edge holds at the earlier steps too."""
        whole, origins = dag.copy() if self.table.given else dag, self.table.origins
        for source, target in dag.edges if self.table.given else ():
            for shift in range(1, max(lag for _, lag in origins) + 1):
                ends = [
                    Origin(origins[end].name, origins[end].lag + shift) for end in (source, target)
                ]
                if all(end in self.places for end in ends):
                    whole.add_edge(*(self.places[end] for end in ends))
        return whole.subgraph(nx.ancestors(whole, self.outcome) | {self.outcome}).copy()

    def _adjustments(self, cause: Cause) -> Iterator[Adjustment | None]:
        """For each draw; None where no path leads to the outcome."""
        place = self.places[Origin(self.names[cause.column], cause.lag)]
        for dag, above in zip(self.dags, self.unrolled, strict=True):
            if place not in above:
                yield None
            elif cause.lag:  # the outcome's other causes may lie after it, or beyond the last lag
                yield tuple(sorted(dag.pred[cause.column]))
            else:
                yield roles.best_adjustment(above, place, nx.descendants(above, place))

    def _rows(
        self, cause: Cause, place: int, doubt: str, users: nx.DiGraph | None
    ) -> Iterator[dict[str, Any]]:
        sets = list(self._adjustments(cause))
        counts = Counter(own for own in sets if own is not None)
        share, common = counts.total() / len(sets), dict(counts.most_common(MOST_SETS))
        estimates = [self.estimator.estimate(cause.column, own, cause.lag) for own in common]
        weights = np.array(list(common.values())) / max(sum(common.values()), 1)
        unadjusted = self.estimator.estimate(cause.column, (), cause.lag)
        bend = self._bend(cause, next(iter(common))) if share >= OPEN[0] else ""
        for index, contrast in enumerate(self.estimator.contrasts(cause.column).words):
            parts = {
                adjusted: Part(own.effect[index], own.error[index])
                for adjusted, own in zip(common, estimates, strict=True)
            }
            if_cause = float(weights @ [part.effect for part in parts.values()])
            maybe_none, either = "", self._why_either(place, sets, parts)
            if OPEN[0] <= SUREST * share <= OPEN[1]:
                size = "an effect" if either else str(next(iter(parts.values())))
                maybe_none = self._why_maybe_none(place, sets, size)
            notes = [doubt, maybe_none, either, bend]
            yield {
                "cause": self.names[cause.column],
                "contrast": contrast,
                "is_cause": SUREST * share,
                **_mixture(list(parts.values()), share * weights),
                "adjust_for": self._spelt(next(iter(common), ()), cause.lag),
                "lag": cause.lag,
                "is_direct": self.consensus.direction[place, self.outcome],
                "effect_if_cause": if_cause if common else np.nan,
                **_interval(unadjusted, index, "unadjusted"),
                "note": " ".join(filter(None, notes)),
                **({} if users is None else self._under(users, cause.column, index)),
            }

    def _spelt(self, adjusted: Adjustment, lag: int) -> str:
        origins = (self.table.origins[place] for place in adjusted)
        return ", ".join(
            lag_name(own.name, own.lag + lag) if own.name else self.names[place]
            for own, place in zip(origins, adjusted, strict=True)
        )

    def _why_maybe_none(self, place: int, sets: list[Adjustment | None], size: str) -> str:
        on_paths = [
            [
                edge
                for edge in above.edges(nx.descendants(above, place) | {place})
                if edge in dag.edges
            ]
            for above, dag in zip(self.unrolled, self.dags, strict=True)
            if place in above
        ]
        without = [dag for dag, own in zip(self.dags, sets, strict=True) if own is None]
        condition = telling_edge(on_paths, without, self.table) or "its path to the outcome is real"
        return f"No effect, or {size} if {condition}."

    def _why_either(
        self, place: int, sets: list[Adjustment | None], parts: dict[Adjustment, Part]
    ) -> str:
        """Nothing, unless a fair share of the draws give another answer than the commonest set."""
        usual = next(iter(parts.values()), Part(0, 0))
        apart = [own for own, part in parts.items() if part.differs_from(usual)]
        draws = list(zip(self.dags, sets, strict=True))
        others = [dag for dag, own in draws if own in apart]
        if len(others) < OPEN[0] * len(sets):
            return ""
        near = {place, self.outcome}.union(*parts)
        chosen = [
            [edge for edge in dag.edges if near.issuperset(edge)]
            for dag, own in draws
            if own in parts and own not in apart
        ]
        condition = telling_edge(chosen, others, self.table) or "the commonest graph holds"
        return f"The graphs disagree: {usual} if {condition}. Otherwise {parts[apart[0]]}."

    def _bend(self, cause: Cause, adjusted: Adjustment) -> str:
        turn = self.estimator.turning_point(cause.column, adjusted, cause.lag)
        if turn is None:
            return ""
        course = "rises and then falls" if turn.is_peak else "falls and then rises"
        return (
            f"This slope is only an average: the outcome {course}, turning near {turn.value:.3g}."
        )

    def _under(self, users: nx.DiGraph, cause: int, index: int) -> dict[str, Any]:
        estimate, adjusted = Estimate(*np.full((2, index + 1), np.nan)), "(not in your graph)"
        measured = {node for node in users if node < len(self.names)}
        if cause in users and not nx.has_path(users, cause, self.outcome):
            estimate, adjusted = Estimate(*np.zeros((2, index + 1))), ""
        elif cause in users:
            found = roles.measured_adjustment(users, cause, self.outcome, measured)
            adjusted = NO_SET if found is None else self._spelt(found, 0)
            estimate = estimate if found is None else self.estimator.estimate(cause, found, 0)
        return _interval(estimate, index, "dag_effect") | {"dag_adjust_for": adjusted}


def drawn_networks(consensus: Consensus) -> list[nx.DiGraph]:
    networks = [nx.empty_graph(len(consensus.dag), nx.DiGraph) for _ in range(consensus.draw_count)]
    for draw, parent, child in consensus.draws.tolist():
        networks[draw].add_edge(parent, child)
    return networks


def _interval(estimate: Estimate, index: int, name: str) -> dict[str, float]:
    effect, margin = estimate.effect[index], Z_95 * estimate.error[index]
    return {name: effect, f"{name}_low": effect - margin, f"{name}_high": effect + margin}


def _mixture(parts: list[Part], weights: np.ndarray) -> dict[str, float]:
    """Normal `parts`, and no effect with the weight that is left."""
    points = np.concatenate([[0], *(effect + error * NORMAL_POINTS for effect, error in parts)])
    masses = np.r_[
        max(1 - weights.sum(), 0), np.repeat(weights / len(NORMAL_POINTS), len(NORMAL_POINTS))
    ]
    low, high = np.quantile(points, [0.025, 0.975], weights=masses, method="inverted_cdf")
    mean = float(masses @ points)
    return {"effect": mean, "low": min(low, mean), "high": max(high, mean)}
