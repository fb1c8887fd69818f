"""The family model that a posterior was drawn from, built again from what is stored."""

from blanketbench.core.case import Case
from blanketbench.models.coding import Coding, code_columns
from blanketbench.models.constants import ROWS_A_CURVE
from blanketbench.models.family import CURVED, MOSTLY_STRAIGHT, FamilyModel
from blanketbench.models.filtered import FilteredModel
from blanketbench.models.within import WithinModel
from blanketbench.posterior.pooling import PooledModel
from blanketbench.posterior.posterior import ModelState


def restore_model(
    case: Case, state: ModelState, codings: list[Coding] | None = None
) -> FamilyModel:
    fitted = codings or codings_of(case), state.imputed, state.temperature
    shape, groups = CURVED if state.is_curved else MOSTLY_STRAIGHT, case.dependence.fixed_effects
    if case.row_filter:
        return FilteredModel(*fitted, groups, case.row_filter, shape, case.table.was_set)
    if groups is not None:
        return WithinModel(*fitted, groups, shape)
    model = FamilyModel(*fitted, shape, case.table.was_set)
    return PooledModel(model, state.pooled) if state.pooled else model


def codings_of(case: Case) -> list[Coding]:
    """A column that is worth few rows, such as one that repeats in each group, gets few curves."""
    codings, inflation = code_columns(case.table.columns), case.dependence.inflation
    if inflation is None:
        return codings
    curves = (case.table.rows / inflation.diagonal() / ROWS_A_CURVE).astype(int)
    pairs = zip(codings, curves, strict=True)
    return [own._replace(basis=own.basis[: own.straight + most]) for own, most in pairs]
