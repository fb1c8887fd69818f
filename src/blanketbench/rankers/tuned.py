"""Our ranker: two Gaussian processes that between them tell causes from their look-alikes.

The best predictor of a target also leans on its children and on their other parents. Those other
parents give themselves away: on their own they say nothing about the target. So a second process
sees only the inputs that do, and the two predictions are averaged. A cause matters to both; an
input that matters only jointly keeps part of its impact through the first.
"""

from typing import Self

import numpy as np
from scipy.special import chdtri

from blanketbench.rankers.gaussian_process import GaussianProcess

KEPT = 12  # inputs; the length scales of the rest are too long to matter
WAVES = 5
LEVEL = 0.001


class _Member(GaussianProcess):
    """A process on some of the inputs, whose parameters are given or else fitted."""

    def __init__(self, columns: np.ndarray, parameters: np.ndarray | None = None) -> None:
        super().__init__(iterations=20)
        self.columns, self.parameters = columns, parameters

    def _optimise(self, inputs: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.parameters is not None:
            return self.columns, self.parameters
        return self.columns, super()._optimise(inputs[:, self.columns], target)[1]


class ScreenedProcess:
    def fit(self, inputs: np.ndarray, target: np.ndarray) -> Self:
        fitted = GaussianProcess(iterations=50).fit(inputs, target).parameters_
        joint = np.argsort(-fitted[:-2], kind="stable")[:KEPT]
        statistic = len(target) * marginal_dependence(inputs[:, joint], target)
        alone = joint[statistic > chdtri(WAVES, LEVEL)]
        members = [_Member(joint, fitted[[*joint, -2, -1]]), _Member(alone)]
        self.members_ = [member.fit(inputs, target) for member in members if len(member.columns)]
        self.used_inputs_ = joint
        return self

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        return np.mean([member.predict(inputs) for member in self.members_], axis=0)

    def predict_each_replaced(self, inputs: np.ndarray, replacement: np.ndarray) -> np.ndarray:
        each = [member.predict_each_replaced(inputs, replacement) for member in self.members_]
        return np.mean(each, axis=0)


def marginal_dependence(inputs: np.ndarray, target: np.ndarray) -> np.ndarray:
    """For each input, about the share of the target's variance that a smooth curve explains."""
    ordered = np.sort(inputs, axis=0)
    ranks = [
        (np.searchsorted(known, column, "left") + np.searchsorted(known, column, "right")) / 2
        for known, column in zip(ordered.T, inputs.T, strict=True)
    ]
    waves = np.cos(
        np.pi * np.array(ranks)[:, None] / len(target) * np.arange(1, WAVES + 1)[:, None]
    )
    waves -= waves.mean(axis=2, keepdims=True)
    centred = target - target.mean()
    return 2 * ((waves @ centred) ** 2).sum(axis=1) / (len(target) * (centred @ centred or 1))
