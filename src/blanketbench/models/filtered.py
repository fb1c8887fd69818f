"""The family model for rows that depend on each other, though no flag says how."""

from collections.abc import Mapping

import numpy as np

from blanketbench.core.centring import standardise
from blanketbench.core.row_filter import RowFilter
from blanketbench.models.coding import Coding
from blanketbench.models.family import Shape
from blanketbench.models.within import WithinModel


class FilteredModel(WithinModel):
    """Its fits describe the rows that it has, and cannot draw new ones."""

    def __init__(
        self,
        codings: list[Coding],
        codes: np.ndarray,
        temperature: np.ndarray,
        groups: np.ndarray | None,
        row_filter: RowFilter,
        shape: Shape,
        was_set: Mapping[int, np.ndarray],
    ) -> None:
        self.row_filter, rows = row_filter, len(codings[0].codes)
        groups = np.zeros(rows, int) if groups is None else groups
        super().__init__(codings, codes, temperature, groups, shape, was_set)

    def variant(self, temperature: np.ndarray, shape: Shape) -> "FilteredModel":
        fitted = self.codings, self.design.codes, temperature
        return FilteredModel(*fitted, self.groups, self.row_filter, shape, self.was_set)

    def centred(self, values: np.ndarray) -> np.ndarray:
        by_imputation = super().centred(values).reshape(-1, self.groups.shape[-1])
        return self.row_filter.apply(by_imputation).reshape(values.shape)

    def set_codes(self, column: int, rows: np.ndarray | slice, codes: np.ndarray) -> None:
        super().set_codes(column, rows, codes)
        terms = self.terms_of(column)
        terms[:] = standardise(terms.T).T
