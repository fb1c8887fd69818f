"""A table that learners are compared on, whether it is the user's or a sample of a network."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Case(NamedTuple):
    names: np.ndarray
    codes: np.ndarray  # [variable, row], real columns binned
    values: np.ndarray | None = None  # the same unbinned, for a continuous table
    truth: np.ndarray | None = None  # [parent, child]

    def frame(self, continuous: bool) -> pd.DataFrame:
        table = self.values if continuous else self.codes
        assert table is not None
        return pd.DataFrame(table.T, columns=self.names.tolist())

    def arrays(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}
