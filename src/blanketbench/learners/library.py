"""What other libraries' learners need: plain names, plain codes and no constant column."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
import pandas as pd

from blanketbench.core.centring import standardise
from blanketbench.core.knowledge import Knowledge
from blanketbench.learners.codes import encode
from blanketbench.learners.failure import LearnerError
from blanketbench.learners.interface import Edges, to_edges

MOST_CELLS = 20_000_000
COLLINEAR = 1e-5  # of a column's standard deviation


def on_plain_codes(learn: Callable[..., Any]) -> Callable[..., Edges]:
    """Make a learner of `learn(table, seed, ...)`, whose table has integer columns v0, v1...

    Knowledge reaches `learn` as the lists of edges `forbidden` and `required`.
    """

    @wraps(learn)
    def learner(
        frame: pd.DataFrame, seed: int, knowledge: Knowledge | None = None, **options: Any
    ) -> Edges:
        codes = encode(frame)
        kept = np.flatnonzero(codes.any(axis=1))
        plain = [f"v{column}" for column in range(len(kept))]
        known = []
        if knowledge:
            permitted, required = knowledge.matrices(list(frame.columns))
            _refuse_huge_tables(codes, required, list(frame.columns))
            np.fill_diagonal(permitted, True)
            options["forbidden"] = to_edges(~permitted[np.ix_(kept, kept)], plain)
            options["required"] = to_edges(required[np.ix_(kept, kept)], plain)
            known = to_edges(required, list(frame.columns))
        table = pd.DataFrame(codes[kept].T, columns=plain)
        name = dict(zip(plain, frame.columns[kept], strict=True))
        edges = learn(table, seed, **options) if len(kept) > 1 else []
        return list(dict.fromkeys(known + [(name[a], name[b]) for a, b in sorted(edges)]))

    return learner


def _refuse_huge_tables(codes: np.ndarray, required: np.ndarray, names: list[str]) -> None:
    """A search tries each further parent beside the required ones, in a table of all its cells."""
    states = codes.max(axis=1) + 1.0
    for child in np.flatnonzero(required.any(axis=0)):
        if states[required[:, child]].prod() * states[child] * states.max() > MOST_CELLS:
            reason = f"the parents required of {names[child]!r} make too large a probability table"
            raise LearnerError("not-applicable", reason)


def independent_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Standardised, less each column that is constant or a weighted sum of earlier ones."""
    values = standardise(frame.to_numpy(float))
    unshared = np.zeros(values.shape[1])
    diagonal = np.diagonal(np.linalg.qr(values, mode="r"))
    unshared[: len(diagonal)] = np.abs(diagonal) / np.sqrt(len(values))
    return pd.DataFrame(values, columns=frame.columns).loc[:, unshared > COLLINEAR]
