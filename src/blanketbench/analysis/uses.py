"""What a fitted study can be used for. Each method loads its own code, since a study needs none."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from blanketbench.analysis.question import used_column
from blanketbench.compare.tasks import USERS_CASE, case_seed
from blanketbench.core.errors import InputError, require_whole
from blanketbench.core.seeds import derive_rng
from blanketbench.queries.blanket import blanket_table
from blanketbench.queries.designs import refuse_designs
from blanketbench.reading.names import Names
from blanketbench.reading.options import MOST_ROWS
from blanketbench.report.findings import Findings

if TYPE_CHECKING:
    import networkx

    from blanketbench.queries.fitted import Fitted


class Uses:
    _findings: Findings

    def blanket(self, column: str) -> pd.DataFrame:
        """Each other column's probability of being in this one's Markov blanket.

        Its `role` is "parent", "child" or "spouse" where the direction is settled, and else empty.

        Examples
        --------
        >>> study.blanket("soil")["role"].tolist()
        ['parent', 'child']
        """
        with self._using("blanket", "group", "event"):
            return blanket_table(self._findings.posterior, self._place(column, "blanket"))

    def ranking(self, column: str) -> pd.DataFrame:
        """Every other column by its relevance: the R² that is lost when it is shuffled.

        Examples
        --------
        >>> study.ranking("moss")["column"].tolist()
        ['soil', 'rain']
        """
        from blanketbench.queries.associations import ranking_table

        with self._using("ranking") as rng:
            return ranking_table(self._fitted, self._place(column, "ranking"), rng)

    def predict(self, rows: pd.DataFrame, column: str) -> pd.DataFrame:
        """A column in new rows, from whichever of the study's other columns each row has.

        A number gets its `mean`, and `low` and `high`, between which 95% of such rows lie. A
        category gets the probability of each level.

        Examples
        --------
        >>> study.predict(pd.DataFrame({"soil": [2.0]}), "moss").round().iloc[0].to_dict()
        {'mean': 2.0, 'low': 0.0, 'high': 4.0}
        """
        from blanketbench.queries.predict import predict

        if not isinstance(rows, pd.DataFrame):
            raise InputError(f"predict: the rows must be a DataFrame, not {type(rows).__name__}")
        with self._using("predict"):
            described = self._findings.description.columns
            return predict(self._fitted, rows, self._place(column, "predict"), described)

    def simulate(self, settings: Mapping[str, Any], rows: int = 1000) -> pd.DataFrame:
        """Rows of every column, were these columns set from outside to these values.

        It raises ValueError for values far from any in the table, and where the result depends on
        a direction that is open. The message says what would settle it.

        Examples
        --------
        >>> round(study.simulate({"rain": 1})["moss"].mean())
        1
        """
        from blanketbench.queries.simulate import simulate

        require_whole("rows", rows, 1)
        if rows > MOST_ROWS:
            raise InputError(f"simulate: rows must be at most {MOST_ROWS:,}")
        if not isinstance(settings, Mapping | pd.Series):
            raise InputError("simulate: give the settings as {column: value}")
        with self._using("simulate") as rng:
            places = {self._place(name, "simulate"): value for name, value in settings.items()}
            if len(places) < len(settings):
                raise InputError("simulate: a column is named twice")
            return simulate(self._fitted, places, rows, rng)

    def to_dag(self) -> "networkx.DiGraph":
        """The consensus, with a direction for each open edge that keeps it acyclic.

        An edge's `settled` says whether that direction is more than a guess.

        Examples
        --------
        >>> list(study.to_dag().edges)
        [('rain', 'soil'), ('soil', 'moss')]
        """
        import networkx

        from blanketbench.queries.blanket import settled_arrows

        with self._using("to_dag", "group", "event"):
            found, names = (
                self._findings.posterior.consensus,
                self._findings.case.table.present.names,
            )
        dag, arrows = networkx.empty_graph(names, networkx.DiGraph), settled_arrows(found)
        for parent, child in np.argwhere(found.dag[: len(names), : len(names)]):
            dag.add_edge(names[parent], names[child], settled=bool(arrows[parent, child]))
        return dag

    @cached_property
    def _fitted(self) -> "Fitted":
        from blanketbench.queries.fitted import Fitted

        return Fitted(self._findings.posterior)

    @contextmanager
    def _using(self, what: str, *allowed: str) -> Iterator[np.random.Generator]:
        findings = self._findings
        refuse_designs(what, findings.case, findings.description, allowed)
        with threadpool_limits(1):  # as in a worker, since threads change the rounding
            yield derive_rng(case_seed(findings.config["seed"], USERS_CASE), what)

    def _place(self, column: str, where: str) -> int:
        description, used = self._findings.description, self._findings.case.table.present.names
        names = Names(description.columns["column"].tolist(), used)
        return used.index(used_column(column, where, names, description))
