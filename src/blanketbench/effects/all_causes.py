"""Which columns' total effects on an outcome the posterior's graphs settle.

Each graph says whether a path leads to the outcome, and what to adjust for. Where they disagree on
the path or on the answer, there is no figure, and a question instead. A graph without the path does
not show that the effect is 0, so the interval then holds what the rows would allow.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from blanketbench.checks.warning import flag
from blanketbench.core.case import AllRows
from blanketbench.core.seeds import derive_rng
from blanketbench.core.table import Origin
from blanketbench.core.words import listed
from blanketbench.effects import roles
from blanketbench.effects.confounded import under_graph
from blanketbench.effects.fit import Fit, Target
from blanketbench.effects.intervals import Estimate, spanning
from blanketbench.effects.question import Question
from blanketbench.effects.results import BY_GRAPHS, NO_PATH, Caveat, result_table
from blanketbench.effects.sample import Sample, contrasts_of
from blanketbench.models.coding import unordered_columns
from blanketbench.models.conditional import determining
from blanketbench.models.constants import SUREST
from blanketbench.posterior.conditioning import plausible_dags
from blanketbench.posterior.posterior import Posterior

MOST_SETS = 12  # the commonest adjustment sets stand for the rest
IMPUTATIONS = 3  # for each of the many regressions
OPEN = 0.1, 0.9  # between these, a note says what the answer hangs on
JUDGED_ROWS = 2000  # for whether some columns determine another
APART = 2.5  # standard errors between two answers
CONSULTED = 10  # graphs without a path, for what a bound adjusts for
CONFOUNDED = "By your graph, a hidden cause confounds this figure."
Adjustment = tuple[int, ...]
Edge = tuple[int, int]


class Cause(NamedTuple):
    column: int  # one of the user's
    lag: int
    place: int  # in the table, which has a column for each lag


class Verdict(NamedTuple):
    estimate: Estimate = Estimate(np.nan, np.nan, np.nan)
    note: str = ""
    caveat: Caveat = Caveat.NONE
    method: str = ""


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
        self.inputs = {self.names.index(name) for name in posterior.case.knowledge.inputs}
        self.inputs -= {self.outcome} if self.permitted[:, self.outcome].any() else self.inputs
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
            if cause.place in self.inputs:
                yield tuple(sorted({*self.inputs, *dag.pred[cause.place]} - {cause.place}))
            elif cause.place not in above:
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
        adjusted, verdicts = self._judge(cause)
        typical = self.fit(cause, adjusted)
        under = users and under_graph(users, self.sample, typical.target, partial(self.fit, cause))
        for index, contrast in enumerate(typical.target.contrasts.words):
            estimate, note, caveat, method = verdicts(index)
            row = {
                "cause": self.names[cause.column],
                "contrast": contrast,
                "lag": cause.lag,
                **self.chances(self.names[cause.column], cause.lag),
                **estimate._asdict(),
                "adjust_for": typical.adjusted_names if method else "",
                "effect_if_cause": estimate.effect if method == BY_GRAPHS else np.nan,
                **self.fit(cause, ()).estimates[index].as_columns("unadjusted"),
                "note": note,
                "estimand": "ate" if len(typical.target.contrasts.levels) else "slope",
                "method": method,
                "rows": int(typical.rows.sum()),
                "caveat": caveat,
            }
            if under:
                row |= under.columns(index)
            if under and under.is_confounded:
                row |= {"caveat": Caveat.HIDDEN, "note": f"{CONFOUNDED} {row['note']}".strip()}
            yield row

    def _judge(self, cause: Cause) -> tuple[Adjustment, Callable[[int], Verdict]]:
        """The usual adjustment set, and the verdict on each contrast."""
        sets = list(self._adjustments(cause))
        counts = Counter(adjusted for adjusted in sets if adjusted is not None)
        share, common = (
            counts.total() / len(sets),
            [one for one, _ in counts.most_common(MOST_SETS)],
        )
        pathless = [dag for dag, adjusted in zip(self.dags, sets, strict=True) if adjusted is None]
        if share < OPEN[0]:
            return self._without_path(cause, pathless[:: len(pathless) // CONSULTED + 1])
        if share < OPEN[1]:
            question = self._ask_about_the_path(cause, pathless)
            return common[0], lambda _: Verdict(note=question, caveat=Caveat.CASES)
        if sources := self._determining(cause, common[0]):
            note = f"It follows from {listed(sources)}, so it has no effect apart from theirs."
            return common[0], lambda _: Verdict(note=note, caveat=Caveat.OVERLAP)

        def verdict(index: int) -> Verdict:
            parts = {adjusted: self.fit(cause, adjusted).estimates[index] for adjusted in common}
            if question := self._ask_about_the_sets(cause, sets, parts):
                return Verdict(note=question, caveat=Caveat.CASES)
            return Verdict(
                parts[common[0]], self.fit(cause, common[0]).turning_note(), method=BY_GRAPHS
            )

        return common[0], verdict

    def _without_path(
        self, cause: Cause, dags: Sequence[nx.DiGraph]
    ) -> tuple[Adjustment, Callable[[int], Verdict]]:
        if not self.permitted[cause.place, self.outcome]:
            return (), lambda _: Verdict(Estimate(0, 0, 0), method=NO_PATH)
        bounding, outcome = self._bounding_set(cause, dags), self.names[self.outcome]

        def verdict(index: int) -> Verdict:
            bound = self.fit(cause, bounding).estimates[index]
            if not bound.low * bound.high > 0:
                return Verdict(spanning([Estimate(0, 0, 0), bound]), method=NO_PATH)
            if 2 * sum(nx.has_path(dag, self.outcome, cause.place) for dag in dags) > len(dags):
                note = f"In the graphs it is an effect of {outcome}. If it came first, give "
                return Verdict(note=f"{note}{flag('last', outcome)}.", caveat=Caveat.FOLLOWS)
            return Verdict(note=self._in_doubt(cause), caveat=Caveat.CASES)

        return bounding, verdict

    def _determining(self, cause: Cause, adjusted: Adjustment) -> list[str]:
        if self.table.lags:  # a smooth series all but follows from its past
            return []
        values, columns = (
            self.table.take(np.arange(self.table.rows)[:JUDGED_ROWS]).numbers(),
            self.table.columns,
        )
        return [self.names[n] for n in determining(columns, values, cause.place, adjusted)]

    def _in_doubt(self, cause: Cause) -> str:
        named = flag("exposure", self.names[cause.column])
        return (
            f"The graphs disagree on whether it causes the outcome. If it came first, give {named}."
        )

    def _ask_about_the_path(self, cause: Cause, pathless: Sequence[nx.DiGraph]) -> str:
        on_paths = [
            list(above.edges(nx.descendants(above, cause.place) | {cause.place}))
            for above in self.above_outcome
            if cause.place in above
        ]
        return self._telling_order(on_paths, pathless) or self._in_doubt(cause)

    def _ask_about_the_sets(
        self, cause: Cause, sets: list[Adjustment | None], parts: dict[Adjustment, Estimate]
    ) -> str:
        """Nothing, unless a fair share of the draws give another answer than the commonest set."""
        usual = next(iter(parts.values()))
        apart = [
            adjusted
            for adjusted, part in parts.items()
            if abs(part.effect - usual.effect) > APART * min(part.error, usual.error)
        ]
        draws = list(zip(self.dags, sets, strict=True))
        others = [dag for dag, adjusted in draws if adjusted in apart]
        if len(others) < OPEN[0] * sum(adjusted in parts for adjusted in sets):
            return ""
        near = {cause.place, self.outcome}.union(*parts)
        chosen = [
            [edge for edge in dag.edges if near.issuperset(edge)]
            for dag, adjusted in draws
            if adjusted in parts and adjusted not in apart
        ]
        named = flag("exposure", self.names[cause.column])
        question = self._telling_order(chosen, others)
        return question or f"It depends on which columns came before it: give {named} --adjust ..."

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
        if target in self.posterior.case.knowledge.earliest or not self.permitted[edge[::-1]]:
            return ""
        return (
            f"Did {source} come before {target}? If so, give {flag('forbid', target, source)}; if "
            f"after, {flag('forbid', source, target)}."
        )
