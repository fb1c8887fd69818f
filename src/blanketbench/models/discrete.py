"""Models of one categorical variable given its parents: their evidence, and their predictions."""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

# Pseudo-counts for each parent configuration: few suit a near-certain child, many a weak effect.
CONCENTRATIONS = np.array([0.25, 1, 4, 16, 64])
SMOOTHING = 2  # pseudo-counts in a fitted table, spread like the child's own frequencies


def configurations(columns: np.ndarray) -> np.ndarray:
    """A label for each row's combination of states; there are never more labels than rows."""
    labels, count = np.zeros(columns.shape[1], np.int64), 1
    for column in columns:
        states = int(column.max()) + 1
        labels, count = labels * states + column, count * states
        if count > len(labels):
            distinct, labels = np.unique(labels, return_inverse=True)
            count = len(distinct)
    return labels


class DiscreteModel:
    def __init__(self, codes: np.ndarray) -> None:
        self.codes, self.states = codes, codes.max(axis=1) + 1
        self.frequencies = [_smoothed(np.bincount(column)) for column in codes]

    def evidence(self, child: int, parents: Sequence[int]) -> float:
        """Log marginal likelihood, averaged over priors centred on the child's frequencies."""
        column, frequencies = self.codes[child], self.frequencies[child]
        if not len(parents):  # the centre of those priors, with no room to vary
            return float(np.log(frequencies)[column].sum())
        labels = configurations(self.codes[list(parents)])
        counts, totals = np.bincount(labels * len(frequencies) + column), np.bincount(labels)
        cells, masses = np.flatnonzero(counts), CONCENTRATIONS[:, None]
        priors = masses * frequencies[cells % len(frequencies)]
        each = (gammaln(priors + counts[cells]) - gammaln(priors)).sum(axis=1)
        each += (gammaln(masses) - gammaln(masses + totals[totals > 0])).sum(axis=1)
        return float(np.logaddexp.reduce(each) - np.log(len(each)))

    def held_out(self, dag: np.ndarray, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fit on `train`. For each other row, the log probability of a variable given its
        parents, and given its blanket; both are means over the variables."""
        test = self.codes[:, ~train]
        rows = np.arange(test.shape[1])
        given_parents, given_blanket = np.zeros((2, len(rows)))
        joint = [np.zeros((len(rows), states)) for states in self.states]  # as one variable varies
        for child, column in enumerate(dag.T):
            parents = np.flatnonzero(column)
            labels = configurations(self.codes[parents])
            own = self._log_table(child, labels, labels.max() + 1, train)[labels[~train]]
            joint[child] += own
            given_parents += own[rows, test[child]]
            for parent in parents:
                states = self.states[parent]
                rest = configurations(self.codes[parents[parents != parent]]) * states
                table = self._log_table(
                    child, rest + self.codes[parent], rest.max() + states, train
                )
                joint[parent] += table[rest[~train, None] + np.arange(states), test[child, :, None]]
        for logs, column in zip(joint, test, strict=True):
            given_blanket += logs[rows, column] - np.logaddexp.reduce(logs, axis=1)
        return given_parents / len(dag), given_blanket / len(dag)

    def _log_table(self, child: int, labels: np.ndarray, size: int, rows: np.ndarray) -> np.ndarray:
        states = self.states[child]
        cells = (labels * states + self.codes[child])[rows]
        counts = np.bincount(cells, minlength=size * states).reshape(size, states)
        return np.log(fit_table(counts))


def fit_table(counts: np.ndarray) -> np.ndarray:
    """Probabilities from `counts[configuration, state]`."""
    padded = counts + SMOOTHING * _smoothed(counts.sum(axis=0))
    return padded / padded.sum(axis=1, keepdims=True)


def _smoothed(counts: np.ndarray) -> np.ndarray:
    return (counts + 0.5) / (counts + 0.5).sum()
