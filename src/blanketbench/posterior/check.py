"""Test a user's own graph, and name the edges to change."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from blanketbench.models.family import FamilyModel
from blanketbench.models.independence import IndependenceTest
from blanketbench.posterior.posterior import Consensus, Posterior
from blanketbench.posterior.restore import restore_model

LEVEL = 0.02  # the chance that a true graph is accused of any missing edge
SUPPORT_LEVEL = 0.05
SURE_ARROW, PLAIN_GAIN = 0.9, 3.0
GRAVITY = ["forbidden", "missing", "reversed", "unsupported", "supported"]
MOST_CONTENDERS = 6


class Finding(NamedTuple):
    source: int
    target: int
    finding: str
    log_p: float  # for a reversed edge, the log Bayes factor for it as it was drawn
    given: tuple[int, ...]


def check_graph(posterior: Posterior, users: nx.DiGraph) -> pd.DataFrame:
    """The graph is mended as faults are found, so that one fault is not reported as many."""
    names, permitted = posterior.case.table.names, posterior.case.constraints[0]
    model = restore_model(posterior.case, posterior.state)
    checker = _Checker(model, posterior.consensus, permitted, users.copy())
    changes = [*checker.turn_forbidden(), *checker.turn_reversed(), *checker.add_missing()]
    changed = {frozenset(change[:2]) for change in changes}
    kept = [e for e in users.edges if frozenset(e) not in changed and max(e) < len(names)]
    findings = [*changes, *map(checker.weigh, kept)]
    findings.sort(
        key=lambda finding: (
            GRAVITY.index(finding.finding),
            -finding.log_p if finding.finding == "unsupported" else finding.log_p,
        )
    )
    rows = [
        (
            names[finding.source],
            names[finding.target],
            finding.finding,
            np.nan if finding.finding == "reversed" else np.exp(finding.log_p),
            ", ".join(names[n] for n in finding.given),
            np.exp(min(-finding.log_p, 700)) if finding.finding == "reversed" else np.nan,
        )
        for finding in findings
    ]
    return pd.DataFrame(
        rows, columns=["source", "target", "finding", "p_value", "given", "bayes_factor"]
    )


class _Checker:
    def __init__(
        self, model: FamilyModel, consensus: Consensus, permitted: np.ndarray, graph: nx.DiGraph
    ) -> None:
        self.consensus, self.permitted, self.graph = consensus, permitted, graph
        self.measured = sorted(node for node in graph if node < len(model.codings))
        test = IndependenceTest(model)
        self._evidence, self._log_p, self._gain = test.evidence, cache(test.log_p), test.gain

    def turn_forbidden(self) -> Iterator[Finding]:
        """Left as it was drawn, such an edge would imply independences that nobody claims."""
        for edge in list(self.graph.subgraph(self.measured).edges):
            if not self.permitted[edge] and self.permitted[edge[::-1]]:
                finding = self.weigh(edge)
                self._turn(*edge)
                if nx.is_directed_acyclic_graph(self.graph):
                    yield finding
                else:
                    self._turn(*edge[::-1])

    def turn_reversed(self) -> Iterator[Finding]:
        """Only where the consensus is sure, and the user's own graph then fits better too."""
        doubted = [
            (source, target)
            for source, target in self.graph.subgraph(self.measured).edges
            if self.consensus.direction[target, source] >= SURE_ARROW
            and self.permitted[source, target]
            # An unmeasured parent can make an arrow look the other way.
            and max([0, *self.graph.pred[source], *self.graph.pred[target]]) <= self.measured[-1]
        ]
        for edge in doubted:
            before = sum(self._evidence(end, self._parents(end)) for end in edge)
            self._turn(*edge)
            gain = sum(self._evidence(end, self._parents(end)) for end in edge) - before
            if gain > PLAIN_GAIN and nx.is_directed_acyclic_graph(self.graph):
                yield Finding(*edge, "reversed", -gain, ())
            else:
                self._turn(*edge[::-1])

    def add_missing(self) -> Iterator[Finding]:
        """Each p-value is multiplied by the number of pairs that the graph says are independent."""
        tests = self._implied()
        allowance = np.log(max(len(tests), 1))
        while failed := sorted(
            (test for test in tests if test.log_p + allowance < np.log(LEVEL)),
            key=lambda test: test.log_p,
        ):
            # Its relatives fail nearly as badly as the true pair does, but explain less.
            options = (
                option for test in failed[:MOST_CONTENDERS] for option in self._directions(test)
            )
            worst = max(options, key=self._merit)
            self.graph.add_edge(worst.source, worst.target)
            yield worst._replace(log_p=worst.log_p + allowance)
            tests = self._implied({frozenset(test[:2]) for test in failed})

    def weigh(self, edge: tuple[int, int]) -> Finding:
        self.graph.remove_edge(*edge)
        given = self._separator(*edge)
        self.graph.add_edge(*edge)
        if given is None:  # something unmeasured links the two as well, so only that is tested
            given = tuple(parent for parent in self._parents(edge[1]) if parent != edge[0])
        log_p = self._log_p(*edge, given)
        finding = "supported" if log_p < np.log(SUPPORT_LEVEL) else "unsupported"
        return Finding(*edge, finding if self.permitted[edge] else "forbidden", log_p, given)

    def _turn(self, source: int, target: int) -> None:
        self.graph.remove_edge(source, target)
        self.graph.add_edge(target, source)

    def _parents(self, node: int) -> tuple[int, ...]:
        return tuple(
            sorted(parent for parent in self.graph.pred[node] if parent <= self.measured[-1])
        )

    def _implied(self, among: set[frozenset[int]] | None = None) -> list[Finding]:
        rank = {
            node: place
            for place, node in enumerate(nx.lexicographical_topological_sort(self.graph))
        }
        tests = []
        for pair in combinations(sorted(self.measured, key=rank.__getitem__), 2):
            if not self.graph.has_edge(*pair) and (among is None or frozenset(pair) in among):
                given = self._separator(*pair)
                if given is not None:
                    tests.append(Finding(*pair, "missing", self._log_p(*pair, given), given))
        return tests

    def _separator(self, earlier: int, later: int) -> tuple[int, ...] | None:
        """Both columns' parents, unless some are unmeasured."""
        parents = {*self.graph.pred[earlier], *self.graph.pred[later]} - {earlier, later}
        if max(parents, default=0) <= self.measured[-1]:
            return tuple(sorted(parents))
        found = nx.find_minimal_d_separator(
            self.graph, earlier, later, restricted=set(self.measured)
        )
        return None if found is None else tuple(sorted(found))

    def _directions(self, test: Finding) -> Iterator[Finding]:
        yield test
        if not nx.has_path(self.graph, test.source, test.target):
            yield test._replace(source=test.target, target=test.source)

    def _merit(self, edge: Finding) -> float:
        gain = self._gain(edge.target, edge.source, self._parents(edge.target))
        against_order = 0 if self.permitted[edge[:2]] else np.inf
        return gain + self.consensus.direction[edge.source, edge.target] - against_order
