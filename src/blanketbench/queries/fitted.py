"""A study's rows with their gaps filled, and its columns' regressions on each other."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from blanketbench.models.conditional import Given, fit_given
from blanketbench.posterior.posterior import Posterior
from blanketbench.posterior.restore import codings_of
from blanketbench.queries.blanket import blanket_chances

MOST_INPUTS = 40  # the likeliest members of a blanket; any beyond them add little but time


class Fitted:
    def __init__(self, posterior: Posterior) -> None:
        self.posterior, self.table = posterior, posterior.case.table.present
        self.columns, self.names = self.table.columns, self.table.names
        self._fits: dict[tuple[int, ...], Given] = {}

    @cached_property
    def values(self) -> np.ndarray:
        """`[column, row]`. A gap has the value of the posterior's first imputation."""
        values = np.array([column.values for column in self.columns])
        if np.isnan(values).any():
            imputed = self.posterior.state.imputed[:, : self.table.rows]
            for own, coding, codes in zip(values, codings_of(self.posterior.case), imputed):  # noqa: B905
                known, of_code = coding.codes >= 0, np.zeros(coding.levels)
                of_code[coding.codes[known]] = own[known]
                own[~known] = of_code[codes[~known]]
        return values

    def rows_of(self, target: int) -> np.ndarray:
        """The values in the rows where it was seen, and no experiment set it."""
        was_set = self.posterior.case.table.was_set.get(target, False)
        return self.values[:, ~(self.columns[target].gaps | was_set)]

    def by_promise(self, target: int, inputs: Sequence[int]) -> list[int]:
        chances = blanket_chances(self.posterior, target)[: len(self.columns)].round(1)
        sizes = self.posterior.consensus.strength[target]
        ranks = np.argsort(np.argsort(self.values, axis=1), axis=1)
        closeness = np.abs((ranks - ranks.mean()) @ (ranks[target] - ranks.mean()))
        ranked = sorted(inputs, key=lambda n: (-chances[n], -sizes[n], -closeness[n]))
        return ranked[:MOST_INPUTS]

    def given(self, target: int, inputs: Sequence[int]) -> Given:
        if (key := (target, *sorted(inputs))) not in self._fits:
            chosen = self.by_promise(target, key[1:])
            self._fits[key] = fit_given(self.columns, self.rows_of(target), target, chosen)
        return self._fits[key]
