"""The search over orders, as plainly as it can be written. It scores every family afresh."""

from functools import cache

import numpy as np


class PlainSearch:
    def __init__(self, terms, costs):
        """`terms[column]` is `[term, row]`, and `costs[child, parent]` is in nats."""
        self.terms, self.costs = terms, costs
        self.fit = cache(self.fit)

    def fit(self, child, parents):
        """The log likelihood of a least-squares fit, up to a constant of the child's."""
        targets = self.terms[child].T
        inputs = np.vstack([np.ones(len(targets)), *(self.terms[parent] for parent in parents)]).T
        residuals = targets - inputs @ np.linalg.lstsq(inputs, targets)[0]
        return -len(targets) / 2 * np.linalg.slogdet(residuals.T @ residuals)[1]

    def score(self, child, parents):
        return self.fit(child, parents) - sum(self.costs[child, parent] for parent in parents)

    def settle(self, child, earlier):
        """Add or drop the one parent that gains most, until none gains."""
        parents = frozenset()
        while True:
            options = [parents, *(parents ^ {column} for column in earlier)]
            best = max(options, key=lambda option: self.score(child, option))
            if best == parents:
                return parents
            parents = best

    def families(self, order):
        return {child: self.settle(child, order[:rank]) for rank, child in enumerate(order)}

    def total(self, families):
        return sum(self.score(child, frozenset(parents)) for child, parents in families.items())

    def moves(self, order):
        """Every order that moving one column gives."""
        for column in order:
            rest = [other for other in order if other != column]
            yield from ([*rest[:rank], column, *rest[rank:]] for rank in range(len(order)))
