"""A learner, with everything that a worker or a job needs to run it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from blanketbench.learners.method import Needs, View


class Entry(NamedTuple):
    name: str
    function: str  # `package.module:name` or `FILE.py:name`
    options: Mapping[str, Any] = {}
    view: View = View.BINS
    honours_knowledge: bool = False
    needs_measurements: bool = False
    is_control: bool = False
    is_compiled: bool = False
    needs: Needs | None = None
    takes_seed: bool = True
    needs_time: bool = False
    takes_case: bool = False  # it also gets the case, for what a frame cannot say
    pickled: bytes | None = None  # in place of `function`, for one that lives only in memory

    @property
    def is_built_in(self) -> bool:
        return self.function.startswith("blanketbench.")

    @property
    def is_empty_graph(self) -> bool:
        return self.function == "blanketbench.learners.controls:empty"

    @property
    def can_stop_early(self) -> bool:
        """It takes `seconds`, and then gives its best graph so far."""
        return self.function == "blanketbench.learners.orders.learner:search_orders"

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Entry":
        needs = stored["needs"] and Needs(*stored["needs"])
        return cls(**{**stored, "view": View(stored["view"]), "needs": needs})
